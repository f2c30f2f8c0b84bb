"""Saving what `export` writes, under a name that the user chooses."""

import os
import re

from cli.menu.pages import Menu


def save(menu: Menu, title: str, suffix: str, *arguments: str) -> None:
    """`arguments` say what to export, and in which format."""
    usual = "-".join(re.findall(r"\w+", title.lower())) + suffix
    note = f"Enter saves it in {os.getcwd()}. Or type another name, or a whole path."
    while True:
        path = os.path.abspath(
            os.path.expanduser(menu.ask("Save it as:", default=usual, note=note))
        )
        if os.path.isdir(path):
            path = os.path.join(path, usual)
        elif not os.path.splitext(path)[1]:
            path += suffix
        if os.path.exists(path) and not menu.confirm("Replace it?", "Yes", f"{path} exists."):
            continue
        if menu.run("export", f"--output={path}", *arguments):
            return
