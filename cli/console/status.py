"""What the console says about this moment: who is awaited, what is asked, and what one can do."""

import math
from dataclasses import dataclass

from cli.console import facts
from cli.console.draw.canvas import clipped
from cli.console.input import leaving
from cli.console.model import ConsoleModel
from games.text.choices import choices_text
from games.text.wording import counted, listed
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, Turn
from mentalpoker.client.view import Phase, SeatStatus, TableView, Task, Wait
from mentalpoker.text.events import sentence
from mentalpoker.text.waiting import consequence_text, wait_text

# Being ready includes everyone's look at the last result.
_USUAL_SECONDS: dict[object, int] = {Task.KEYS: 1, Task.DECK_PASS: 1, Task.READY: 7}


@dataclass(frozen=True)
class Button:
    key: str  # what to type; empty for Enter alone
    label: str
    spare: bool = False  # left out when the row is full


def duration(seconds: float) -> str:
    whole = max(0, math.ceil(seconds))
    return f"{whole}s" if whole < 100 else f"{whole // 60}m{whole % 60:02}s"


def clock_text(wait: Wait | None, now: float, brief: bool = False) -> str:
    if wait is None:
        return ""
    if wait.deadline is None:
        return f"{duration(now - wait.since)} so far" if now - wait.since >= 3 else ""
    left = f"{duration(wait.deadline - now)} left"
    return f"{left}, then {consequence_text(wait)}" if wait.consequence and not brief else left


def shown_wait(view: TableView, now: float) -> Wait | None:
    """Leaves out the waits of every deal while they are short: they would only flicker."""
    wait = view.wait
    if wait is None or view.phase is Phase.CLOSED or (view.may_sit and not view.stalled):
        return None
    if view.turn is not None and wait.deadline is None and not (view.stalled or view.paused_by):
        return None  # A table with no clock should not seem to have one.
    usual = 0 if view.new_terms else _USUAL_SECONDS.get(wait.reason, 0)
    return wait if now - wait.since >= usual or view.stalled else None


def question_text(model: ConsoleModel) -> str:
    answers = "y, n or after" if model.offers_after_hand() else "y or n"
    return f"{model.asking.question} Type {answers}." if model.asking else ""


def status_text(model: ConsoleModel, now: float) -> str:
    """The first thing that stands between the table and its next step."""
    view = model.view
    if view.phase is Phase.CLOSED:
        if view.pots_aside and not model.channel.finished:
            names = listed(list(view.pots_aside[0].awaited))
            return f"The table is closed. Waiting for {names} to resume it and claim a pot."
        return "The table is closed."
    if model.leaving:
        return (
            "Leaving once your all-in is played out." if view.exit.all_in else "Leaving the table…"
        )
    if view.phase is Phase.CATCHING_UP:
        return f"Catching up with the table: {counted(view.catching_up, 'record')} read."
    if view.stalled:
        return sentence(view.stalled)
    if view.paused_by:
        return f"Paused by {view.paused_by}. Anyone may type resume."
    if turn := facts.my_turn(view):
        return f"Your turn: {choices_text(turn)}."
    if facts.must_choose(view):
        return "Your deal: type the name of the next game."
    if facts.answer_under_way(view):
        return "Waiting for the table to record your move."
    if view.phase is Phase.LOBBY or view.may_sit or view.outside:
        return _lobby_status(view)
    if wait := shown_wait(view, now):
        me, turn = facts.my_seat(view), view.hand.view.turn if view.hand else None
        return wait_text(wait, me.name if me else None, turn)
    if view.phase is Phase.HAND:
        return "Dealing."
    return "Shuffling together." if view.shuffling else "The next hand is coming."


def _lobby_status(view: TableView) -> str:
    here, wanted = len(facts.seated(view)), view.rules.players if view.rules else 0
    if view.may_sit:
        what = "warning" if view.warnings else "rules"
        return f"Read the {what}, then press Enter to sit down. Or type watch."
    if view.asks_to_watch:
        return "Waiting for the table to let you watch."
    if facts.is_practice(view):
        return "Seating the bots."
    if view.me is None and not view.watching:
        return "Waiting for the table to seat you."
    if view.polls or view.outside:
        return "Waiting for the vote."
    if wanted:
        missing = counted(wanted - here, "more player")
        return f"Waiting for {missing}." if wanted > here else "Everyone is here."
    if view.watching:
        return "Waiting for the players to start."
    return "Waiting for friends to join." if here < 2 else "When everyone is here, type start."


def banners(model: ConsoleModel) -> list[str]:
    """Questions and standing conditions that the player should not miss."""
    view, me = model.view, facts.my_seat(model.view)
    if view.phase is Phase.CLOSED or model.leaving:
        return []
    lines = []
    asked = facts.open_poll(view)
    for poll in sorted(view.polls, key=lambda poll: poll is not asked)[:2]:
        count = f"{poll.yes} yes, {poll.needed} needed"
        lines.append(f"{poll.question} {'Type y or n' if poll is asked else 'Voting'} ({count}).")
    if view.watching:
        lines.append("You are watching. To play, type sit.")
    elif view.outside and not (view.may_sit or view.stalled):
        lines.append("The players vote on your request. Until it passes, you see no hands.")
    elif any(watcher.mine for watcher in view.watchers) and not view.may_sit:
        lines.append("You go on watching while the players vote on your seat.")
    if view.leaves_after_hand and model.after_hand:
        lines.append(f"You {leaving.verb(model.after_hand.for_good)} when this hand is over.")
    lines += _pots_aside(view)
    if view.choosing and not facts.must_choose(view):
        lines.append("You deal next. To choose now, type game and a name; games lists them.")
    if view.new_terms:
        lines.append(f"Next: {view.new_terms_text}. Type ok to play, or sit out.")
    if me is not None and me.status in _CONDITIONS and not (facts.in_hand(view) or me.may_buy):
        lines.append(_CONDITIONS[me.status])
    return lines


def _pots_aside(view: TableView) -> list[str]:
    me = facts.my_seat(view)
    offer = f" Type rebuy for up to {me.may_buy:,}." if me and me.may_buy else ""
    return [
        f"Hand {pot.hand}'s pot of {pot.chips:,} waits for {listed(list(pot.awaited))}.{offer}"
        for pot in view.pots_aside
        if view.phase is not Phase.HAND or (offer and facts.my_index(view) is None)
    ][-1:]


_CONDITIONS = {
    SeatStatus.SITTING_OUT: "You are sitting out. Type back to be dealt in.",
    SeatStatus.WATCHING: "You are watching. Type back to take a seat again.",
    SeatStatus.BROKE: "You are out of chips.",
    SeatStatus.ELIMINATED: "You are out of the tournament, and may watch to the end.",
    SeatStatus.REMOVED: "The table has voted you out.",
}


def buttons(model: ConsoleModel) -> list[Button]:
    view = model.view
    if model.asking is not None:
        after = [Button("after", "this hand")] if model.offers_after_hand() else []
        return [Button("y", f"Yes, {model.asking.label}"), *after, Button("n", "No")]
    if model.leaving:
        return []
    if view.phase is Phase.CLOSED:
        return [Button("" if model.page is None else "quit", "Exit"), Button("stats", "")]
    if view.stalled and view.me is not None:
        return [Button("quit", "Come back later"), Button("close", "Give up on this table")]
    if turn := facts.my_turn(view):
        hint = [Button("hint", "", spare=True)] if view.rules and view.rules.odds else []
        time = [Button("time", "", spare=True)] if facts.has_time_bank(view) else []
        resume = [Button("resume", "")] if view.paused_by else []
        return [*resume, *_turn_buttons(turn), *hint, *time]
    if facts.must_choose(view):
        listing = [] if model.page else [Button("", "See the games")]
        return [*listing, Button("same", _same_game(view)), *_asked_buttons(view)]
    if view.may_sit:
        return [
            Button("", "Sit down"),
            Button("sit ", "Pick a seat"),
            Button("watch", ""),
            Button("quit", ""),
        ]
    if view.outside:
        return [Button("quit", ""), Button("?", "Help")]
    always = [Button("t ", "Chat"), Button("?", "Help")]
    return [*_asked_buttons(view), *_idle_buttons(model), *always]


def _same_game(view: TableView) -> str:
    return clipped(view.game.name, 30) if view.game else ""


def _turn_buttons(turn: Turn) -> list[Button]:
    match turn:
        case BetTurn():
            return _bet_buttons(turn)
        case DiscardTurn():
            pick = Button(f"1-{len(turn.slots)}", "Pick cards to discard")
            return [pick] if turn.least else [pick, Button("k", "Keep all")]
        case ExposeTurn():
            return [Button(f"1-{len(turn.slots)}", f"Pick {counted(turn.count, 'card')} to show")]
        case OfferTurn():
            refusal = "Fold" if turn.or_fold else "No card"
            return [Button("pay", f"{turn.price:,}"), Button("decline", refusal)]
    return [Button("s", "Show"), Button("m", "Muck")]


def _bet_buttons(turn: BetTurn) -> list[Button]:
    if turn.bring_in:
        row = [Button("c", f"Bring in {turn.bring_in:,}")]
    elif turn.to_call:
        row = [Button("f", "Fold"), Button("c", f"Call {turn.to_call:,}")]
    else:
        row = [Button("f", "Fold", spare=True), Button("k", "Check")]
    if not turn.can_raise:
        return row
    everything = turn.bet + turn.stack
    if turn.min_to < everything:
        key, verb = ("b", "Bet") if turn.verb == "bet" else ("r", f"{turn.verb.capitalize()} to")
        row.append(Button(key, f"{verb} {turn.min_to:,}{'+' * (turn.min_to < turn.max_to)}"))
    half, pot = turn.raise_to(0.5), turn.raise_to(1)
    if turn.min_to < half < turn.max_to:
        row.append(Button("half", f"{half:,}", spare=True))
    if turn.min_to < pot < everything and pot == turn.level + turn.pot + turn.to_call:
        row.append(Button("p", f"Pot {pot:,}", spare=True))
    return [*row, Button("a", "All-in")] if turn.max_to == everything else row


def _asked_buttons(view: TableView) -> list[Button]:
    me = facts.my_seat(view)
    row = [Button("y", "Yes"), Button("n", "No")] if facts.open_poll(view) else []
    if view.paused_by:
        row.append(Button("resume", ""))
    if view.new_terms:
        row += [Button("ok", "Deal me in"), Button("rules", ""), Button("sit out", "")]
    if me and (me.may_buy or (me.status is SeatStatus.BROKE and view.rules and view.rules.rebuys)):
        row.append(Button("rebuy", "Buy more chips"))
    if me and me.status in (SeatStatus.SITTING_OUT, SeatStatus.WATCHING):
        row.append(Button("back", "Deal me in"))
    return row


def _idle_buttons(model: ConsoleModel) -> list[Button]:
    view = model.view
    me = facts.my_seat(view)
    if view.new_terms or (view.phase is Phase.LOBBY and facts.is_practice(view)):
        return []
    if view.phase is Phase.LOBBY:
        ready = len(facts.seated(view)) > 1 and not view.polls and me is not None
        start = [Button("start", "the game")] if ready else []
        copy = [Button("copy", "the invite", spare=True)] if view.invite else []
        bot = [Button("bot", "Add one", spare=True)] if me else []
        return [*start, *copy, *bot, Button("rules", "", True)]
    if model.advance is not None:
        return [Button("cancel", f"I will {model.advance.label}")]
    if facts.may_act_in_advance(view):
        if price := facts.price(view):
            return [Button("f", "Fold in turn"), Button("c", f"Call {price:,} in turn")]
        return [Button("f", "Check/fold in turn"), Button("k", "Check in turn")]
    row = []
    if view.phase is Phase.BETWEEN_HANDS and view.hand is not None:
        if me and facts.awaits(view, me, Task.READY):
            row.append(Button("" if model.page is None else "next", "Next hand"))
        if facts.may_show(view):
            row.append(Button("s", "Show cards", spare=True))
    if facts.last_finished(view):
        row.append(Button("last", "hand", spare=True))
    return [*row, Button("ledger", "", spare=True)]
