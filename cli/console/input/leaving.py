"""`leave` and `quit`: what they cost, and the choices of going later or ending the night."""

from cli.console.input.intents import Intent, Mistake, NotACommand
from mentalpoker.client.commands import EndNight, Leave, LeaveAfterHand
from mentalpoker.client.view import Phase, TableView

AFTER = ("after", "after hand", "after this", "after this hand", "after the hand")
VERBS = {False: "quit", True: "leave"}  # by whether it is for good


def parse(for_good: bool, view: TableView, rest: str) -> Intent:
    verb = VERBS[for_good]
    if rest.lower() in AFTER and view.exit.in_hand:
        return Intent(f"{verb} after this hand", LeaveAfterHand(for_good))
    if rest.lower() not in ("", "now", *AFTER):
        raise NotACommand(f"Type {verb}, or {verb} after this hand.")
    intent = asking(view, for_good)
    asks = has_cost(view, for_good) or (view.exit.may_end_night and not rest)
    return intent if asks else intent._replace(question="")


def end_night(view: TableView, rest: str) -> Intent:
    if rest.lower() not in ("", "now", *AFTER):
        raise NotACommand("Type end, or end after this hand.")
    if view.my_seat is None:
        raise Mistake("Only a player can end the night. To go: quit")
    otherwise = "quit" if view.rules and view.rules.tournament else "leave for good"
    question = f"End the night? If the others do not agree, you {otherwise}."
    if rest.lower() in AFTER and view.exit.in_hand:
        return Intent("end the night after this hand", EndNight(after_hand=True), question)
    folds = f" {cost(view, for_good=True)}" if view.exit.is_live else ""
    return Intent("end the night", EndNight(), question + folds)


def has_cost(view: TableView, for_good: bool) -> bool:
    has_seat = view.my_seat and not view.my_seat.status.is_gone and view.phase is not Phase.CLOSED
    return bool(has_seat and (for_good or view.exit.is_live or view.exit.left_to_post))


def asking(view: TableView, for_good: bool) -> Intent:
    label = "leave for good" if for_good else "quit"
    return Intent(label, Leave(for_good), f"{label.capitalize()}? {cost(view, for_good)}")


def cost(view: TableView, for_good: bool) -> str:
    exit, parts = view.exit, []
    kept = [] if view.is_practice else ["Your seat is kept."]
    if exit.is_stuck:
        parts.append("The table is stuck, so it cannot record that.")
        if exit.all_in:
            parts.append("This program waits up to a minute, in case your all-in can be finished.")
        elif exit.gives_up:
            parts.append(f"If play goes on without you, you lose the {exit.gives_up:,} in the pot.")
        return " ".join([*parts, "Your result stays unsigned."] if for_good else parts + kept)
    if exit.all_in:
        parts.append("Your all-in is played out first, and your result depends on it.")
    elif exit.gives_up:
        parts.append(f"You fold, and give up the {exit.gives_up:,} that you have in the pot.")
    elif exit.is_live:
        parts.append("You fold this hand.")
    rivals = sum(s.stack > 0 and not s.mine and not s.status.is_gone for s in view.seats)
    if exit.left_to_post and for_good and rivals == 1:
        parts.append(f"The tournament ends, and the winner takes your {exit.left_to_post:,}.")
    elif exit.left_to_post:
        how_long = "while the tournament lasts" if for_good else "until you come back"
        parts.append(f"Your stack of {exit.left_to_post:,} goes on paying blinds {how_long}.")
    elif not exit.all_in:
        parts.append(f"Your {'final result' if for_good else 'result so far'} is {exit.net:+,}.")
    return " ".join(parts if for_good else parts + kept)
