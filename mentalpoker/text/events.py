"""A sentence for each event, and for the verdict on a hand."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import asdict

from games.cards import Card, cards_text
from games.slots import CardView
from games.text.narrate import narrate
from games.text.stakes import stakes_text
from games.text.wording import listed
from mentalpoker.club.events import ClubNotice
from mentalpoker.player import events as own
from mentalpoker.table import events as e
from mentalpoker.table.errors import Offence
from mentalpoker.table.hand_record import Outcome, Verdict
from mentalpoker.text.refusals import refusal_text
from mentalpoker.text.votes import (
    changes_text,
    earlier_vote_text,
    question_text,
    result_text,
    waiting_vote_text,
)
from mentalpoker.text.waiting import TO_DO

# The blanks are the event's fields. `sentence` words the events that need more than that.
_SENTENCES: dict[type, str] = {
    own.OwnCards: "Your cards: {cards}.",
    e.ShownAfterHand: "{name} shows {cards}.",
    e.HandVerified: "Hand {hand} verified.",
    e.HandFailed: "Hand {hand} FAILED its check: {failed_check}.",
    e.NewDeck: "A new deck was shuffled in mid-hand: "
    "hidden cards of players who had folded or gone could be dealt again.",
    e.Forfeited: "{name} forfeits the hand, after the table waited for them {task}.",
    e.PotSetAside: "{name} dropped out of an all-in, so its pot of {chips} is set aside. "
    "The hand is run out if {name} comes back; otherwise the pot is {opponent}'s.",
    own.ClaimKept: "{name} claims the pot of hand {hand}: see the ledger.",
    e.SatIn: "{name} is playing, in seat {place}.",
    e.SeatChanged: "{name} {change}.",
    e.Skipped: "{name} sits the next hand out, after the table waited for them {task}.",
    e.WatcherChanged: "{name} is no longer watching.",
    e.ChipsAdded: "{name} will top up after this hand.",
    e.TimeBankUsed: "{name} takes {seconds} s from their time bank.",
    e.TimedOut: "{name} is out of time, so the clock {move} for them.",
    own.OutOfTime: "Your time ran out before you accepted the new terms, so you sit out.",
    own.RequestWaits: "The table has no majority, so that waits for {names} to come back.",
    e.RulesChanged: "From hand {hand}, the rules change to {rules}.",
    e.GameChosen: "{name} chooses {game}.",
    e.Finished: "{name} finishes in place {place}.",
    e.LieProved: "{name} signed two different histories (the evidence is in this transcript).",
    e.WrongLineSigned: "{name} signed a result of {net:+}, which is not what this program counts.",
    own.StayingForAllIn: "You are all-in, so this program stays until the hand is over.",
    own.VotedEarlier: "Before you came: {vote}",
    e.MessageRefused: "{refusal}",
    e.Closed: "The table is closed.",
    own.ClosedHere: "The table is closed on this machine. It reopens if you all resume it.",
    own.GoingOn: "The table can go on again.",
    own.SequencerChanged: "{name} now orders the table's messages, and cannot change them.",
    own.Chatted: "{words}",
    ClubNotice: "{words}",
    own.InviteReady: "Invite: {code}",
}
_SEAT_CHANGES = {
    e.SeatChange.SAT_OUT: "sits out",
    e.SeatChange.TIMED_OUT: "sits out after two timeouts in a row",
    e.SeatChange.STOOD_UP: "stands up to watch",
    e.SeatChange.STEPPED_AWAY: "has quit for now, and keeps their seat and chips",
    e.SeatChange.DROPPED: "has lost connection, and keeps their seat and chips",
    e.SeatChange.CAME_BACK: "is back",
    e.SeatChange.MISSED_ENTRY: "missed the start, and is not in this tournament",
    e.SeatChange.LEFT: "leaves the table",
    e.SeatChange.REMOVED: "is removed from the table",
    e.SeatChange.BANNED: "is removed and banned",
}
_FIELDS: dict[str, Callable[[Any], str | None]] = {
    "cards": cards_text,
    "change": _SEAT_CHANGES.get,
    "move": {"check": "checks", "fold": "folds", "other": "chooses"}.get,
    "names": listed,
    "rules": changes_text,
    "refusal": refusal_text,
    "task": TO_DO.get,
    "vote": earlier_vote_text,
}
_OFFENCES = {
    Offence.FALSE_KEY: "they sent a false key, in which {}",
    Offence.BAD_SHUFFLE: "they sent a bad shuffle, in which {}",
    Offence.BAD_LOCK: "they sent a bad lock, in which {}",
    Offence.FLOOD: "they sent a flood of messages",
    Offence.TWO_HISTORIES: "they signed two different histories",
}
_PROBLEMS = {
    own.WarningKind.NO_MAJORITY: (
        "Play needs more than half of the players, and waits for {names}. Nothing is lost."
    ),
    own.WarningKind.HALTED: (
        "The table has stopped for good: {names} signed two different histories, "
        "which first differ at entry {detail}."
    ),
    own.WarningKind.KEPT_OUT: "The table does not count {names} towards its majority yet.",
    own.WarningKind.LOST_KEYS: (
        "This copy of the table lacks the keys to your cards. Resume it where you last played."
    ),
    own.WarningKind.LAST_TO_GO: "You are the last to go, so the table cannot reopen without you.",
    own.WarningKind.CLAIM_OPEN: (
        "A pot can still be claimed, so this program runs until then, or until you quit."
    ),
}
# Scripts read these from `verify --json`, so they must stay as they are.
_VERDICTS = {
    Outcome.UNFINISHED: "",
    Outcome.VERIFIED: "verified",
    Outcome.KEYS_OUTSTANDING: "settled by its proofs; keys outstanding from {names}",
    Outcome.FAILED: "FAILED its check: {check}",
    Outcome.SET_ASIDE: "set aside, until both players have opened their keys",
    Outcome.RUN_OUT: "run out later, as it lay, from both players' keys",
    Outcome.UNCHECKED: "played before you arrived; `verify` checks it",
}


def verdict_text(verdict: Verdict) -> str:
    names = listed(verdict.awaited)
    return _VERDICTS[verdict.outcome].format(names=names, check=verdict.failed_check)


def join_command(code_or_club: str) -> str:
    return f"mentalpoker join {shell_word(code_or_club)}"


def shell_word(name: str) -> str:
    """Double quotes work in every shell, and no name holds a character that they let through."""
    return name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'


def known_faces(cards: Iterable[CardView]) -> tuple[Card, ...]:
    return tuple(card.face for card in cards if card.face is not None)


def note_text(note: e.HandNote) -> str:
    return note if isinstance(note, str) else sentence(note)


def sentence(event: e.TableEvent) -> str:
    """Empty for a step of a hand that is not worth one."""
    match event:
        case e.Played(_, names, what):
            return narrate(what, names) or ""
        case e.HandStarted(hand, game, stakes, players):
            return f"Hand {hand}: {game.name}, {stakes_text(game, stakes)}. {players[-1]} deals."
        case e.HandSettled(hand, stacks, players):
            return f"After hand {hand}: {', '.join(f'{name} {stacks[name]}' for name in players)}."
        case e.HandVerified(1, sealed=True):
            return "Hand 1 verified: every shuffle, lock and key was proved."
        case e.HandVerified(1):
            return "Hand 1 verified: every card was in the deck once, and played as dealt."
        case e.PotRunOut(hand, shares):
            won = " and ".join(f"{name} wins {share}" for name, share in shares.items())
            return f"Hand {hand} is run out: {won}."
        case own.CardsRunOut(hand, names, view):
            boards = map(known_faces, view.boards.values())
            held = zip(names, (known_faces(seat.cards) for seat in view.seats), strict=True)
            parts = [f"the board is {cards_text(cards)}" for cards in boards if cards]
            parts += [f"{name} has {cards_text(cards)}" for name, cards in held if cards]
            return f"In hand {hand}, {', '.join(parts)}."
        case e.SatDown(name, key, owner, chips):
            who = f"{owner}'s bot" if owner else key
            return f"{name} ({who}) sits down with {chips} chips."
        case e.WatcherChanged(name, True, key, sees_folded_cards):
            sees = ", and can read folded cards after each hand" * sees_folded_cards
            return f"{name} ({key}) is watching{sees}."
        case e.ChipsAdded(name, chips, granted) if chips:
            return f"{name} {'is granted' if granted else 'buys'} {chips} chips."
        case e.Finished(name, 1):
            return f"{name} wins the tournament."
        case e.Ejected(name, _, entry, offence, check):
            why = _OFFENCES[offence].format(check)
            return f"{name} is ejected: {why} (the evidence is in entry {entry})."
        case e.PollOpened(_, question, asker):
            return f"{f'{asker} asks' if asker else 'Vote'}: {question_text(question)}"
        case e.PollClosed():
            return result_text(event)
        case own.VoteWaits(_, needed, away, unattended):
            return waiting_vote_text(needed, away, unattended)
        case own.OutOfTime(choosing=True):
            return "Your time to choose a game ran out, so the clock keeps the last one."
        case e.PauseChanged(name, paused):
            return f"{name} {'pauses the table' if paused else 'ends the pause'}."
        case own.SpokenCodeRenewed(short):
            return f"The code has changed. Friends now run: {join_command(short)}"
        case own.Warned(problem, names, detail):
            return _PROBLEMS.get(problem, "{detail}").format(names=listed(names), detail=detail)
    fields = asdict(event)
    fields |= {name: word(fields[name]) for name, word in _FIELDS.items() if name in fields}
    return _SENTENCES[type(event)].format(**fields)
