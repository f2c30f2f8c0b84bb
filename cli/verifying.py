"""What `verify` prints."""

import json
import sys
import time
from pathlib import Path

import click

from cli.console.printer import print_line
from cli.errors import CheckFailed
from games.text.wording import counted, listed
from mentalpoker.storage.home import Home
from mentalpoker.table.hand import TableHand
from mentalpoker.table.hand_record import HandRecord, Outcome
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.names import skeleton
from mentalpoker.table.rules import game_of, short_id
from mentalpoker.table.table import Table
from mentalpoker.text.earlier_nights import doubt_text
from mentalpoker.text.events import verdict_text
from mentalpoker.text.histories import hand_text
from mentalpoker.text.ledger import ledger_lines
from mentalpoker.text.notices import notice, shown_cards
from mentalpoker.text.rules import mix_name
from mentalpoker.text.terminal import columns
from mentalpoker.transcript.cross_check import (
    Comparison,
    compare_with_own_copy,
    doubts,
    known_keys,
    name_conflicts,
)
from mentalpoker.transcript.verifier import Finding, Verification
from netmesh.identity import fingerprint

_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 30
_OWN_COPY = {
    None: ["You hold no copy of it to compare: ask a player for the keys and the head."],
    Comparison.AGREES: ["It agrees with your own copy of this table."],
    Comparison.ENDS_EARLIER: ["It agrees with your own copy of this table, but yours goes on."],
    Comparison.GOES_FURTHER: ["It agrees with your own copy of this table, as far as yours goes."],
    Comparison.DIFFERS: [],
}


class Report:
    def __init__(self, home: Home, *, as_json: bool, brief: bool, folded: bool) -> None:
        self._home = home
        self._as_json, self._brief, self._folded = as_json, brief, folded
        self._size = 1
        self._drawn_at = time.monotonic()
        self._bar_is_up = False
        self._outstanding = 0

    def run(self, path: Path) -> None:
        self._size = max(1, path.stat().st_size)
        verification = Verification(path, self._show_progress)
        try:
            for finding in verification.findings():
                self._print(finding)
        finally:
            self._clear_bar()
        if verification.table:
            self._conclude(verification, verification.table)

    def _print(self, finding: Finding) -> None:
        if not isinstance(finding, HandRecord):
            told = notice(finding)
            self._emit([told.text], {"event": told.kind, **told.data})
            return
        self._outstanding += finding.verdict.outcome is Outcome.KEYS_OUTSTANDING
        if self._brief:
            return
        deal = finding.deal
        if self._as_json:
            stacks = dict(zip(deal.names, finding.replay().stacks, strict=True))
            fields = {"event": "hand", "hand": deal.number, "game": game_of(deal.game).name}
            verdict = verdict_text(finding.verdict) or "unfinished"
            fields |= {"stacks": stacks, "verdict": verdict, "outcome": finding.verdict.outcome}
            self._emit([], fields | shown_cards(deal.names, finding.view(None)))
        else:
            self._emit([*hand_text(finding, self._folded), ""], {})

    def _conclude(self, verification: Verification, table: Table) -> None:
        state, hand, counts = table.state, verification.only_hand, verification.counts
        seats = [seat for seat in state.lasting.seats if not hand or seat.id in hand.deal.seats]
        known = known_keys(self._home.tables())
        ours = compare_with_own_copy(self._home, verification.path, table)
        if hand and ours is Comparison.ENDS_EARLIER:
            ours = Comparison.AGREES
        nights = doubts(self._home, state.table_id, state.rules)
        conflicts = [
            *["Its history differs from your own copy of this table."]
            * (ours is Comparison.DIFFERS),
            *name_conflicts(known, seats),
            *(doubt_text(doubt) for doubt in nights if doubt.is_conflict),
        ]
        warnings = [doubt_text(doubt) for doubt in nights if not doubt.is_conflict]
        founded = time.strftime("%Y-%m-%d %H:%M", time.localtime(state.rules.founded_at))
        scope = f"Hand {hand.deal.number} of table" if hand else "Table"
        lines = [
            f"{scope} {short_id(state.table_id)}: {mix_name(state.lasting.mix)}, founded {founded}",
            *columns([self._player_row(table, seat, known, hand) for seat in seats]),
            "",
            *([] if hand else [*ledger_lines(state, known=verification.known), ""]),
            *self._what_was_checked(verification, table),
            f"Head: entry {table.chain.index}, {table.chain.head.hex()}",
            *_OWN_COPY[ours],
            *(f"Warning: {warning}" for warning in warnings),
        ]
        fields: dict[str, object] = {
            "event": "conflict" if conflicts else "verified",
            "table": short_id(state.table_id),
            "head": table.chain.head.hex(),
            "players": {seat.name: fingerprint(seat.key) for seat in seats},
            "checked": dict(counts),
            "conflicts": conflicts,
            "warnings": warnings,
            "closed": state.lasting.closed,
        }
        verdict = "The transcript is valid."
        if not hand and not state.lasting.closed:
            verdict = (
                "The transcript is valid as far as it goes, but the table has not closed: "
                "more may have been played."
            )
        self._emit(lines + [verdict] * (not conflicts), fields)
        if conflicts:
            raise CheckFailed(f"It is well formed, but not what you played. {' '.join(conflicts)}")

    def _player_row(
        self, table: Table, seat: Seat, known: dict[str, set[bytes]], hand: TableHand | None
    ) -> list[str]:
        if hand and seat.id not in hand.signers:
            note = "signed nothing in this hand, so their part in it is the others' word"
        elif seat.owner is not None:
            note = f"{table.state.seat(seat.owner).name}'s bot"
        elif seat.key in known.get(skeleton(seat.name), ()):
            note = "the key that you know by this name"
        else:
            note = "not a key that you know by this name"
        return ["", seat.name, fingerprint(seat.key), note]

    def _what_was_checked(self, verification: Verification, table: Table) -> list[str]:
        counts, hand = verification.counts, verification.only_hand
        checks = [
            f"the signatures on {counts['entries']} entries and {counts['messages']} messages, "
            "their hash chain and the final certificate",
            f"{counted(counts['shuffles'], 'shuffle proof')}, "
            f"{counted(counts['locks'], 'lock proof')} and {counted(counts['keys'], 'opened key')}",
            f"every action and payout of {counted(counts['hands'], 'hand')}, "
            "and that the ledger sums to zero",
        ]
        if table.state.rules.sealed:
            checks.append("no deck was unlocked, since the table is sealed: the proofs stand alone")
        else:
            late = f" ({self._outstanding} more lack someone's keys)" if self._outstanding else ""
            checks.append(f"the whole deck of {counted(counts['decks_unlocked'], 'hand')}{late}")
        if hand:
            signers = listed([hand.name(seat) for seat in sorted(hand.signers)])
            checks.append(f"that {signers} signed the stacks which the hand began with")
        return ["Checked:", *(f"  - {check}" for check in checks)]

    def _emit(self, lines: list[str], fields: dict[str, object]) -> None:
        self._clear_bar()
        print_line(json.dumps(fields) if self._as_json else "\n".join(lines))

    def _show_progress(self, offset: int) -> None:
        if time.monotonic() - self._drawn_at > _REDRAW_SECONDS and sys.stderr.isatty():
            self._drawn_at, self._bar_is_up = time.monotonic(), True
            done = offset / self._size
            bar = ("#" * round(done * _BAR_WIDTH)).ljust(_BAR_WIDTH, "-")
            click.echo(f"\rVerifying [{bar}] {done:4.0%}", err=True, nl=False)

    def _clear_bar(self) -> None:
        if self._bar_is_up:
            self._bar_is_up = False
            click.echo("\r" + " " * (_BAR_WIDTH + 18) + "\r", err=True, nl=False)
