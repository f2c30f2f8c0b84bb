"""Sits at a table: the network on a second thread, and the console or a printer on this one."""

import gc
import getpass
import os
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from random import Random
from typing import Any

import trio

from cli.console.door import Door
from cli.console.printer import follow, print_farewell
from cli.console.run import run_console
from cli.errors import BadInput
from cli.hangup import on_hangup
from games.bots.registry import make_bot
from mentalpoker.client.channel import Channel
from mentalpoker.client.open import Visit
from mentalpoker.player.leaving import FAREWELL_SECONDS
from mentalpoker.player.settings import RunSettings
from mentalpoker.storage.home import Home
from mentalpoker.table.names import MAX_NAME
from mentalpoker.text.refusals import name_problem
from netmesh.links.address import Address
from netmesh.node import NetOptions

BOT_THINK_SECONDS = 0.7
_RESULT_SECONDS = 5.0
_OPENING_SECONDS = 2.0
_LAST_WORDS_SECONDS = 10.0
_WAKE_SECONDS = 0.2  # Windows delivers Ctrl-C only between waits


def make_visit(
    options: dict[str, Any], *, sits_at_once: bool = False, wants_seat: bool = False
) -> Visit:
    """From the seat and network options."""
    home, strategy = Home(options["home"]), options["bot"]
    if strategy:
        make_bot(strategy, Random())
    for_people = strategy is None and not options["as_json"]
    seat = RunSettings(
        _name(home, options["name"]),
        strategy,
        think_seconds=BOT_THINK_SECONDS * for_people,
        result_seconds=_RESULT_SECONDS * for_people,
        honours_waits=strategy is None,
        sits_at_once=sits_at_once or strategy is not None,
        wants_seat=wants_seat,
    )
    return Visit(home, home.identity(), _network(options), seat, Channel())


def attend(visit: Visit, options: dict[str, Any], run: Callable[[], Awaitable[None]]) -> None:
    channel, failures = visit.channel, list[BaseException]()
    door, woken, ended = Door(channel), threading.Event(), threading.Event()

    def network() -> None:
        try:
            trio.run(run)
        except BaseException as error:
            failures.append(error)
        finally:
            channel.finish()

    def hang_up() -> None:
        if not woken.wait(_OPENING_SECONDS):
            os._exit(0)  # It is still connecting, so there is no table to tell.
        door.quit()
        thread.join()
        if not ended.wait(_LAST_WORDS_SECONDS):
            os._exit(1)  # The table has all that it needs, and the output is blocked.

    gc.freeze()  # the libraries' objects would otherwise be scanned again and again
    channel.wake_console = woken.set
    thread = threading.Thread(target=network, name="table", daemon=True)
    thread.start()
    with on_hangup(hang_up), suppress(KeyboardInterrupt):
        try:
            # A table that cannot be opened gets its sentence before any screen is drawn.
            while not woken.wait(_WAKE_SECONDS):
                pass
            _stay(visit, options, door, has_console=not (visit.settings.strategy or failures))
        finally:
            # After Ctrl-C. A moment more does nothing for an all-in, or for a table not yet open.
            is_worth_a_moment = woken.is_set() and not channel.view.exit.all_in
            door.quit()
            thread.join(FAREWELL_SECONDS * is_worth_a_moment)
            ended.set()
    if failures:
        raise failures[0]


def _stay(visit: Visit, options: dict[str, Any], door: Door, has_console: bool) -> None:
    """Until the table's side finishes, whatever becomes of the console. Ctrl-C can cut it short."""
    as_json = options["as_json"]
    try:
        if has_console:
            looks = {name: options[name] for name in ("plain", "ascii_only", "as_json")}
            run_console(visit.channel, visit.home.folder, door=door, **looks)
            door.quit()
        follow(door, as_json)
    except Exception:
        door.quit()
        while not visit.channel.finished:  # An all-in still needs our keys.
            time.sleep(_WAKE_SECONDS)
        raise
    print_farewell(visit.channel.view, as_json)


def _name(home: Home, given: str | None) -> str:
    if given is not None:
        name = " ".join(given.replace("\u2019", "'").split())
        if problem := name_problem(name):
            raise BadInput(problem)
        home.keep_name(name)
        return name
    candidates = [home.name()]
    with suppress(OSError, KeyError):
        candidates.append(getpass.getuser()[:MAX_NAME])
    return next((name for name in candidates if not name_problem(name)), "player")


def _network(options: dict[str, Any]) -> NetOptions:
    listen, advertise = options.get("listen"), options.get("advertise")
    return NetOptions(
        Address.parse(listen) if listen else None,
        tuple(map(Address.parse, options.get("relays", ()))),
        bool(options.get("internet")),
        Address.parse(advertise) if advertise else None,
        same_network=options.get("internet") is False,
    )
