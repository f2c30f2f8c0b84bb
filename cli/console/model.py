"""The console's state, with no terminal: what the player has seen, typed and switched on."""

import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from cli.console.commentary import Commentary
from cli.console.input import intents, leaving, parser
from cli.console.input.intents import Intent, Local, Mistake, Page
from cli.console.input.table import is_about
from cli.console.odds_panel import OddsPanel
from games.format.library import find_game, save_game
from games.format.loader import GameError
from mentalpoker.client import commands
from mentalpoker.client.auto_actions import AdvanceAction, auto_action, round_of
from mentalpoker.client.channel import Channel
from mentalpoker.client.commands import (
    Choose,
    Decide,
    EndNight,
    Leave,
    LeaveAfterHand,
    Propose,
    Sit,
)
from mentalpoker.client.game_choice import find_mix
from mentalpoker.client.view import Holdup, Phase, TableView, Task, Wait
from mentalpoker.text.notices import Notice
from mentalpoker.text.terminal import one_line

LOG_LINES = 3000
_FITS_THE_PROMPT = 74  # characters; a longer refusal goes in the log, where it can wrap
# Every deal has these waits. Being ready includes everyone's look at the last result.
_USUAL_SECONDS: dict[object, int] = {Task.KEYS: 1, Task.DECK_PASS: 1, Task.READY: 7}
_ALL_IN_RISK = "Ctrl-C again stops the program at once, which can cost you the pot of your all-in."


class _SavedSettings(msgspec.Struct):
    version: int
    off: list[str]


class ConsoleModel:
    def __init__(self, channel: Channel, home: Path, scripted: bool = False) -> None:
        """A script is asked no questions, and neither reads nor changes the saved settings."""
        self.channel, self.home, self.scripted = channel, home, scripted
        self.view, self.clock, self.now = channel.view, time.monotonic, 0.0
        self.log: deque[Notice] = deque(maxlen=LOG_LINES)
        self.page: Page | None = None
        self.scroll, self.page_rows = 0, 10
        self.advance: AdvanceAction | None = None
        self.asking: Intent | None = None  # waits for a yes
        self.reply: Notice | None = None  # the answer to the last line
        self.settings = self._load_settings()
        self.odds_panel = OddsPanel(lambda: channel.wake_console())
        self.to_copy = ""
        self.draws_unicode = self.awaits_club = False
        self.after_hand: LeaveAfterHand | None = None
        self.leaving = self.ends_night = self._has_warned = False
        self.commentary = Commentary()
        self._unread: list[Notice] = []
        self._pause: Wait | None = None
        self._answered: bytes | None = None

    def refresh(self) -> list[Notice]:
        """Takes the table's newest view. Returns the notices since the last call."""
        view, events = self.channel.take()
        for notice in self.commentary.on(events, view):
            self._note(notice)
            self.awaits_club &= notice.kind != "club"
            if notice.kind == "refused":
                self.reply, self._answered = notice, None
        if view.turn is not None and view.turn == self._answered:  # The answer is on its way.
            view = replace(view, turn=None)
        if view.turn != self.view.turn and not self.was_refused:
            self.reply = None
        self.view, self.now = view, self.clock()
        pause = self._pause or Wait((view.paused_by,), Holdup.PAUSE, self.now)
        self._pause = pause if view.paused_by and not view.stalled else None
        match self.asking and self.asking.effect:
            case EndNight(after_hand=False) if view.my_seat:
                self.asking = leaving.end_night(view, "")
            case Decide(turn) if turn != view.turn:
                self.asking = None
            case Leave(for_good):  # Its cost changes with every bet and every deal.
                self.asking = leaving.asking(view, for_good)
        if view.leaving:
            self.leaving = True
        self._act_unasked()
        if hint := self.odds_panel.follow(self.view):
            self.tell(hint, "hint")
        unread, self._unread = self._unread, []
        return unread

    @property
    def wait(self) -> Wait | None:
        """The wait to show. Short and usual ones are left out, since they would only flicker."""
        view, wait = self.view, self._pause or self.view.wait
        if wait is None or view.phase is Phase.CLOSED or (view.may_sit and not view.stalled):
            return None
        if view.my_turn and wait.deadline is None and not (view.stalled or view.paused_by):
            return None  # A table with no clock should not seem to have one.
        usual = 0 if view.new_terms else _USUAL_SECONDS.get(wait.reason, 0)
        return wait if self.now - wait.since >= usual or view.stalled else None

    @property
    def was_refused(self) -> bool:
        return self.reply is not None and self.reply.kind == "refused"

    @property
    def offers_after_hand(self) -> bool:
        asked, exit = self.asking and self.asking.effect, self.view.exit
        return isinstance(asked, Leave) and exit.is_live and not (exit.all_in or exit.is_stuck)

    @property
    def offers_to_end(self) -> bool:
        return (
            isinstance(self.asking and self.asking.effect, Leave) and self.view.exit.may_end_night
        )

    def meaning(self, line: str) -> Intent | None:
        """What Enter would do with this line. Raises Mistake."""
        if line.strip():
            return parser.interpret(self.view, self.home, line)
        if self.page is not None:
            return None
        if self.view.may_sit:
            return self.meaning("sit")
        if self.view.must_choose:
            return self.meaning("games")
        is_showing_result = self.view.phase is Phase.BETWEEN_HANDS and self.view.hand
        return self.meaning("next") if is_showing_result else None

    def enter(self, line: str, seen: TableView | None = None) -> str:
        """Carries out a line that was begun while `seen` was on the screen.

        Returns what the prompt should hold next.
        """
        self.reply = None
        if self.asking is not None and self._answer(self.asking.effect, line.strip().lower()):
            return ""
        try:
            intent = self.meaning(line)
            if intent is None:
                self.turn_to(None)
            elif seen is not None and _has_changed(seen, self.view, intent.effect, line):
                raise Mistake("The table changed while you typed, so nothing was done. Look again.")
            elif intent.question and not self.scripted:
                self.asking = intent
            else:
                self._do(intent.effect)
        except (Mistake, GameError) as error:
            if isinstance(error, intents.NotACommand) and seen is not None:
                if parser.split(line)[0] or parser.names_a_game(self.view, self.home, line):
                    self._note(Notice("refused", one_line(str(error))))
                self.reply = Notice("note", "Not a command. Enter sends it as chat, Esc drops it.")
                return f"say {line.strip()}"
            self.tell(str(error), "refused")
        return ""

    def quit(self) -> None:
        """Leaves for good instead, if the player asked to do so after this hand."""
        self._send(Leave(for_good=bool(self.after_hand and self.after_hand.for_good)))

    def hang_up(self) -> None:
        """Quits without a word, from any thread. It does not change a `leave` into a `quit`."""
        self.leaving = True
        self.channel.send(Leave(for_good=False))
        self.channel.wake_console()

    def interrupt(self) -> None:
        """Ctrl-C quits. A second one raises KeyboardInterrupt, but an all-in is warned first."""
        must_warn = self.view.exit.all_in and not self._has_warned
        if self.leaving and not must_warn:
            raise KeyboardInterrupt
        self._tell_cost(for_good=False)
        self.hang_up()
        if must_warn:
            self._has_warned = True
            self.tell(_ALL_IN_RISK, "warning")

    def turn_to(self, page: Page | None) -> None:
        if page and page.recalls:
            self.channel.send(commands.Recall(page.recalls))
        elif self.page and self.page.recalls:
            self.channel.send(commands.Recall(None))
        self.page, self.scroll = page, self.scroll if page == self.page else 0

    def step_hand(self, by: int) -> None:
        if self.page and self.page.hand:
            number = min(max(1, self.page.hand + by), self.view.last_finished)
            self.turn_to(self.page._replace(hand=number))

    def tell(self, text: str, kind: str = "note") -> None:
        self.reply = Notice(kind, one_line(text, 1000))
        self._unread.append(self.reply)
        if not self.was_refused or len(text) > _FITS_THE_PROMPT:
            self.log.append(self.reply)

    def _note(self, notice: Notice) -> None:
        self.log.append(notice)
        self._unread.append(notice)

    def _answer(self, asked: intents.Effect, word: str) -> bool:
        """Whether the word answered the question. Any other line withdraws it."""
        ends_night, self.asking = self.offers_to_end and word == "end", None
        if word in ("y", "yes"):
            self._do(asked)
        elif ends_night:  # A hand that is still live is played out, and not thrown away.
            self._do(EndNight(after_hand=self.view.exit.is_live))
        elif isinstance(asked, Leave) and word in leaving.AFTER:
            self._do(LeaveAfterHand(asked.for_good))
        else:
            return word in ("n", "no", "")
        return True

    def _do(self, effect: intents.Effect) -> None:
        view, games = self.view, self.home / "games"
        match effect:
            case AdvanceAction():
                self.advance = effect
            case Page():
                self.turn_to(effect)
            case intents.Switch(name, on):
                self._switch(name, not self.settings[name] if on is None else on)
            case intents.PickGame(spec) if view.choosing:
                self._send(Choose(find_game(spec, games).source))
            case intents.PickGame(spec):
                mix = find_mix(spec, games, view.next_unit)
                self._send(Propose(commands.ChangeGame(mix)))
            case Local.CANCEL if self.advance:
                self.tell(f"I will not {self.advance.label} for you.")
                self.advance = None
            case Local.HINT:
                self.odds_panel.hint_for, self.reply = view.turn, Notice("note", "Thinking…")
            case Local.COPY if view.invite:
                self.to_copy = view.invite
            case Local.KEEP if view.game:
                path = save_game(view.game, games)
                self.tell(f"Kept as {path}. Play it with --game {path.stem}")
            case Local.COPY:
                raise Mistake("This table has no invite.")
            case Local.CANCEL:
                raise Mistake("You have chosen no action in advance.")
            case Local():
                raise Mistake(f"There is nothing to {effect.name.lower()} yet.")
            case _:
                self._send(effect)
        if isinstance(
            effect, Decide | Choose | Propose | Sit | commands.ClubCommand | intents.PickGame
        ):
            self.turn_to(None)

    def _send(self, command: commands.Command) -> None:
        if self.channel.finished and not isinstance(command, Leave):
            raise Mistake("The table is closed, and this program is no longer connected to it.")
        match command:
            case EndNight(after_hand):
                self.ends_night, self.leaving = True, not after_hand
                when = " after this hand" * after_hand
                self._note(Notice("leaving", f"You ask to end the night{when}."))
            case commands.ClubCommand():
                self.awaits_club = True
            case commands.Prefer(straddle, run_twice):
                wishes = ["straddle"] * straddle + ["run it twice"] * run_twice
                said = " and ".join(wishes) or "neither straddle nor run it twice"
                self.tell(f"From the next hand, you {said}.")
            case Decide(turn):
                self._answered, self.advance = turn, None
                self.view = replace(self.view, turn=None)
            case Choose():
                self.view = replace(self.view, choosing=False)
            case LeaveAfterHand(for_good):
                self.after_hand = command
                self._note(Notice("leaving", f"You {leaving.VERBS[for_good]} after this hand."))
            case Leave(for_good):
                self._tell_cost(for_good)
                self.leaving = True
        self.channel.send(command)

    def _tell_cost(self, for_good: bool) -> None:
        """Not for an all-in, which the table explains itself."""
        exit = self.view.exit
        if leaving.has_cost(self.view, for_good) and not exit.all_in:
            fields = {"gives_up": exit.gives_up, "net": exit.net, "left_to_post": exit.left_to_post}
            self._note(Notice("leaving", leaving.cost(self.view, for_good), fields))

    def _act_unasked(self) -> None:
        view, settings = self.view, self.settings
        if self.advance and self.advance.has_lapsed(view):
            self.advance = None
        if self.advance and self.advance.is_outbid(view):
            self.tell(f"The bet changed, so I will not {self.advance.label} for you.")
            self.advance = None
        if view.turn is not None:
            action = auto_action(view, self.advance, settings["auto-check"], settings["auto-muck"])
            self.advance = None
            if action and not self.channel.finished:
                self._send(Decide(view.turn, action))

    def _load_settings(self) -> dict[str, bool]:
        off = ["auto-check"]  # It always starts off, or it would play for someone who forgot it.
        with suppress(OSError, msgspec.DecodeError):  # A bad file is no reason not to play.
            data = b"" if self.scripted else (self.home / "console.json").read_bytes()
            saved = msgspec.json.decode(data, type=_SavedSettings)
            off += saved.off if saved.version == 1 else []
        return {name: name not in off for name in parser.SETTINGS}

    def _switch(self, name: str, on: bool) -> None:
        self.settings[name] = on
        said = f"{name.capitalize()} is {'on' if on else 'off'}"
        saved = _SavedSettings(1, [each for each in self.settings if not self.settings[each]])
        try:
            if not self.scripted:
                (self.home / "console.json").write_bytes(msgspec.json.encode(saved))
        except OSError as error:
            said += f", but that could not be saved: {error.strerror}"
        self.tell(f"{said}.")


def _has_changed(seen: TableView, now: TableView, effect: intents.Effect, line: str) -> bool:
    """Whether the line would now commit the player to something that they did not see."""
    match effect:
        case commands.Vote(poll):
            about = parser.split(line)[1]
            asked = (each.id for each in seen.polls if each.asks_me and is_about(each, about))
            return next(asked, None) != poll
        case intents.PickGame(_, is_bare):  # A number may have been begun as a bet.
            return seen.choosing != now.choosing or (is_bare and seen.turn not in (None, now.turn))
        case commands.Sit():
            return (seen.mix, seen.game, seen.rules) != (now.mix, now.game, now.rules)
        case commands.AcceptTerms():
            return seen.new_terms != now.new_terms
        case Decide() | AdvanceAction() if seen.turn is not None:
            return seen.turn != now.turn
        case Decide() | AdvanceAction():
            return round_of(seen) != round_of(now) or seen.price != now.price
    return False
