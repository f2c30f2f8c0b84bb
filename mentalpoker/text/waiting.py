"""Whom the table is waiting for, and what happens when their time is up."""

from games.text.wording import listed
from games.turns import DiscardTurn, ExposeTurn, OfferTurn, ShowTurn, Turn
from mentalpoker.player.waiting import Consequence, Holdup, Wait
from mentalpoker.table.messages import Task

TO_DO: dict[Task | Holdup, str] = {
    Task.DECIDE: "to act",
    Task.KEYS: "to unlock cards",
    Task.HAND_PASS: "to shuffle a new deck",
    Task.DECK_PASS: "to shuffle",
    Task.CHOOSE: "to choose a game",
    Task.READY: "to be ready",
    Task.SIGN: "to sign the ledger",
    Task.PRESENCE: "to reconnect",
    Holdup.VOTE: "the table to vote on your request",
    Holdup.ELECTION: "the players' programs to agree on who orders the messages",
    Holdup.MORE_PLAYERS: "more players to sit in",
    Holdup.PAUSE: "to go on",
}
_TO_DECIDE: dict[type, str] = {
    DiscardTurn: "to discard",
    ExposeTurn: "to turn up a card",
    OfferTurn: "to pay or decline",
    ShowTurn: "to show or muck",
}
_CONSEQUENCES = {
    Consequence.TIME_BANK: "the time bank",
    Consequence.CHECK_OR_FOLD: "a check or a fold",
    Consequence.DEFAULT_ACTION: "the program chooses",
    Consequence.SET_ASIDE: "the pot is set aside",
    Consequence.DEAL_GOES_AHEAD: "the deal goes ahead",
}


def wait_text(wait: Wait, me: str | None, turn: Turn | None) -> str:
    names = ["you" if name == me else name for name in wait.names]
    if len(names) > 3:
        names[2:] = [f"{len(names) - 2} others"]
    what = _TO_DECIDE.get(type(turn)) if wait.reason is Task.DECIDE else None
    longer = "(an all-in gets longer)" if wait.is_all_in else ""
    parts = "Waiting for", listed(names), what or TO_DO[wait.reason], longer
    return " ".join(filter(None, parts)) + "."


def consequence_text(wait: Wait) -> str:
    if wait.consequence is Consequence.FORFEIT:
        who = f"{wait.names[0]} forfeits" if len(wait.names) == 1 else "they forfeit"
        return f"{who} the hand"
    return _CONSEQUENCES[wait.consequence] if wait.consequence else ""
