"""Piped input. Its lines all arrive at once, so each waits until the table is ready for it."""

from cli.console.input import parser
from cli.console.input.table import is_about
from cli.console.model import ConsoleModel
from mentalpoker.client.view import Order, Phase, SeatStatus, TableView, Topic

_NEVER_DEALT = (SeatStatus.BROKE, SeatStatus.ELIMINATED, SeatStatus.REMOVED, SeatStatus.EJECTED)
# These favour nobody, put no player out, and change no game or rule.
_ROUTINE = (
    Topic.START,
    Topic.ADMIT,
    Topic.ADMIT_BOT,
    Topic.WATCH,
    Topic.DISMISS,
    Topic.BOMB_POT,
    Topic.ADJOURN,
)


class Script:
    def __init__(self, model: ConsoleModel) -> None:
        self.model = model
        self._voted: set[int] = set()
        self._passed_over: set[int] = set()
        self._asked_to_sit = False
        self._asked_to_watch = False  # by the last line
        self._just_asked = False  # The last line was a request, which may not have taken effect.

    def offer(self, line: str | None, asked_first: int | None = None) -> bool:
        """Carries out the line if its moment has come. None is the end of the input.

        `asked_first` is the vote that had been printed when the line arrived, if one was open.
        """
        model, view = self.model, self.model.view
        asked = (self._asked_to_sit and view.me is None) or (self._asked_to_watch and view.may_sit)
        answering = model.page is not None or model.odds_panel.hint_for is not None
        answering |= model.awaits_club
        if view.phase is Phase.CATCHING_UP or (asked and not model.was_refused) or answering:
            return False
        command, rest = parser.split(line or "")
        name = command.names[0] if command else ""
        if line is None:
            if view.turn is None and (_turn_will_come(view) or view.watching or view.asks_to_watch):
                return False
            model.quit()
            return True
        may_be_a_game = line and not line.isdecimal() and _is_dealers_choice(view)  # not a bet
        if may_be_a_game and parser.names_a_game(view, model.home, line):
            if is_due := view.choosing or view.turn is not None:
                model.enter(f"game {line}" if view.choosing else line)
            return is_due
        if parser.is_move(line) or name == "hint":
            return self._offer_move(line)
        if name in ("yes", "no"):
            return self._offer_vote(name, rest, asked_first)
        if not _is_due(name, view):
            return False
        if line:
            self._asked_to_sit |= view.may_sit and name in ("sit", "sit as", "rebuy")
            self._asked_to_watch = view.may_sit and name == "stand up"
            self._just_asked = True
            model.enter(line)
        return True

    def _offer_vote(self, answer: str, about: str, asked_first: int | None) -> bool:
        """An answer goes only to the vote that it names, or that its writer can have meant."""
        model = self.model
        polls = [poll for poll in model.view.polls if poll.asks_me]
        if any(poll.id in self._voted for poll in polls):
            return False  # It goes on asking until our vote is recorded.
        if not about and asked_first is not None and asked_first not in self._voted:
            about = str(asked_first)
        if about.isdecimal() and not any(str(p.id) == about for p in polls):
            if any(str(p.id) == about and p.id not in self._voted for p in model.view.polls):
                return False  # No vote asks while another of ours is on its way.
            model.tell(f"Vote {about[:20]} is not waiting for your answer.", "refused")
            return True
        for poll in (poll for poll in polls if is_about(poll, about)):
            if about or answer == "no" or poll.topic in _ROUTINE:
                self._voted.add(poll.id)
                model.enter(f"{answer} {poll.id}")
                return True
            if poll.id not in self._passed_over:
                self._passed_over.add(poll.id)
                named = f"y {poll.topic} {poll.name}".strip()
                model.tell(f"A y written in advance does not answer this vote, but {named} would.")
        return False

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


def _is_dealers_choice(view: TableView) -> bool:
    return view.mix is not None and view.mix.order is Order.DEALERS_CHOICE


def _is_due(name: str, view: TableView) -> bool:
    if name in ("leave", "quit", "end"):  # What it costs depends on the move before it.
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
