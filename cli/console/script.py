"""Piped lines run ahead of the table, so each one waits for the moment that it answers."""

from cli.console import facts
from cli.console.input import parser
from cli.console.model import ConsoleModel
from mentalpoker.client.commands import Sit
from mentalpoker.client.view import Phase, SeatStatus, TableView

_NEVER_DEALT = (SeatStatus.BROKE, SeatStatus.ELIMINATED, SeatStatus.REMOVED, SeatStatus.EJECTED)


class Script:
    def __init__(self, model: ConsoleModel) -> None:
        self.model = model
        self._voted: set[int] = set()
        self._asked_to_sit = False
        self._asked_to_watch = False  # by the last line
        self._just_asked = False  # The last line was a request, which may not have taken effect.

    def offer(self, line: str | None) -> bool:
        """Carries out the line if its moment has come. None is the end of the input."""
        model, view = self.model, self.model.view
        if self._is_busy():
            return False
        command, _ = parser.split(line or "")
        name = command.names[0] if command else ""
        if line is None:
            if view.turn is None and (_deals_unasked(view) or view.watching or view.asks_to_watch):
                return False
            model.quit()
        elif parser.is_move(line) or name == "hint":
            return self._offer_move(line)
        elif name in ("yes", "no"):
            return self._offer_vote(line)
        elif not _is_due(name, view):
            return False
        elif line:
            self._asked_to_sit |= view.may_sit and name.startswith("sit")
            self._asked_to_watch = view.may_sit and name == "stand up"
            self._just_asked = True
            model.enter(line)
        return True

    def _is_busy(self) -> bool:
        model, view = self.model, self.model.view
        refused = model.reply is not None and model.reply.kind == "refused"
        sitting_down = self._asked_to_sit and view.me is None and not refused
        sitting_down |= self._asked_to_watch and view.may_sit and not refused
        answering = model.page is not None or model.adviser.owes_hint
        return view.phase is Phase.CATCHING_UP or sitting_down or answering

    def _offer_vote(self, line: str) -> bool:
        """The view goes on asking until the table's side has our answer."""
        poll = facts.open_poll(self.model.view)
        if poll is None or poll.id in self._voted:
            return False
        self._voted.add(poll.id)
        self._just_asked = True
        self.model.enter(line)
        return True

    def _offer_move(self, line: str) -> bool:
        model, view = self.model, self.model.view
        me = facts.my_seat(view)
        if view.turn is not None:
            self._just_asked = False
            model.enter(line)
            return True
        if view.may_sit and not self._asked_to_sit:
            self._asked_to_sit = True
            model.channel.send(Sit())
        elif facts.must_choose(view):
            model.enter("same")
        elif not self._just_asked and (
            view.new_terms or view.may_sit or (me and me.status in _NEVER_DEALT)
        ):
            model.tell("You are not being dealt in, so the input ends here.")
            model.quit()
            return True
        return False


def _is_due(name: str, view: TableView) -> bool:
    if name in ("leave", "quit"):  # What it costs depends on the move before it.
        return not facts.answer_under_way(view)
    if name == "start" and view.phase is Phase.LOBBY:
        return len(facts.seated(view)) > 1
    return view.choosing if name == "same" else bool(view.new_terms) or name != "ok"


def _deals_unasked(view: TableView) -> bool:
    """Whether a turn will come to this seat with nothing more typed."""
    me = facts.my_seat(view)
    if facts.is_practice(view) and view.phase is Phase.LOBBY:
        return True
    if view.leaves_after_hand and not view.stalled:
        return True
    if me is None or me.status is not SeatStatus.PLAYING:
        return False
    if facts.must_choose(view) or view.new_terms or view.stalled or view.paused_by:
        return False
    if view.phase is Phase.LOBBY:
        return bool(view.polls or (view.rules and view.rules.players))
    return facts.in_hand(view) or sum(seat.status is SeatStatus.PLAYING for seat in view.seats) > 1
