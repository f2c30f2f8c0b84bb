"""Printing replayed hands. One bad hand or file does not stop the others."""

import json
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from pathlib import Path

import click

from cli.errors import BadInput, CheckFailed
from games.phh.notation import Number, PhhError, RuleBroken
from games.phh.reader import MAX_BYTES, Fields, read_history, split_hands
from games.phh.replay import replay
from games.phh.text import differs_from_record, replay_lines
from games.text.wording import printable
from mentalpoker.transcript.format import TranscriptError, is_transcript

_SUFFIXES = (".phh", ".phhs")


class Replaying:
    def __init__(self, only: int | None, folded: bool, as_json: bool) -> None:
        self._only, self._folded, self._as_json = only, folded, as_json
        self.status = 0

    def folder(self, name: str) -> None:
        paths = sorted(path for path in Path(name).rglob("*") if path.suffix.lower() in _SUFFIXES)
        if not paths:
            self._fail({"file": name}, "The folder holds no .phh or .phhs file.", BadInput)
        for path in paths:
            self.file(str(path))

    def file(self, name: str) -> None:
        path, place = Path(name), {"file": name}
        try:
            # A pipe can be read only once, so it is taken for PHH.
            if path.is_file() and is_transcript(path):
                self._transcript(name)
                return
            with path.open("rb") as file:
                hands = split_hands(file.read(MAX_BYTES + 1))
        except BrokenPipeError:
            raise
        except OSError as error:
            self._fail(place, f"The file cannot be read: {error.strerror}.", BadInput)
        except PhhError as error:
            self._fail(place, str(error), BadInput)
        except TranscriptError as error:
            self._fail(place, str(error), CheckFailed)
        else:
            self._phh(name, hands)

    def _transcript(self, name: str) -> None:
        # The table and its cryptography are slow to import, and PHH needs neither.
        from mentalpoker.text.histories import hand_text
        from mentalpoker.transcript.verifier import read_hands

        numbers = []
        for record in read_hands(Path(name)):
            numbers.append(record.deal.number)
            if self._only in (None, record.deal.number):
                hand = record.replay()
                facts = {"file": name, "hand": record.deal.number, "players": record.deal.names}
                facts |= _outcome(hand.stacks, hand.pending is None)
                self._show(facts, partial(hand_text, record, self._folded))
        if self._only is not None and self._only not in numbers:
            self._lacks_hand(name, len(numbers))
        elif not numbers and not self._as_json:
            click.echo(f"{name}: No hand was dealt at this table.")

    def _phh(self, name: str, hands: list[Fields]) -> None:
        numbered = list(enumerate(hands, 1))
        if self._only is not None:
            labelled = [(n, fields) for n, fields in numbered if fields.get("hand") == self._only]
            numbered = labelled or [(n, fields) for n, fields in numbered if n == self._only]
            if not numbered:
                self._lacks_hand(name, len(hands))
        for position, fields in numbered:
            facts: dict[str, object] = {"file": name}
            if len(hands) > 1:
                label = fields.get("hand")
                facts["hand"] = label if isinstance(label, int | str) else position
            try:
                replayed = replay(read_history(fields))
            except PhhError as error:
                kind = CheckFailed if isinstance(error, RuleBroken) else BadInput
                self._fail(facts, str(error), kind)
                continue
            facts |= _outcome(replayed.stacks, not replayed.awaited)
            if differs_from_record(replayed):
                facts["recorded_stacks"] = _numbers(replayed.history.finishing_stacks or ())
            self._show(facts, partial(replay_lines, replayed))

    def _lacks_hand(self, name: str, count: int) -> None:
        cause = f"There is no hand {self._only} among its {count}."
        self._fail({"file": name}, cause, BadInput)

    def _show(self, facts: dict[str, object], lines: Callable[[], list[str]]) -> None:
        click.echo(json.dumps(facts) if self._as_json else "\n".join([*lines(), ""]))

    def _fail(self, place: Fields, cause: str, kind: type[click.ClickException]) -> None:
        self.status = max(self.status, kind.exit_code)
        if self._as_json:
            click.echo(json.dumps({**place, "error": cause}))
        else:
            hand = f", hand {place['hand']}" if "hand" in place else ""
            where = printable(f"{place['file']}{hand}", 300)
            kind(f"{where}: {cause}").show()


def _outcome(stacks: Iterable[Number], finished: bool) -> dict[str, object]:
    return {"finishing_stacks": _numbers(stacks)} | ({} if finished else {"finished": False})


def _numbers(amounts: Iterable[Number]) -> list[float | None]:
    """For JSON, which has no word for an unknown stack but null."""
    return [
        (float(amount) if amount.is_finite() else None) if isinstance(amount, Decimal) else amount
        for amount in amounts
    ]
