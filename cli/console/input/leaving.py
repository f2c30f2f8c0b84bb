"""`leave` and `quit`: what they cost, and the choice of going after this hand."""

from dataclasses import replace

from cli.console import facts
from cli.console.input.intents import Intent, NotACommand
from mentalpoker.client.commands import Leave, LeaveAfterHand
from mentalpoker.client.view import Exit, Phase, TableView

AFTER = ("after", "after hand", "after this", "after this hand", "after the hand")


def read(view: TableView, rest: str, for_good: bool) -> Intent:
    if rest.lower() in AFTER and view.exit.in_hand:
        return Intent(f"{verb(for_good)} after this hand", LeaveAfterHand(for_good))
    if rest.lower() not in ("", "now", *AFTER):
        raise NotACommand(f"Type {verb(for_good)}, or {verb(for_good)} after this hand.")
    return now(view, for_good)


def now(view: TableView, for_good: bool) -> Intent:
    """It asks first if there is anything to lose."""
    exit, me, intent = view.exit, facts.my_seat(view), asking(view, for_good)
    has_seat = me is not None and not me.status.is_gone and view.phase is not Phase.CLOSED
    asks = has_seat and (for_good or exit.is_live or exit.left_to_post)
    return intent if asks else replace(intent, question="")


def asking(view: TableView, for_good: bool) -> Intent:
    label = "leave for good" if for_good else "quit"
    return Intent(label, Leave(for_good), f"{label.capitalize()}? {cost(view, for_good)}")


def verb(for_good: bool) -> str:
    return "leave" if for_good else "quit"


def cost(view: TableView, for_good: bool) -> str:
    exit, parts = view.exit, []
    if exit.is_stuck:
        return _cost_when_stuck(exit, for_good)
    if exit.all_in:
        parts.append("Your all-in is played out first, and your ledger line depends on it.")
    elif exit.gives_up:
        parts.append(f"You fold, and give up the {exit.gives_up:,} that you have in the pot.")
    elif exit.is_live:
        parts.append("You fold this hand.")
    rivals = sum(s.stack > 0 and not s.mine and not s.status.is_gone for s in view.seats)
    if exit.left_to_post and for_good and rivals == 1:
        parts.append(f"The tournament ends, and the winner takes your {exit.left_to_post:,}.")
    elif exit.left_to_post:
        how_long = "while the tournament lasts" if for_good else "until you come back"
        parts.append(f"Your stack of {exit.left_to_post:,} goes on posting {how_long}.")
    elif not exit.all_in:
        parts.append(f"Your ledger line {'ends' if for_good else 'stands'} at {exit.net:+,}.")
    can_resume = not (for_good or facts.is_practice(view))
    return " ".join([*parts, "Your seat is kept."] if can_resume else parts)


def _cost_when_stuck(exit: Exit, for_good: bool) -> str:
    parts = ["The table cannot record it now."]
    if exit.all_in:
        parts.append("This program waits up to a minute, in case your all-in can be played out.")
    elif exit.gives_up:
        parts.append(f"If play goes on without you, you lose the {exit.gives_up:,} in the pot.")
    return " ".join([*parts, "Your line stays unsigned." if for_good else "Your seat is kept."])
