import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.errors import BadInput, CheckFailed
from cli.options import home_option, json_option

if TYPE_CHECKING:
    from mentalpoker.storage.home import StoredTable
    from mentalpoker.table.hand_record import HandRecord

# A hand's `--json` fields, with its lines of text or else what is wrong with it.
_Hand = tuple[dict[str, object], Callable[[], list[str]] | click.ClickException]


@click.command("replay")
@click.argument("sources", metavar="[FILE or TABLE]...", nargs=-1, type=click.Path(readable=False))
@click.option("--hand", type=int, metavar="N", help="Only the hand with this number.")
@click.option("--folded", is_flag=True, help="Also show a table's folded cards.")
@home_option
@json_option
def command(
    sources: tuple[str, ...], hand: int | None, folded: bool, home: Path, as_json: bool
) -> None:
    """Show the hands of tables, transcripts and PHH files.

    Every action is checked against the rules, and the stacks are worked out again. The default is
    your latest table, and a folder stands for its .phh and .phhs files. Exits with 1 for an illegal
    action, or 2 for an unreadable file.

    \b
    Example:
      mentalpoker replay friday.phhs --hand 12
    """
    from games.text.wording import printable

    status = 0
    for name, hands in _sources(sources, hand, folded, home):
        for fields, result in hands:
            if isinstance(result, click.ClickException):  # It does not stop the other hands.
                status, fields["error"] = max(status, result.exit_code), result.message
            if as_json and fields:
                click.echo(json.dumps({"file": name, **fields}))
            elif isinstance(result, click.ClickException):
                where = f"{name}, hand {fields['hand']}" if "hand" in fields else name
                BadInput(f"{printable(where, 300)}: {result.message}").show()
            elif not as_json:
                click.echo("\n".join([*result(), ""]))
    if status:
        raise click.exceptions.Exit(status)


def _sources(
    words: Sequence[str], only: int | None, folded: bool, home: Path
) -> list[tuple[str, Iterator[_Hand]]]:
    """Every word is understood before any hand is shown."""
    from cli.file_or_table import table_named

    found: list[tuple[str, Iterator[_Hand]]] = []
    for word in words or (None,):
        if stored := table_named(word, home):
            found.append((stored.id, _table_hands(stored, only, folded)))
        elif word:
            found += [
                (name, _hands(name, only, folded)) for name in _files_in(Path(word)) or [word]
            ]
    return found


def _files_in(folder: Path) -> list[str]:
    return [str(p) for p in sorted(folder.rglob("*")) if p.suffix.lower() in (".phh", ".phhs")]


def _hands(name: str, only: int | None, folded: bool) -> Iterator[_Hand]:
    from games.phh.notation import PhhError
    from mentalpoker.transcript.format import TranscriptError, is_transcript

    path = Path(name)
    try:
        if path.is_dir():
            yield {}, BadInput("The folder holds no .phh or .phhs file.")
        elif path.is_file() and is_transcript(path):  # A pipe can be read only once, as PHH.
            from mentalpoker.transcript.verifier import read_hands

            yield from _recorded_hands(name, read_hands(path), only, folded)
        else:
            yield from _phh_hands(path, only)
    except OSError as error:
        yield {}, BadInput(f"The file cannot be read: {error.strerror}.")
    except PhhError as error:
        yield {}, BadInput(str(error))
    except TranscriptError as error:
        yield {}, CheckFailed(str(error))


def _table_hands(stored: "StoredTable", only: int | None, folded: bool) -> Iterator[_Hand]:
    """From the stored records, since the proofs were checked in play and `verify` does so again."""
    from mentalpoker.storage.home import open_copy, reading
    from mentalpoker.text.histories import as_shown

    with reading(stored.path) as store:
        state = open_copy(store).sound().table.state
        records = [*store.records(), *([state.running.record()] if state.running else ())]
    shown = records if folded else (as_shown(record) for record in records)
    return _recorded_hands(stored.id, shown, only, folded)


def _recorded_hands(
    name: str, records: Iterable["HandRecord"], only: int | None, folded: bool
) -> Iterator[_Hand]:
    from mentalpoker.text.histories import hand_text

    numbers = []
    for record in records:
        numbers.append(record.deal.number)
        if only in (None, record.deal.number):
            hand = record.replay()
            fields = {"hand": record.deal.number, "players": record.deal.names}
            yield (
                fields | _outcome(hand.stacks, hand.pending is None),
                partial(hand_text, record, folded),
            )
    if only is not None and only not in numbers:
        yield {}, BadInput(f"There is no hand {only} among its {len(numbers)}.")
    elif not numbers:
        yield {}, lambda: [f"{name}: No hand was dealt at this table."]


def _phh_hands(path: Path, only: int | None) -> Iterator[_Hand]:
    from games.phh.notation import PhhError, RuleBroken
    from games.phh.reader import MAX_BYTES, read_history, split_hands
    from games.phh.replay import replay
    from games.phh.text import differs_from_record, replay_lines

    with path.open("rb") as file:
        hands = split_hands(file.read(MAX_BYTES + 1))
    numbered = list(enumerate(hands, 1))
    if only is not None:
        labelled = [(n, hand) for n, hand in numbered if hand.get("hand") == only]
        numbered = labelled or [(n, hand) for n, hand in numbered if n == only]
        if not numbered:
            yield {}, BadInput(f"There is no hand {only} among its {len(hands)}.")
    for position, hand in numbered:
        fields: dict[str, object] = {}
        if len(hands) > 1:
            fields["hand"] = label if isinstance(label := hand.get("hand"), int | str) else position
        try:
            replayed = replay(read_history(hand))
        except PhhError as error:
            yield fields, (CheckFailed if isinstance(error, RuleBroken) else BadInput)(str(error))
            continue
        fields |= _outcome(replayed.stacks, not replayed.awaited)
        if differs_from_record(replayed):
            fields["recorded_stacks"] = _numbers(replayed.history.finishing_stacks or ())
        yield fields, partial(replay_lines, replayed)


def _outcome(stacks: Iterable[int | Decimal], finished: bool) -> dict[str, object]:
    return {"finishing_stacks": _numbers(stacks)} | ({} if finished else {"finished": False})


def _numbers(amounts: Iterable[int | Decimal]) -> list[float | None]:
    """For JSON, in which an unknown stack is null."""
    return [n if isinstance(n, int) else float(n) if n.is_finite() else None for n in amounts]
