"""One player's console without its terminal: what he has seen, typed and arranged."""

import time
from collections import deque
from dataclasses import replace
from pathlib import Path

from cli.console import facts
from cli.console.door import Door
from cli.console.input import leaving as going
from cli.console.input import parser
from cli.console.input.intents import (
    Advance,
    Effect,
    Intent,
    Local,
    Mistake,
    NotACommand,
    Page,
    PickGame,
    Switch,
)
from cli.console.odds_panel import Adviser
from cli.console.settings import load_settings, save_settings
from games.actions import Action, Call, Check, Fold, Muck, Show
from games.format.library import find_game, save_game
from games.format.loader import GameError
from games.turns import BetTurn, ShowTurn, is_legal
from mentalpoker.client.channel import Channel
from mentalpoker.client.commands import (
    AcceptTerms,
    ChangeGame,
    Choose,
    Command,
    DealNow,
    Decide,
    Leave,
    LeaveAfterHand,
    Propose,
    Recall,
    Sit,
    Vote,
)
from mentalpoker.client.game_choice import find_mix
from mentalpoker.client.view import Holdup, Phase, TableView, Wait
from mentalpoker.text.notices import Notice, notices
from mentalpoker.text.terminal import one_line

LOG_LINES = 3000
_FITS_THE_PROMPT = 74  # characters; a longer refusal goes in the log, where it can wrap


class ConsoleModel:
    def __init__(
        self, channel: Channel, home: Path, *, scripted: bool = False, door: Door | None = None
    ) -> None:
        """A script is asked no questions, and neither reads nor changes the stored settings."""
        self.channel, self.home, self.scripted = channel, home, scripted
        self.view = TableView(Phase.CATCHING_UP)
        self.log: deque[Notice] = deque(maxlen=LOG_LINES)
        self.page: Page | None = None
        self.advance: Advance | None = None
        self.asking: Intent | None = None
        self.reply: Notice | None = None  # the answer to the last line
        self.settings = load_settings(None if scripted else home)
        self.adviser = Adviser(lambda: channel.wake_console())
        self.to_copy = ""
        self.door = door or Door(channel)
        self.after_hand: LeaveAfterHand | None = None  # his latest wish of that kind
        self._unread: list[Notice] = []
        self._pause: Wait | None = None
        self._answered: bytes | None = None

    @property
    def leaving(self) -> bool:
        return self.door.leaving

    def refresh(self) -> list[Notice]:
        """Takes the table's newest view. Returns the notices since the last call."""
        view, events = self.channel.take()
        before = self.view.turn
        for notice in notices(events):
            self._note(notice)
            if notice.kind == "refused":
                self.reply, self._answered = notice, None
        # Until the table has our answer, the turn that it answers is no longer ours.
        self.view = replace(view, turn=None) if view.turn == self._answered else view
        if self.view.turn != before and self.reply and self.reply.kind != "refused":
            self.reply = None
        if view.paused_by and not view.stalled:
            self._pause = self._pause or Wait((view.paused_by,), Holdup.PAUSE, time.monotonic())
            self.view = replace(self.view, wait=self._pause)
        else:
            self._pause = None
        asked = self.asking and self.asking.effect
        if isinstance(asked, Decide) and asked.turn != self.view.turn:
            self.asking = None
        elif isinstance(asked, Leave):  # Its cost changes with every bet and every deal.
            self.asking = going.asking(self.view, asked.for_good)
        if view.leaving:
            self.door.leaving = True
        self._act_unasked()
        if hint := self.adviser.follow(self.view):
            self.tell(hint, "hint")
        unread, self._unread = self._unread, []
        return unread

    def meaning(self, line: str) -> Intent | None:
        """What Enter would do with this line. Raises Mistake."""
        if line.strip():
            return parser.interpret(self.view, line)
        if self.page is not None:
            return None
        if self.view.may_sit:
            return Intent("accept the rules and sit down", Sit())
        if facts.must_choose(self.view):
            return Intent("see the games", Page("games"))
        if self.view.phase is Phase.BETWEEN_HANDS and self.view.hand is not None:
            return Intent("deal the next hand now", DealNow())
        return None

    def enter(self, line: str, seen: TableView | None = None) -> str:
        """Carries out a line that was begun while `seen` was on the screen.

        Returns what the prompt should hold next.
        """
        self.reply = None
        if self.asking is not None and self._answer(line.strip().lower()):
            return ""
        try:
            intent = self.meaning(line)
            if intent is None:
                self.close_page()
            elif seen is not None and _changed(seen, self.view, intent):
                raise Mistake("The table changed while you typed, so nothing was done. Look again.")
            elif intent.question and not self.scripted:
                self.asking = intent
            else:
                self._do(intent.effect)
        except (Mistake, GameError) as error:
            if isinstance(error, NotACommand) and seen is not None:
                if parser.split(line)[0] is not None:
                    self._note(Notice("refused", one_line(str(error))))
                self.reply = Notice("note", "Not a command. Enter sends it as chat, Esc drops it.")
                return f"say {line.strip()}"
            self.tell(str(error), "refused")
        return ""

    def quit(self) -> None:
        """Or leave for good, if he meant to after this hand."""
        self._send(Leave(for_good=bool(self.after_hand and self.after_hand.for_good)))

    def interrupt(self) -> None:
        """Ctrl-C. Raises KeyboardInterrupt if he will wait no longer."""
        if not self.leaving:
            self._tell_cost(Leave(for_good=False))
        if warning := self.door.interrupt(self.view):
            self.tell(warning, "warning")

    def offers_after_hand(self) -> bool:
        asked = self.asking and self.asking.effect
        exit = self.view.exit
        return isinstance(asked, Leave) and exit.is_live and not (exit.all_in or exit.is_stuck)

    def close_page(self) -> None:
        if self.page is not None and self.page.name == "hand":
            self.channel.send(Recall(None))
        self.page = None

    def step_hand(self, by: int) -> None:
        if self.page is not None and self.page.name == "hand":
            number = min(max(1, self.page.hand + by), facts.last_finished(self.view))
            self._do(replace(self.page, hand=number))

    def _answer(self, word: str) -> bool:
        """Whether the word answered the question. Any other line withdraws it."""
        asked, self.asking = self.asking, None
        if asked is not None and word in ("y", "yes"):
            self._do(asked.effect)
        elif asked is not None and isinstance(asked.effect, Leave) and word in going.AFTER:
            self._do(LeaveAfterHand(asked.effect.for_good))
            return True
        return word in ("y", "yes", "n", "no", "")

    def _do(self, effect: Effect) -> None:
        match effect:
            case Advance():
                self.advance = effect
            case Page():
                self.page = effect
                if effect.name == "hand":
                    self.channel.send(Recall(effect.hand))
            case Switch(name, on):
                self._switch(name, not self.settings[name] if on is None else on)
            case PickGame(spec):
                self._send(self._game_request(spec))
            case Local(name):
                self._do_locally(name)
            case _:
                self._send(effect)

    def _switch(self, name: str, on: bool) -> None:
        self.settings[name] = on
        said = f"{name.capitalize()} is {'on' if on else 'off'}"
        try:
            if not self.scripted:
                save_settings(self.home, self.settings)
        except OSError as error:
            said += f", but that could not be saved: {error.strerror}"
        self.tell(f"{said}.")

    def _game_request(self, spec: str) -> Command:
        folder = self.home / "games"
        if self.view.choosing:
            return Choose(find_game(spec, folder).source)
        unit = self.view.mix.unit if self.view.mix else 0
        return Propose(ChangeGame(find_mix(spec, folder, unit)))

    def _do_locally(self, name: str) -> None:
        if name == "cancel":
            self.advance = None
        elif name == "hint":
            self.adviser.ask_hint(self.view)
            self.reply = Notice("note", "Thinking…")
        elif name == "copy" and self.view.invite:
            self.to_copy = self.view.invite
        elif name == "keep" and self.view.game:
            path = save_game(self.view.game, self.home / "games")
            self.tell(f"Kept as {path}. Play it with --game {path.stem}")
        else:
            raise Mistake(f"There is nothing to {name} yet.")

    def _send(self, command: Command) -> None:
        if isinstance(command, Decide):
            self._answered, self.advance = command.turn, None
            self.view = replace(self.view, turn=None)
        if isinstance(command, Decide | Choose | Propose | Sit):
            self.close_page()
        if isinstance(command, Choose):
            self.view = replace(self.view, choosing=False)
        if isinstance(command, LeaveAfterHand):
            self.after_hand = command
            self._note(Notice("leaving", f"You {going.verb(command.for_good)} after this hand."))
        if isinstance(command, Leave):
            self._tell_cost(command)
            self.door.leaving = True
        self.channel.send(command)

    def _tell_cost(self, request: Leave) -> None:
        """The table's side says what an all-in means."""
        exit = self.view.exit
        if going.now(self.view, request.for_good).question and not exit.all_in:
            fields = {"gives_up": exit.gives_up, "net": exit.net, "left_to_post": exit.left_to_post}
            self._note(Notice("leaving", going.cost(self.view, request.for_good), fields))

    def _act_unasked(self) -> None:
        view = self.view
        if self.advance and (self.advance.round != facts.round_of(view) or not facts.in_hand(view)):
            self.advance = None
        if self.advance and self._outbid(self.advance.action):
            self.tell(f"The bet changed, so I will not {self.advance.label} for you.")
            self.advance = None
        if view.turn is not None and (action := self._unasked_action()):
            self._answered, self.advance = view.turn, None
            self.view = replace(view, turn=None)
            self.channel.send(Decide(view.turn, action))
        elif view.turn is not None:
            self.advance = None

    def _outbid(self, action: Action) -> bool:
        amount = action.amount if isinstance(action, Call) else 0
        return not isinstance(action, Fold) and amount != facts.price(self.view)

    def _unasked_action(self) -> Action | None:
        turn, hand = facts.my_turn(self.view), self.view.hand
        if isinstance(turn, ShowTurn) and self.settings["auto-muck"]:
            return Muck() if hand and hand.view.beaten() else Show()
        if not isinstance(turn, BetTurn):
            return None
        if is_legal(turn, Check()) and (self.advance or self.settings["auto-check"]):
            return Check()
        action = self.advance.action if self.advance else None
        all_in = isinstance(action, Call) and action.amount >= turn.stack
        return action if action is not None and is_legal(turn, action) and not all_in else None

    def tell(self, text: str, kind: str = "note") -> None:
        self.reply = Notice(kind, one_line(text, 1000))
        if kind == "refused" and len(text) <= _FITS_THE_PROMPT:
            self._unread.append(self.reply)
        else:
            self._note(self.reply)

    def _note(self, notice: Notice) -> None:
        self.log.append(notice)
        self._unread.append(notice)


def _changed(seen: TableView, now: TableView, intent: Intent) -> bool:
    """Whether the line would now commit the player to something that he did not see."""
    if isinstance(intent.effect, Vote):
        poll = facts.open_poll(seen)
        return poll is None or poll.id != intent.effect.poll
    if isinstance(intent.effect, AcceptTerms):
        return seen.new_terms != now.new_terms
    if not isinstance(intent.effect, Decide | Advance):
        return False
    if seen.turn is not None:
        return seen.turn != now.turn
    return facts.round_of(seen) != facts.round_of(now) or facts.price(seen) != facts.price(now)
