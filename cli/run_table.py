"""Runs a seat at a table: the network on a second thread, and the console on this one."""

import gc
import getpass
import os
import re
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from random import Random

import trio

from cli.console import plain
from cli.console.model import ConsoleModel
from cli.errors import BadInput
from cli.hangup import on_hangup
from cli.options import NetworkOptions, SeatOptions, has_terminal, tidy_name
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

_BOT_THINK_SECONDS = 0.7
_RESULT_SECONDS = 5.0
_OPENING_SECONDS = 2.0
_LAST_OUTPUT_SECONDS = 10.0
_SHARED_ACCOUNTS = re.compile(
    r"root|admin(istrator)?|(ec2-)?user|guest|nobody|owner|ubuntu|debian|pi|vagrant|runner|app",
    re.IGNORECASE,
)


def make_visit(
    seat: SeatOptions,
    network: NetworkOptions | None,
    sits_at_once: bool = False,
    wants_seat: bool = False,
    asks_name: bool = True,
) -> Visit:
    home = Home(seat.home)
    if seat.bot:
        make_bot(seat.bot, Random())  # so that a bad strategy fails before we connect
    net = _net(network) if network else NetOptions()
    for_people = seat.bot is None and not seat.as_json
    settings = RunSettings(
        _name(home, seat, asks_name),
        seat.bot,
        think_seconds=_BOT_THINK_SECONDS * for_people,
        result_seconds=_RESULT_SECONDS * for_people,
        honours_waits=seat.bot is None,
        sits_at_once=sits_at_once or seat.bot is not None,
        wants_seat=wants_seat,
        buy_in=seat.sit_with or 0,
    )
    return Visit(home, home.identity(), net, settings, Channel())


def run_table(
    seat: SeatOptions, visit: Visit, run: Callable[..., Awaitable[None]], *args: object
) -> None:
    """Calls `run(visit, *args)` under trio, and shows the table until that returns."""
    sys.stdin = sys.stdin or open(os.devnull, encoding="utf-8")  # noqa: SIM115 (closed is empty)
    channel, failures = visit.channel, list[BaseException]()
    model = ConsoleModel(channel, seat.home, scripted=not sys.stdin.isatty())
    opened, ended = threading.Event(), threading.Event()

    def network() -> None:
        try:
            trio.run(run, visit, *args)
        except BaseException as error:
            failures.append(error)
        finally:
            channel.finish()

    def hang_up() -> None:
        if not opened.wait(_OPENING_SECONDS):
            os._exit(0)  # It is still connecting, so there is no table to tell.
        model.hang_up()
        thread.join()
        if not ended.wait(_LAST_OUTPUT_SECONDS):
            os._exit(1)  # The table has all that it needs, and the output is blocked.

    gc.freeze()  # the libraries' objects would otherwise be scanned again and again
    channel.wake_console = opened.set
    thread = threading.Thread(target=network, name="table", daemon=True)
    thread.start()
    with on_hangup(hang_up), suppress(KeyboardInterrupt):
        try:
            # If the table cannot be opened, say why before any screen is drawn.
            while not opened.wait(plain.WAKE_SECONDS):
                pass
            if not (seat.bot or failures):
                _run_console(model, seat)
                model.hang_up()
            printer = plain.Printer(model, seat.as_json)
            printer.run()
            printer.say_farewell()
        except Exception:
            model.hang_up()
            while thread.is_alive():  # The console has failed, but an all-in needs our keys.
                thread.join(plain.WAKE_SECONDS)
            raise
        finally:
            # After Ctrl-C, wait a moment for the table to hear. That is no use to an all-in.
            is_worth_waiting = opened.is_set() and not channel.view.exit.all_in
            model.hang_up()
            thread.join(FAREWELL_SECONDS * is_worth_waiting)
            ended.set()
    if failures:
        raise failures[0]


def _run_console(model: ConsoleModel, seat: SeatOptions) -> None:
    on_terminal = has_terminal() and os.environ.get("TERM") != "dumb"
    if seat.plain or seat.as_json or not on_terminal:
        plain.PlainConsole(model, seat.as_json).run()
    else:
        from cli.console.full_screen import FullScreen

        has_utf = sys.stdout.encoding.lower().startswith("utf")
        FullScreen(model, seat.ascii_only or not has_utf).run()


def _name(home: Home, seat: SeatOptions, may_ask: bool) -> str:
    given = seat.name
    if given is None and not name_problem(home.name()):
        return home.name()
    if given is None and may_ask and seat.is_attended:
        from cli.questions import ask, ask_plainly

        asker = ask_plainly if seat.plain else ask
        question = "What should the table call you?"
        given = asker(question, lambda text: name_problem(tidy_name(text)), _account())
    if given is None:
        return _account() or "player"
    if problem := name_problem(name := tidy_name(given)):
        raise BadInput(problem)
    home.keep_name(name)
    return name


def _account() -> str:
    """The name of this account on the computer, if it looks like a person's."""
    try:
        name = getpass.getuser()[:MAX_NAME]
    except (OSError, KeyError):
        return ""
    return "" if name_problem(name) or _SHARED_ACCOUNTS.fullmatch(name) else name


def _net(options: NetworkOptions) -> NetOptions:
    return NetOptions(
        Address.parse(options.listen) if options.listen else None,
        tuple(map(Address.parse, options.relays)),
        bool(options.internet),
        Address.parse(options.advertise) if options.advertise else None,
        same_network=options.internet is False,
    )
