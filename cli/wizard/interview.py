"""Runs the wizard: questions for a first draft, and then changes until the game is saved."""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import click

from cli.questions import GoBack, ask, pick
from cli.wizard.betting import ask_betting
from cli.wizard.cards import ask_deck, ask_upcard_rule, ask_wilds, ask_winner
from cli.wizard.dealing import ask_deal, ask_step_change
from cli.wizard.draft import BLANK, Draft, deals_upcards
from games.format.library import bundled_game, bundled_name, bundled_names
from games.format.loader import MAX_DESCRIPTION, MAX_NAME, GameError
from games.rules.model import Game
from games.text.explain import explain

Topic = Callable[[Draft], None]

_STARTS = (
    (True, "From scratch", "a few questions make a whole game"),
    (False, "From a bundled game", "change what your table plays differently"),
)


def ask_name(draft: Draft) -> None:
    def within(most: int) -> Callable[[str], str | None]:
        advice = f"Use up to {most} ordinary characters."
        return lambda text: None if len(text) <= most and text.isprintable() else advice

    name = ask("What is the game called?", within(MAX_NAME), draft.root.get("name", ""))
    draft.root.set("name", name)
    question = "Describe it in a sentence, or just press Enter:"
    draft.set("Description", ask(question, within(MAX_DESCRIPTION), draft.text("Description")))


_FIRST_QUESTIONS = (ask_deal, ask_betting, ask_wilds, ask_winner, ask_name)
_TOPICS: tuple[tuple[Topic | str, str, str], ...] = (
    (ask_step_change, "Change the deal", "add, remove or move a step"),
    (ask_betting, "Change the betting", "limit, blinds, antes, rising stakes"),
    (ask_wilds, "Change what is wild", ""),
    (ask_winner, "Change who wins", "high, low, split pots"),
    (ask_deck, "Change the deck", "and how many may play"),
    (ask_upcard_rule, "Add a face-up rule", "as in baseball"),
    (ask_name, "Change the name", ""),
)


def write_game(model: str | None, save: Callable[[Game], bool]) -> Game | None:
    """The saved game, or None if the user gave up. `model` names a bundled game to copy."""
    while True:
        try:
            blank = model is None and pick("Where would you like to start?", _STARTS)
        except GoBack:
            return None
        with suppress(GoBack):
            if blank:
                return _review(_in_turn(BLANK, _FIRST_QUESTIONS), save)
            return _review(_in_turn(_copy_of(model or _ask_model()), [ask_name]), save)
        model = None


def _ask_model() -> str:
    def problem(text: str) -> str | None:
        return None if bundled_name(text) else "Type one of the names above."

    _print([", ".join(bundled_names())], indent=" ")
    typed = ask("Which one? (Tab completes)", problem, "holdem", bundled_names())
    return bundled_name(typed) or typed


def _copy_of(name: str) -> bytes:
    draft = Draft(bundled_game(name).source)
    draft.root.set("name", f"House {name.replace('-', ' ')}")
    draft.set("Description", None)  # it would no longer fit once the game is changed
    return draft.source()


def _in_turn(source: bytes, topics: Sequence[Topic]) -> bytes:
    """Asks about each topic in order. Escape goes back to the previous one."""
    drafts = [source]
    while len(drafts) <= len(topics):
        try:
            drafts.append(_changed(drafts[-1], topics[len(drafts) - 1]))
        except GoBack:
            drafts.pop()
            if not drafts:
                raise
    return drafts[-1]


def _changed(source: bytes, topic: Topic) -> bytes:
    draft = Draft(source)
    topic(draft)
    return draft.source()


def _review(source: bytes, save: Callable[[Game], bool]) -> Game | None:
    drafts = [source]
    while True:
        draft = Draft(drafts[-1])
        game = _show(draft)
        undo = [("undo", "Undo the last change", "")] if drafts[1:] else []
        has_upcards = any(map(deals_upcards, draft.steps))
        topics = [topic for topic in _TOPICS if has_upcards or topic[0] is not ask_upcard_rule]
        options = [("save", "Save it", ""), *topics, *undo] if game else [*undo, *topics]
        with suppress(GoBack):
            answer = pick("What now?", [*options, ("quit", "Quit without saving", "")])
            if answer == "quit":
                return None
            if answer == "undo":
                drafts.pop()
            elif callable(answer):
                drafts.append(_changed(drafts[-1], answer))
            elif game and save(game):
                return game


def _show(draft: Draft) -> Game | None:
    click.echo()
    game = None
    try:
        game = draft.game()
    except GameError as error:
        click.secho(" This game cannot be played yet:", bold=True, fg="red")
        _print(problem.cause for problem in error.problems)
    else:
        _print(explain(game))
    click.echo()
    return game


def _print(paragraphs: Iterable[str], indent: str = "    ") -> None:
    width = min(shutil.get_terminal_size().columns, 100) - 1
    wrapper = textwrap.TextWrapper(width, " ", indent, break_on_hyphens=False)
    for paragraph in paragraphs:
        click.echo(wrapper.fill(paragraph))
