"""The manual, against the tree that it describes."""

import re
from importlib.util import find_spec

from tests.support.paths import DOCS, ROOT

PACKAGES = ("cli", "games", "mentalpoker", "netmesh")
PAGES = [*DOCS.glob("*.md"), ROOT / "README.md", ROOT / "CHANGELOG.md"]


def test_every_path_and_module_that_a_page_names_is_there():
    text = re.sub(r"\S+ as\sof commit", "", "\n".join(page.read_text("utf-8") for page in PAGES))
    paths = set(re.findall(rf"`((?:tests|{'|'.join(PACKAGES)})/[\w/.]*)`", text))
    modules = set(re.findall(r"\btests(?:\.\w+)+", text)) - {"tests.long.NAME"}
    assert len(paths) > 20 and [path for path in paths if not (ROOT / path).exists()] == []
    assert len(modules) > 4 and [name for name in modules if not find_spec(name)] == []


def test_the_layout_fits_one_screen_and_has_every_folder():
    layout = (DOCS / "development.md").read_text("utf-8").split("```")[1].splitlines()[1:]
    assert len(layout) <= 24 and max(map(len, layout)) <= 80
    for package in PACKAGES:
        for path in (ROOT / package).rglob("__init__.py"):
            assert f"{path.parent.name}/" in "\n".join(layout), path
            assert path.read_text("utf-8").startswith('"""'), path


def test_no_word_or_name_assumes_that_a_player_is_a_man():
    sources = [path for top in (*PACKAGES, "tests") for path in (ROOT / top).rglob("*.*")]
    found = [
        f"{path.relative_to(ROOT)}: {line}"
        for path in [*sources, *PAGES]
        if path.suffix in (".py", ".md", ".xml", ".xsd") or path.name == "planted.json"
        for line in path.read_text("utf-8").splitlines()
        if re.search(r"(?<![a-z])h(e|im|is|imself)(?![a-z])", line, re.IGNORECASE)
    ]
    assert found == []
