"""Chooses which of the table's events this player hears, and adds those that are theirs alone."""

from collections.abc import Sequence

from games.cards import Card
from mentalpoker.player import events as own
from mentalpoker.player.private_cards import PrivateCards
from mentalpoker.player.settings import RunSettings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table import disputes, set_aside_pots
from mentalpoker.table import events as e
from mentalpoker.table.hand import TableHand

# Someone who comes or comes back in the middle of a hand is told these of it.
_RETOLD = e.HandStarted | e.Played | e.NewDeck | e.Forfeited | e.PotSetAside | e.TimedOut


class EventFilter:
    def __init__(
        self, here: Viewpoint, settings: RunSettings, cards: PrivateCards, store: TableStore
    ) -> None:
        self._here, self._settings, self._cards, self._store = here, settings, cards, store
        self._untaken: list[e.TableEvent] = []
        self._recap: list[e.TableEvent] = []
        self._closing: list[e.TableEvent] = []
        self._warnings: set[own.Warned] = set()
        self._sequencer = ""
        self._cards_told: tuple[TableHand, int, tuple[Card, ...]] | None = None  # at which step

    def take(self) -> list[e.TableEvent]:
        events, self._untaken = self._untaken, []
        return events

    def tell(self, event: e.TableEvent) -> None:
        if isinstance(event, e.PotRunOut | own.ClaimKept):
            self._tell_run_out(event.hand)
        self._untaken.append(event)

    def warn_once(self, warning: own.Warned) -> None:
        if warning not in self._warnings:
            self._warnings.add(warning)
            self.tell(warning)

    def pass_on(self, events: Sequence[e.TableEvent]) -> None:
        """Takes the events of an entry that is new to us. Refusals are for their author alone."""
        recap, self._recap = self._recap, []
        if self._settings.result_seconds:  # a person, and not a script that would count it twice
            self._untaken += recap
        for event in events:
            if isinstance(event, e.HandSettled):
                self._tell_cards()
            if isinstance(event, e.Closed):
                self._closing.append(event)  # told after the last hand's check
            elif not isinstance(event, e.MessageRefused):
                self.tell(event)
        if (play := self._here.state.running) and play.actor is not None:
            self._tell_cards()

    def pass_over(self, events: Sequence[e.TableEvent]) -> None:
        """Takes the events of an old entry."""
        for event in events:
            if isinstance(event, e.HandStarted | e.HandSettled):
                self._recap = []
            if isinstance(event, _RETOLD):
                self._recap.append(event)

    def tell_sequencer(self) -> None:
        state = self._here.state
        seat = state.person(self._here.status.sequencer or b"")
        # Every arrival brings an election, so before the first hand only the first is told.
        matters = (state.lasting.started or not self._sequencer) and not state.rules.practice
        if seat and seat.name != self._sequencer and matters:
            self._sequencer = seat.name
            self.tell(own.SequencerChanged(self._sequencer))

    def tell_earlier_votes(self) -> None:
        """To a newcomer, since the host may have been the whole majority."""
        for vote in self._here.state.lasting.passed if not self._here.seats else ():
            self.tell(own.VotedEarlier(vote))

    def tell_closing(self) -> None:
        self._untaken += self._closing
        self._closing = []

    def _tell_cards(self) -> None:
        person = self._here.person
        seat = self._cards.by_seat.get(person.id) if person else None
        if seat is None:
            return
        play, last = seat.play, self._cards_told
        _, step, told = last if last and last[0] is play else (play, -1, ())
        if step != play.steps:
            cards = seat.held()
            self._cards_told = play, play.steps, cards
            if cards and cards != told:
                self.tell(own.OwnCards(play.deal.number, cards))

    def _tell_run_out(self, hand: int) -> None:
        """The table tells only who won a hand that was set aside, and not with which cards."""
        state, record = self._here.table.state, self._store.record(hand)
        for pot in disputes.claimed_pots(state, self._store.claims()):
            if record and pot.deal.number == hand and pot.shares:
                record = record.finished_by(set_aside_pots.run_out(state.checker.group, pot))
        if record and (view := record.view(None)).over:
            self.tell(own.CardsRunOut(hand, record.deal.names, view))
