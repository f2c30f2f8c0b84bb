"""What the console says about this moment: whom the table waits for, and what it asks of you."""

import math

from cli.console.input import actions, leaving
from cli.console.input.table import buy_in_text
from cli.console.model import ConsoleModel
from games.cards import card_text
from games.text.choices import choices_text
from games.text.wording import counted, listed
from mentalpoker.client.view import Phase, SeatStatus, TableView, Task
from mentalpoker.text.events import sentence
from mentalpoker.text.waiting import consequence_text, wait_text


def duration(seconds: float) -> str:
    whole = max(0, math.ceil(seconds))
    return f"{whole}s" if whole < 100 else f"{whole // 60}m{whole % 60:02}s"


def clock_text(model: ConsoleModel, brief: bool = False) -> str:
    if (wait := model.wait) is None:
        return ""
    if wait.deadline is None:
        return f"{duration(waited)} so far" if (waited := model.now - wait.since) >= 3 else ""
    left = f"{duration(wait.deadline - model.now)} left"
    if wait.reason is Task.DECIDE and model.view.on_time_bank:
        left = f"time bank: {left}"
    return f"{left}, then {consequence_text(wait)}" if wait.consequence and not brief else left


def numbered_picks(view: TableView) -> str:
    picks = [f"{n}={card_text(card.face)}" for n, card in enumerate(actions.pickable(view), 1)]
    return f"Pick by number: {', '.join(picks)}" if picks else ""


def holding_text(view: TableView) -> str:
    names = view.hand.view.hand_names() if view.hand else ()
    return f"Your hand: {'; '.join(names)}" if names else ""


def question_text(model: ConsoleModel) -> str:
    after = ", or type after to finish this hand" if model.offers_after_hand else ""
    end = " You are one of the last here: type end to end the night and settle up."
    end *= model.offers_to_end
    return f"{model.asking.question} Type y or n{after}.{end}" if model.asking else ""


def status_text(model: ConsoleModel) -> str:
    """The first thing that the table is waiting for."""
    view = model.view
    if view.phase is Phase.CLOSED:
        if view.pots_aside and not model.channel.finished:
            names = listed(view.pots_aside[0].awaited)
            return f"The table is closed. Waiting for {names} to resume it and claim a pot."
        return "The table is closed."
    if model.leaving and model.ends_night:
        return "Waiting for the table to end the night."
    if model.leaving:
        return "Leaving once your all-in is played out." if view.exit.all_in else "Leaving…"
    if view.phase is Phase.CATCHING_UP:
        return f"Catching up with the table: {counted(view.catching_up, 'record')} read."
    if view.stalled:
        return sentence(view.stalled)
    if view.paused_by:
        return f"Paused by {view.paused_by}. Anyone may type resume."
    if turn := view.my_turn:
        return f"Your turn: {choices_text(turn)}."
    if view.must_choose:
        return "Your deal: type the name of the next game."
    if view.has_answered:
        return "Waiting for the table to record your move."
    if view.phase is Phase.LOBBY or view.may_sit or view.outside:
        return _lobby_status(view)
    if model.wait:
        return wait_text(model.wait, view.my_seat.name if view.my_seat else None, view.hand_turn)
    if view.phase is Phase.HAND:
        return "Dealing."
    return "Shuffling together." if view.shuffling else "The next hand is coming."


def _lobby_status(view: TableView) -> str:
    here, wanted = len(view.seated), view.rules.players if view.rules else 0
    if view.may_sit:
        what = "warning" if view.warnings else "rules"
        return f"Read the {what}, then press Enter to sit down. Or type watch."
    if view.asks_to_watch:
        return "Waiting for the table to let you watch."
    if view.is_practice:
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
    """Votes, and other things that the player should not miss."""
    view, me = model.view, model.view.my_seat
    if view.phase is Phase.CLOSED or model.leaving:
        return []
    lines, asked = [], view.open_poll
    for poll in sorted(view.polls, key=lambda poll: poll is not asked)[:2]:
        count = f"It has {poll.yes} of the {counted(poll.needed, 'vote')} needed."
        lines.append(f"{poll.question} {'Type y or n. ' * (poll is asked)}{count}")
    if view.may_sit and (span := buy_in_text(view)):
        lines.append(f"You sit down with {view.buy_in:,} chips, or type buy in and {span}.")
    if view.watching:
        lines.append("You are watching. To play, type sit.")
    elif view.outside and not (view.may_sit or view.stalled):
        lines.append("The players vote on your request. Until it passes, you see no hands.")
    elif any(watcher.mine for watcher in view.watchers) and not view.may_sit:
        lines.append("You go on watching while the players vote on your seat.")
    if view.leaves_after_hand and model.after_hand:
        lines.append(f"You {leaving.VERBS[model.after_hand.for_good]} when this hand is over.")
    offer = f" Type rebuy for up to {me.may_buy:,}." if me and me.may_buy else ""
    if view.pots_aside and (view.phase is not Phase.HAND or (offer and not view.my_holding)):
        pot = view.pots_aside[-1]
        awaited = listed(pot.awaited)
        lines.append(f"Hand {pot.hand}'s pot of {pot.chips:,} waits for {awaited}.{offer}")
    if view.choosing and not view.must_choose:
        lines.append("You deal next. To choose now, type game and a name; games lists them.")
    if view.new_terms:
        lines.append(f"Next: {view.new_terms_text}. Type ok to play, or sit out.")
    if me and me.status in _CONDITIONS and not (view.in_hand or me.may_buy):
        may_rebuy = me.status is SeatStatus.BROKE and view.rules and view.rules.rebuys
        span = buy_in_text(view) if may_rebuy else ""
        lines.append(_CONDITIONS[me.status] + f" Type rebuy and {span}." * bool(span))
    return lines


_CONDITIONS = {
    SeatStatus.SITTING_OUT: "You are sitting out. Type back to be dealt in.",
    SeatStatus.WATCHING: "You are watching. Type back to take a seat again.",
    SeatStatus.BROKE: "You are out of chips.",
    SeatStatus.ELIMINATED: "You are out of the tournament, and may watch to the end.",
    SeatStatus.REMOVED: "The table has voted you out.",
}
