"""Commands about one's seat and the table."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cli.console.input import games, house_rules, intents, leaving
from cli.console.input.intents import (
    ON_OFF,
    Intent,
    Mistake,
    NotACommand,
    Syntax,
    chip_count,
    fixed,
    number,
)
from mentalpoker.client import commands
from mentalpoker.client.commands import Propose, Remove, Watch
from mentalpoker.client.open import BOT_NAMES
from mentalpoker.client.view import MAX_SEATS, Phase, PollView, RosterSeat, TableView
from mentalpoker.text.money import money_of

_BOTS = "smart", "call", "random"


def _seat_named(view: TableView, name: str) -> RosterSeat:
    for seat in view.seats:
        if seat.name.casefold() == name.casefold():
            return seat
    raise NotACommand(f"Name one of the players: {', '.join(_names(view))}.")


def _propose(what: str, motion: Any) -> Intent:
    return Intent(f"call a vote to {what}", Propose(motion))


def free_seats(view: TableView) -> str:
    return f"Free seats: {', '.join(str(place + 1) for place in view.free_places) or 'none'}."


def _sit(view: TableView, rest: str) -> Intent:
    if view.watching:
        return Intent("read the rules, before you sit down", Watch(False))
    place = number(rest) - 1 if rest else None
    if place is not None and place >= MAX_SEATS and view.may_sit and buy_in_text(view):
        return _buy_in(view, place + 1)
    if place is not None and place not in view.free_places:
        raise Mistake(free_seats(view))
    where = "" if place is None else f" in seat {place + 1}"
    if view.may_sit:
        return Intent(f"accept the rules and sit down{where}", view.sit(place=place))
    return Intent(f"be dealt in{where}", commands.SitIn(place))


def _sit_as(view: TableView, rest: str) -> Intent:
    if not view.may_sit:
        raise Mistake("A name is chosen when you first sit down.")
    return Intent(f"accept the rules and sit down as {rest}", view.sit(rest))


def _stand(view: TableView, rest: str) -> Intent:
    if view.may_sit:
        return Intent("ask to watch, without a seat", Watch(True))
    if view.watching or view.asks_to_watch:
        raise Mistake("You are already watching." if view.watching else "You have already asked.")
    return Intent("stand up after this hand and watch", commands.StandUp())


def _agree(view: TableView, rest: str) -> Intent:
    if not view.new_terms:
        raise NotACommand("There is no new game or stakes to accept.")
    return Intent(f"accept: {view.new_terms_text}", commands.AcceptTerms(view.new_terms))


def buy_in_text(view: TableView) -> str:
    """Such as "500 to 2,000". Empty unless the table has a range of buy-ins."""
    rules = view.rules
    if rules is None or not (rules.least_buy_in or rules.most_buy_in):
        return ""
    return "{:,} to {:,}".format(*rules.buy_in_range)


def _buy_in(view: TableView, chips: int) -> Intent:
    """Before sitting down."""
    if view.rules is None or not buy_in_text(view):
        raise Mistake("Everyone here starts with the same stack. To sit down: sit")
    least, most = view.rules.buy_in_range
    if not least <= chips <= most:
        raise Mistake(f"The buy-in here is {buy_in_text(view)} chips, as in: buy in {most}")
    label = f"accept the rules and sit down with {chips:,} chips{_worth(view, chips)}"
    return Intent(label, view.sit(chips=chips))


def _worth(view: TableView, chips: int) -> str:
    money = view.rules and money_of(view.rules)
    return f" ({money.text(money.cents(chips))})" if money else ""


def _rebuy(view: TableView, rest: str) -> Intent:
    chips = chip_count(rest) if rest else None
    if view.may_sit:
        return _buy_in(view, chips or 0)
    if chips:
        return Intent(f"buy {chips:,} chips{_worth(view, chips)}", commands.BuyChips(chips))
    request = view.rebuy()
    label = f"buy up to {request.at_most:,} chips"
    if (me := view.my_seat) and me.may_buy:
        label += f", in place of the {me.may_buy:,} that are set aside"
    elif span := buy_in_text(view):
        label += f", or name an amount: stacks go from {span}"
    else:
        label = f"buy chips up to the starting stack of {request.at_most:,}"
    return Intent(label, request)


def _prefer(option: str, name: str, label: str, view: TableView, rest: str) -> Intent:
    """`option` is a field of both the table's rules and the player's preferences."""
    on = bool(intents.on_or_off(rest) if rest else not getattr(view.preferences, option))
    if not getattr(view.rules, option, False):
        raise Mistake(f"This table's rules do not allow that. To call a vote: set {name} on")
    return Intent(label if on else f"do not {label}", replace(view.preferences, **{option: on}))


_straddle = partial(_prefer, "straddle", "straddles", "straddle when I sit after the blinds")
_run_twice = partial(_prefer, "run_twice", "twice", "run all-ins twice if the others agree")


def _add_bot(view: TableView, rest: str) -> Intent:
    strategy, _, name = rest.partition(" ")
    strategy = strategy or "smart"
    if strategy not in _BOTS and ":" not in strategy:
        raise NotACommand("A bot is smart, smart:LEVEL, call, random or path.py:Class.")
    chosen = name or next((each for each in BOT_NAMES if each not in _names(view)), None)
    chips = view.rules.chips if view.rules else 0
    label = f"add a {strategy} bot with {chips:,} chips"
    return Intent(label, commands.AddBot(strategy, chosen, chips))


def _remove(view: TableView, rest: str) -> Intent:
    for watcher in view.watchers:
        if watcher.name.casefold() == rest.casefold():
            return _propose(f"stop {watcher.name} from watching", commands.Dismiss(watcher.key))
    seat = _seat_named(view, rest)
    if seat.owner and seat.mine:
        return Intent(f"remove my bot {seat.name}", commands.RemoveBot(seat.id))
    return _propose(f"remove {seat.name}", Remove(seat.id, ban=False))


def _ban(view: TableView, rest: str) -> Intent:
    if rest.casefold() in {name.casefold() for name in {*_everyone(view)} - {*_names(view)}}:
        raise Mistake(f"A watcher cannot come back without a vote, so just type: kick {rest}")
    seat = _seat_named(view, rest)
    return _propose(f"ban {seat.name}", Remove(seat.id, ban=True))


def _grant(view: TableView, rest: str) -> Intent:
    name, _, amount = rest.rpartition(" ")
    if not name:
        raise Mistake("Say who and how many, as in: grant ann 500")
    seat, chips = _seat_named(view, name), chip_count(amount)
    return _propose(f"give {seat.name} {chips:,} chips", commands.Grant(seat.id, chips))


def _game(view: TableView, rest: str) -> Intent:
    if not rest:
        raise Mistake("Name a game, as in: game omaha. Tab lists them.")
    return Intent("choose a game", intents.PickGame(rest))


def _same(view: TableView, rest: str) -> Intent:
    if not view.choosing:
        raise Mistake("It is not your turn to choose the game.")
    return Intent("deal the same game again", commands.Choose(None))


def _vote(yes: bool, view: TableView, rest: str) -> Intent:
    polls = [poll for poll in view.polls if is_about(poll, rest)]
    if rest and not polls:
        raise NotACommand(f'No open vote is about "{rest[:20]}".')
    if not polls:
        raise Mistake("There is no question to answer.")
    if (poll := next((poll for poll in polls if poll.asks_me), None)) is None:
        raise Mistake("You have already voted on that, or have no vote on it.")
    return Intent(f"vote {'yes' if yes else 'no'}: {poll.question}", commands.Vote(poll.id, yes))


def is_about(poll: PollView, words: str) -> bool:
    """Whether they name this vote: by its number, or by its topic, its player or both."""
    own = f"{poll.topic.replace('-', ' ')} {poll.name}".casefold().split()
    own += poll.name.casefold().replace("-", " ").split()
    return words == str(poll.id) or set(words.casefold().replace("-", " ").split()) <= set(own)


def _vote_names(view: TableView, home: Path) -> list[str]:
    return [f"{poll.topic} {poll.name}".strip() for poll in view.polls if poll.asks_me]


def _deal(view: TableView, rest: str) -> Intent:
    if view.phase is Phase.LOBBY:
        return Intent("start the game", Propose(commands.Start()))
    return Intent("deal the next hand now", commands.DealNow())


def _new_code(view: TableView, rest: str) -> Intent:
    if view.is_practice:
        raise Mistake("Nobody can join a practice table, so it has no code.")
    return Intent("replace the code that friends type to join", commands.RenewCode())


def _close(view: TableView, rest: str) -> Intent:
    if not view.stalled:
        raise Mistake("This table can still go on. To end the night: adjourn")
    return Intent("close this table", commands.CloseHere(), "Close this table on your machine?")


def _names(view: TableView, *_: object) -> list[str]:
    return [seat.name for seat in view.seats]


def _everyone(view: TableView, *_: object) -> list[str]:
    return list(dict.fromkeys([*_names(view), *(watcher.name for watcher in view.watchers)]))


def game_names(home: Path) -> list[str]:
    return [each.name for each in games.known(home)]


_AFTER = "[after]", ["after this hand"]
_VOTE = "[VOTE]", _vote_names
SEAT = (
    Syntax("sit|sit in|sit down|back|seat", "Sit, come back or move", _sit, "[SEAT]"),
    Syntax("sit as", "Sit down under another name", _sit_as, "NAME"),
    fixed("sit out|sitout|away", "keep your seat and skip the next hands", commands.SitOut()),
    Syntax("stand up|stand|watch", "Give up your seat, keep your chips and watch", _stand),
    Syntax("ok|agree", "Accept a new game or new stakes", _agree),
    Syntax("rebuy|top up|buy|buy in|buy-in", "Buy chips, or sit down with so many", _rebuy, "[N]"),
    fixed("time|time bank", "draw on your time bank before the clock does", commands.UseTimeBank()),
    Syntax("straddle", "Straddle whenever you sit after the blinds", _straddle, *ON_OFF),
    Syntax("run it twice|twice", "Deal all-in boards twice", _run_twice, *ON_OFF),
    Syntax("quit|q|exit", "Stop, and keep your seat", partial(leaving.parse, False), *_AFTER),
    Syntax("leave", "Go for good, and sign your result", partial(leaving.parse, True), *_AFTER),
)
TABLE = (
    Syntax("start|deal|next", "Start the game, or deal the next hand now", _deal),
    Syntax("yes|y", "Vote yes. To name the vote: y admit dan", partial(_vote, True), *_VOTE),
    Syntax("no|n", "Vote no", partial(_vote, False), *_VOTE),
    fixed("pause", "stop the table's clocks", commands.Pause(True)),
    fixed("resume|unpause|go on", "end the pause", commands.Pause(False)),
    Syntax("bot|add bot", "Add a bot: smart, call or random", _add_bot, "[KIND [NAME]]", _BOTS),
    Syntax("remove|remove bot|kick", "Your bot, or anyone by vote", _remove, "NAME", _everyone),
    Syntax("ban", "Vote to remove a player for good", _ban, "NAME", _names),
    Syntax("grant", "Vote to give a player chips", _grant, "NAME N", _names),
    Syntax("game|choose", "Vote for a game, or deal it", _game, "GAME", games.names),
    Syntax("same", "As the dealer, keep the last game", _same),
    Syntax("stakes", "Vote for another big blind", house_rules.stakes, "N"),
    Syntax(
        "set",
        "Vote on a rule: set clock 20. Alone, it lists them",
        house_rules.parse,
        "RULE VALUE",
        house_rules.options,
    ),
    fixed("bomb pot|bomb", "vote that all ante and see the next flop", Propose(commands.BombPot())),
    fixed("adjourn", "vote to end the night and sign the ledger", Propose(commands.Adjourn())),
    Syntax(
        "end|end night|end the night",
        "Call that vote, and go either way",
        leaving.end_night,
        *_AFTER,
    ),
    Syntax("new code", "Replace the code that friends type to join", _new_code),
    Syntax("close", "Give up on a table that cannot go on", _close),
)
