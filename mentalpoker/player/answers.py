"""Sees that a request which cannot succeed is answered, where the table itself would be silent."""

from dataclasses import dataclass, field

from mentalpoker.player import waiting
from mentalpoker.player.autopilot import HARMLESS
from mentalpoker.player.clocks import Clocks
from mentalpoker.player.event_filter import EventFilter
from mentalpoker.player.events import RequestWaits, VoteWaits
from mentalpoker.player.outbox import TableOutbox
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.table import messages as m
from mentalpoker.table import next_hand, votes
from mentalpoker.table.errors import Refusal, Refused
from mentalpoker.table.events import MessageRefused
from mentalpoker.table.lasting_state import Poll, Seat, Standing
from mentalpoker.table.rules import fewest_players
from mentalpoker.table.state import TableState


@dataclass
class Answers:
    here: Viewpoint
    outbox: TableOutbox
    clocks: Clocks
    events: EventFilter
    _is_unanswered = False  # the person has asked for something since we last said that it waits
    _stuck_polls: set[int] = field(default_factory=set)

    def check_table(self) -> None:
        """Before anything is sent for the person. Raises Refused."""
        if self.here.status.halted:
            raise Refused("halted")
        if self.here.state.lasting.closed:
            raise Refused("closed")

    def check_request(self, request: m.Request) -> None:
        state = self.here.state
        lasting, seat = state.lasting, state.own_seat(self.here.key)
        match request:
            case m.Vote(number) if lasting.poll(number) is None:
                if 1 <= number <= lasting.polls_opened:
                    raise Refused("vote-over")
                raise Refused("no-such-vote")
            case m.Propose(motion) if not state.version.codec.knows(type(motion)):
                raise Refused("fixed-rules")
            case m.Propose(m.Start()) if lasting.started:
                raise Refused("already-started")
            case m.Propose(m.BombPot()) if lasting.bomb_pot:
                raise Refused("no-change/bomb-pot")
            case m.SitIn(place) if place in (None, seat.place):
                self._check_can_play(seat)

    def check_deal(self) -> None:
        """Raises Refused if the next hand waits for more than our own look at the last."""
        state, lasting = self.here.state, self.here.state.lasting
        self.check_table()
        if not self.here.status.can_commit and (missing := self._missing()):
            raise Refused("no-deal/no-majority", ", ".join(missing))
        if state.running:
            raise Refused("no-deal/in-hand")
        if lasting.paused_by is not None:
            raise Refused("no-deal/paused", state.seat(lasting.paused_by).name)
        if not lasting.started:
            raise Refused("no-deal/not-started")
        if not next_hand.roster(state):
            raise Refused("no-deal/too-few", fewest_players(lasting.mix))
        if dealer := next_hand.chooser(state):
            raise Refused("no-deal/no-game", dealer.name)

    def note_asked(self) -> None:
        self._is_unanswered = True

    def note_applied(self, message: m.Message, verdict: str) -> None:
        if isinstance(message, m.ShowAfterHand) and verdict == "wrong-tag":
            self.events.tell(MessageRefused(self.here.key, Refusal("nothing-to-show/too-late")))

    def step(self) -> None:
        here, state = self.here, self.here.state
        self._is_unanswered &= self.outbox.has(m.Request | m.AskToJoin | m.Act)
        if self._is_unanswered and not here.status.can_commit and (missing := self._missing()):
            self._is_unanswered = False
            self.events.tell(RequestWaits(missing))
        polls = state.lasting.polls if here.seat and here.status.caught_up else []
        if here.briefed and here.briefed.is_voting:  # we are told the roster, but not the votes
            polls = [Poll(0, m.AdmitWatcher(here.key, ""), here.key, 0)]
        for poll in polls:
            if poll.id not in self._stuck_polls and (stuck := _stuck(state, poll)):
                self._stuck_polls.add(poll.id)
                self.events.tell(stuck)

    def _missing(self) -> tuple[str, ...]:
        return self.here.state.names(waiting.missing_seats(self.here, self.clocks))

    def _check_can_play(self, seat: Seat) -> None:
        state = self.here.state
        if not (seat.stack or seat.wants_chips or self.outbox.has(m.BuyChips)):
            if state.rules.tournament:
                raise Refused("no-chips/knocked-out")
            if state.rules.rebuys or seat.may_buy:
                raise Refused("no-chips")
            raise Refused("no-chips/no-rebuys")
        is_left_out = not state.is_dealt_in(seat) and seat not in next_hand.roster(state)
        is_benched = is_left_out and seat.benched_until > state.lasting.hands + 1
        if seat.standing is Standing.PLAYING and is_benched and not self.outbox.has(m.SitOut):
            raise Refused("benched", seat.benched_until)


def _stuck(state: TableState, poll: Poll) -> VoteWaits | None:
    """If the vote cannot pass even with a yes from everyone who is there to give one."""
    voters, needed = votes.electorate(state, poll.motion)
    undecided = [state.seat(seat) for seat in sorted(voters.difference(poll.yes, poll.no))]
    bots_vote = state.rules.practice or isinstance(poll.motion, HARMLESS)
    away = [seat.name for seat in undecided if seat.away or seat.is_gone]
    bots = [s.name for s in undecided if s.unattended and not bots_vote and s.name not in away]
    if len(voters.difference(poll.no)) - len(away) - len(bots) >= needed or not (away or bots):
        return None
    return VoteWaits(poll.id, needed, tuple(away), tuple(bots))
