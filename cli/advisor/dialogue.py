"""Reads lines, and answers with what happened, the advice, and what to type next."""

import json
from collections.abc import Callable, Iterator
from itertools import takewhile

from cli.advisor.parser import HELP, split_words
from cli.advisor.session import AdvisorSession, TrackedHand
from games.actions import IllegalAction
from games.bots.advice import Advice
from games.cards import cards_text
from games.errors import InputError
from games.events import Dealt, Event
from games.odds.panel import seat_odds
from games.text.choices import choices_text
from games.text.narrate import narrate
from games.text.stakes import stakes_text
from games.text.wording import counted
from games.turns import ShowTurn

_MOST_WORDS = 2000


class Dialogue:
    """`say` gets the text for a person or, with `as_json`, only advice and errors as JSON."""

    def __init__(self, session: AdvisorSession, say: Callable[[str], None], as_json: bool) -> None:
        self._session, self._say, self._as_json = session, say, as_json
        self._told: list[Event] = []
        self._heading = ""
        self.mistakes = 0
        self._report()

    def prompt(self) -> str:
        tracked = self._session.tracked
        if wanted := tracked.wanted():
            owner = wanted[0].owner
            count = counted(len(list(takewhile(lambda s: s.owner == owner, wanted))), "card")
            return f"{'board' if owner is None else tracked.names[owner]}: {count}> "
        turn = tracked.hand.turn
        if turn is None:
            return "next, undo or quit> "
        if isinstance(turn, ShowTurn) and turn.seat != tracked.seat:
            return f"{tracked.names[turn.seat]}: the cards shown, or muck> "
        return f"{tracked.names[turn.seat]}: {choices_text(turn)}> "

    def read_line(self, line: str) -> bool:
        """Takes one line. False when the user quits."""
        words = split_words(line)
        if list(words) in (["q"], ["quit"], ["exit"]):
            return False
        if list(words) in (["?"], ["h"], ["help"]):
            self._tell(HELP)
        elif len(words) > _MOST_WORDS:
            self._complain(f"A line can hold at most {_MOST_WORDS} words.")
        elif words:
            try:
                while words:
                    self._session.take(words)
                    self._narrate()
            except (InputError, IllegalAction) as error:
                self._complain(f"{error}{' The rest of the line is skipped.' * bool(words)}")
            self._report()
        return True

    def _complain(self, message: str) -> None:
        self.mistakes += 1
        self._say(json.dumps({"error": message}) if self._as_json else message)

    def _tell(self, text: str) -> None:
        if not self._as_json:
            self._say(text)

    def _narrate(self) -> None:
        tracked = self._session.tracked
        hand, seats = tracked.hand, len(tracked.names)
        heading = (
            f"Hand {self._session.hand_number}: {hand.game.name}, "
            f"{stakes_text(hand.game, hand.stakes)}. You are in seat {tracked.seat + 1} "
            f"of {seats}; the button is with {tracked.names[-1]}."
        )
        if heading != self._heading:
            self._heading, self._told = heading, []
            self._tell(heading)
        if hand.events[: len(self._told)] != self._told:
            self._tell("  Taken back.")
            while hand.events[: len(self._told)] != self._told:
                self._told.pop()
        for event in hand.events[len(self._told) :]:
            unseen = isinstance(event, Dealt) and all(face is None for face in event.faces)
            if not unseen and (sentence := narrate(event, tracked.names)):
                self._tell(f"  {sentence}")
        self._told = list(hand.events)

    def _report(self) -> None:
        self._narrate()
        advice = self._session.advice()
        if advice and self._as_json:
            options = [{"action": o.label, "value": round(o.value, 2)} for o in advice.options]
            answer = {"advice": advice.label, "reason": advice.reason, "options": options}
            self._say(json.dumps(answer))
        elif advice:
            self._say("\n".join(_advice_lines(self._session.tracked, advice)))


def _advice_lines(tracked: TrackedHand, advice: Advice) -> Iterator[str]:
    view = tracked.view
    mine = view.seats[tracked.seat]
    held = cards_text(card.face for card in mine.cards if card.face is not None)
    made = f" ({'; '.join(names)})" if (names := view.hand_names()) else ""
    yield f"You hold {held or 'cards unseen'}{made}. Pot {view.pot:,}, stack {mine.stack:,}."
    if advice.options and (odds := seat_odds(view)):
        facts = [f"Equity {odds.equity:.0%} against random hands"]
        facts += [counted(len(odds.outs), "out")] if odds.outs else []
        facts += [f"pot odds {odds.pot_odds:.0%}"] if odds.pot_odds else []
        yield ", ".join(facts) + "."
    yield f"Advice: {advice.label}. {advice.reason}"
    for option in advice.options:
        mark = "*" if option.action == advice.action else " "
        yield f"  {mark} {option.label:<24} EV {option.value:+,.1f}"
