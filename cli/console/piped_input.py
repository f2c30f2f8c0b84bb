"""Piped input. Its lines all arrive at once, so each waits until the table is ready for it."""

from cli.console.input import parser
from cli.console.model import ConsoleModel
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
        asked = (self._asked_to_sit and view.me is None) or (self._asked_to_watch and view.may_sit)
        answering = model.page is not None or model.odds_panel.hint_for is not None
        if view.phase is Phase.CATCHING_UP or (asked and not model.was_refused) or answering:
            return False
        command, _ = parser.split(line or "")
        name = command.names[0] if command else ""
        if line is None:
            if view.turn is None and (_turn_will_come(view) or view.watching or view.asks_to_watch):
                return False
            model.quit()
            return True
        if parser.is_move(line) or name == "hint":
            return self._offer_move(line)
        if name in ("yes", "no"):
            if view.open_poll is None or view.open_poll.id in self._voted:
                return False
            self._voted.add(view.open_poll.id)  # It goes on asking until our vote is recorded.
        if not _is_due(name, view):
            return False
        if line:
            self._asked_to_sit |= view.may_sit and name in ("sit", "sit as")
            self._asked_to_watch = view.may_sit and name == "stand up"
            self._just_asked = True
            model.enter(line)
        return True

    def _offer_move(self, line: str) -> bool:
        model, view = self.model, self.model.view
        me = view.my_seat
        if view.turn is not None:
            self._just_asked = False
            model.enter(line)
            return True
        if view.may_sit and not self._asked_to_sit:
            self._asked_to_sit = True
            model.channel.send(view.sit())
        elif view.must_choose:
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
        return not view.has_answered
    if name == "start" and view.phase is Phase.LOBBY:
        return len(view.seated) > 1
    return view.choosing if name == "same" else bool(view.new_terms) or name != "ok"


def _turn_will_come(view: TableView) -> bool:
    """Whether a turn will come to this seat with nothing more typed."""
    me = view.my_seat
    if view.is_practice and view.phase is Phase.LOBBY:
        return True
    if view.leaves_after_hand and not view.stalled:
        return True
    if me is None or me.status is not SeatStatus.PLAYING:
        return False
    if view.must_choose or view.new_terms or view.stalled or view.paused_by:
        return False
    if view.phase is Phase.LOBBY:
        return bool(view.polls or (view.rules and view.rules.players))
    return view.in_hand or sum(seat.status is SeatStatus.PLAYING for seat in view.seats) > 1
