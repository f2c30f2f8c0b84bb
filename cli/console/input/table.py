"""Commands about one's seat, the table and the night."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from cli.console import facts
from cli.console.input import leaving
from cli.console.input.intents import (
    Intent,
    Mistake,
    NotACommand,
    PickGame,
    Syntax,
    always,
    number,
    on_or_off,
)
from games.format.library import bundled_game, bundled_names, own_games
from games.format.loader import GameError
from mentalpoker.client import commands
from mentalpoker.client.commands import (
    AcceptTerms,
    AddBot,
    CloseHere,
    DealNow,
    Propose,
    RenewCode,
    Sit,
    Watch,
)
from mentalpoker.client.game_choice import MIX_NAMES
from mentalpoker.client.open import BOT_NAMES
from mentalpoker.client.view import MAX_CHIPS, Phase, SeatStatus, SeatView, TableView, fits


def _seat_named(view: TableView, name: str) -> SeatView:
    exact = [seat for seat in view.seats if seat.name.casefold() == name.casefold()]
    if not exact:
        names = ", ".join(seat.name for seat in view.seats)
        raise NotACommand(f"Name one of the players: {names}.")
    return exact[0]


def _chips(text: str) -> int:
    chips = number(text)
    if not 1 <= chips <= MAX_CHIPS:
        raise Mistake(f"A number of chips is between 1 and {MAX_CHIPS:,}.")
    return chips


def _sit(view: TableView, rest: str) -> Intent:
    if view.watching:
        return Intent("read the rules, before you sit down", Watch(False))
    place = number(rest) - 1 if rest else None
    if place is not None and place not in facts.free_places(view):
        free = ", ".join(str(each + 1) for each in facts.free_places(view))
        raise Mistake(f"The free seats are: {free}." if free else "No seat is free.")
    where = "" if place is None else f" in seat {place + 1}"
    if view.may_sit:
        return Intent(f"accept the rules and sit down{where}", Sit(place=place))
    return Intent(f"be dealt in{where}", commands.SitIn(place))


def _sit_as(view: TableView, rest: str) -> Intent:
    if not view.may_sit:
        raise Mistake("A name is chosen when you first sit down.")
    return Intent(f"accept the rules and sit down as {rest}", Sit(name=rest))


def _stand(view: TableView, rest: str) -> Intent:
    if view.may_sit:
        return Intent("ask to watch, without a seat", Watch(True))
    if view.watching or view.asks_to_watch:
        raise Mistake("You are already watching." if view.watching else "You have already asked.")
    return Intent("stand up after this hand and watch", commands.StandUp())


def _agree(view: TableView, rest: str) -> Intent:
    if not view.new_terms:
        raise NotACommand("There are no new terms to accept.")
    return Intent(f"accept: {view.new_terms_text}", AcceptTerms(view.new_terms))


def _rebuy(view: TableView, rest: str) -> Intent:
    chips = _chips(rest) if rest else None
    label = f"buy {chips:,} chips" if chips else "buy chips up to the starting stack"
    if not chips and (me := facts.my_seat(view)) and me.may_buy:
        label = f"buy chips in place of the {me.may_buy:,} that are set aside"
    return Intent(label, commands.BuyChips(chips))


def _straddle(view: TableView, rest: str) -> Intent:
    on = _wish(rest, view.preferences.straddle, bool(view.rules and view.rules.straddle))
    label = "straddle whenever I sit after the blinds" if on else "stop straddling"
    return Intent(label, replace(view.preferences, straddle=on))


def _run_twice(view: TableView, rest: str) -> Intent:
    on = _wish(rest, view.preferences.run_twice, bool(view.rules and view.rules.run_twice))
    label = "run all-ins twice when the others agree" if on else "run all-ins once"
    return Intent(label, replace(view.preferences, run_twice=on))


def _wish(rest: str, present: bool, allowed: bool) -> bool:
    on = on_or_off(rest)
    if not allowed:
        raise Mistake("This table's rules do not allow that.")
    return not present if on is None else on


def _add_bot(view: TableView, rest: str) -> Intent:
    strategy, _, name = rest.partition(" ")
    strategy = strategy or "smart"
    if strategy not in ("smart", "call", "random") and ":" not in strategy:
        raise NotACommand("A bot is smart, smart:LEVEL, call, random or path.py:Class.")
    taken = {seat.name for seat in view.seats}
    chosen = name or next((each for each in BOT_NAMES if each not in taken), None)
    return Intent(f"add a {strategy} bot", AddBot(strategy, chosen))


def _remove(view: TableView, rest: str) -> Intent:
    for watcher in view.watchers:
        if watcher.name.casefold() == rest.casefold():
            label = f"call a vote to stop {watcher.name} from watching"
            return Intent(label, Propose(commands.Dismiss(watcher.key)))
    seat = _seat_named(view, rest)
    if seat.owner and seat.mine:
        return Intent(f"remove my bot {seat.name}", commands.RemoveBot(seat.id))
    return Intent(f"call a vote to remove {seat.name}", Propose(commands.Remove(seat.id, False)))


def _ban(view: TableView, rest: str) -> Intent:
    if rest.casefold() in {name.casefold() for name in _watchers(view)}:
        raise Mistake(f"A watcher needs a vote to come back, so this is enough: kick {rest}")
    seat = _seat_named(view, rest)
    return Intent(f"call a vote to ban {seat.name}", Propose(commands.Remove(seat.id, True)))


def _grant(view: TableView, rest: str) -> Intent:
    name, _, amount = rest.rpartition(" ")
    if not name:
        raise Mistake("Say who and how many, as in: grant ann 500")
    seat, chips = _seat_named(view, name), _chips(amount)
    label = f"call a vote to give {seat.name} {chips:,} chips"
    return Intent(label, Propose(commands.Grant(seat.id, chips)))


def _game(view: TableView, rest: str) -> Intent:
    if not rest:
        raise Mistake("Name a game, as in: game omaha. Tab lists them.")
    label = f"deal {rest}" if view.choosing else f"call a vote to play {rest}"
    return Intent(label, PickGame(rest))


def _same(view: TableView, rest: str) -> Intent:
    if not view.choosing:
        raise Mistake("It is not your turn to choose the game.")
    return Intent("deal the same game again", commands.Choose(None))


def _stakes(view: TableView, rest: str) -> Intent:
    if view.mix is None or not rest:
        raise Mistake("Name the new big blind, as in: stakes 20")

    unit = _chips(rest)
    motion = commands.ChangeGame(structs.replace(view.mix, unit=unit))
    return Intent(f"call a vote to play for a big blind of {unit:,}", Propose(motion))


def _vote(view: TableView, yes: bool) -> Intent:
    poll = facts.open_poll(view)
    if poll is None:
        raise Mistake("There is no question to answer.")
    return Intent(f"vote {'yes' if yes else 'no'}: {poll.question}", commands.Vote(poll.id, yes))


def _deal(view: TableView, rest: str) -> Intent:
    if view.phase is Phase.LOBBY:
        return Intent("start the game", Propose(commands.Start()))
    return Intent("deal the next hand now", DealNow())


def _close(view: TableView, rest: str) -> Intent:
    if not view.stalled:
        raise Mistake("Only a table that cannot go on is closed. To end the night: adjourn")
    return Intent("close this table", CloseHere(), "Close this table on your machine?")


def _names(view: TableView, home: Path) -> Iterable[str]:
    return (seat.name for seat in view.seats)


def _watchers(view: TableView) -> list[str]:
    """Those who have never had a seat."""
    names = {seat.name for seat in view.seats}
    return [watcher.name for watcher in view.watchers if watcher.name not in names]


def _names_and_watchers(view: TableView, home: Path) -> Iterable[str]:
    return [*_names(view, home), *_watchers(view)]


def _after(view: TableView, home: Path) -> Iterable[str]:
    return ("after this hand",)


def game_names(home: Path) -> list[str]:
    try:
        own = list(own_games(home / "games"))
    except GameError:  # The bundled games are still there to offer.
        own = []
    return list(dict.fromkeys([*own, *bundled_names()]))


def playable(view: TableView, home: Path) -> list[str]:
    """One's own games, which are checked when chosen, and the bundled ones that seat us all."""
    players = max(2, sum(seat.status is SeatStatus.PLAYING for seat in view.seats))
    bundled = bundled_names()
    return [
        name
        for name in game_names(home)
        if name not in bundled or fits(bundled_game(name), players)
    ]


def _on_off(view: TableView, home: Path) -> Iterable[str]:
    return ("on", "off")


SEAT = (
    Syntax(("sit", "sit in", "sit down", "back", "seat"), "[SEAT]", "Sit, come back or move", _sit),
    Syntax(("sit as",), "NAME", "Sit down under another name", _sit_as),
    Syntax(
        ("sit out", "sitout", "away"),
        "",
        "Keep your seat and skip hands",
        always("sit out from the next hand", commands.SitOut()),
    ),
    Syntax(
        ("stand up", "stand", "watch"),
        "",
        "Give up your seat, keep your chips and watch",
        _stand,
    ),
    Syntax(("ok", "agree"), "", "Accept a new game or new stakes", _agree),
    Syntax(("rebuy", "top up", "buy"), "[N]", "Buy chips, up to the starting stack", _rebuy),
    Syntax(
        ("time", "time bank"),
        "",
        "Think longer, from your time bank",
        always("use my time bank", commands.UseTimeBank()),
    ),
    Syntax(("straddle",), "[on|off]", "Straddle when it is your place to", _straddle, _on_off),
    Syntax(("run it twice", "twice"), "[on|off]", "Deal all-in boards twice", _run_twice, _on_off),
    Syntax(
        ("quit", "q", "exit"),
        "[after]",
        "Stop, now or after this hand; your seat is kept",
        lambda view, rest: leaving.read(view, rest, for_good=False),
        _after,
    ),
    Syntax(
        ("leave",),
        "[after]",
        "Go for good, and sign your line of the ledger",
        lambda view, rest: leaving.read(view, rest, for_good=True),
        _after,
    ),
)
TABLE = (
    Syntax(("start", "deal", "next"), "", "Start the game, or deal the next hand now", _deal),
    Syntax(("yes", "y"), "", "Vote yes", lambda view, _: _vote(view, True)),
    Syntax(("no", "n"), "", "Vote no", lambda view, _: _vote(view, False)),
    Syntax(("pause",), "", "Stop the clocks", always("pause the table", commands.Pause(True))),
    Syntax(
        ("resume", "unpause", "go on"),
        "",
        "Go on after a pause",
        always("end the pause", commands.Pause(False)),
    ),
    Syntax(
        ("bot", "add bot"),
        "[KIND [NAME]]",
        "Add a bot: smart, call or random",
        _add_bot,
        lambda view, home: ("smart", "call", "random"),
    ),
    Syntax(
        ("remove", "remove bot", "kick"),
        "NAME",
        "Your bot; or by vote, a player or a watcher",
        _remove,
        _names_and_watchers,
    ),
    Syntax(("ban",), "NAME", "Vote to remove a player for good", _ban, _names),
    Syntax(("grant",), "NAME N", "Vote to give a player chips", _grant, _names),
    Syntax(
        ("game", "choose"),
        "GAME",
        "Vote for another game or mix; as the dealer, choose one",
        _game,
        lambda view, home: [*playable(view, home), *(() if view.choosing else MIX_NAMES)],
    ),
    Syntax(("same",), "", "As the dealer, keep the last game", _same),
    Syntax(("stakes",), "N", "Vote for another big blind", _stakes),
    Syntax(
        ("bomb pot", "bomb"),
        "",
        "Vote for a hand where everyone antes and sees the flop",
        always("call a vote for a bomb pot", Propose(commands.BombPot())),
    ),
    Syntax(
        ("adjourn",),
        "",
        "Vote to end the night and sign the ledger",
        always("call a vote to end the night", Propose(commands.Adjourn())),
    ),
    Syntax(
        ("new code",),
        "",
        "Replace your spoken code",
        always("make a new code", RenewCode()),
    ),
    Syntax(("close",), "", "Give up on a table that cannot go on", _close),
)
