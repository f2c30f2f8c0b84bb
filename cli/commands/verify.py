import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.errors import CheckFailed
from cli.options import home_option, json_option

if TYPE_CHECKING:
    from mentalpoker.table.table import Table
    from mentalpoker.transcript.verifier import Finding, Verification

_Report = tuple[list[str], dict[str, Any]]  # for people, and for `--json`


@click.command("verify")
@click.argument("source", metavar="[FILE or TABLE]", type=click.Path(), required=False)
@click.option("--brief", is_flag=True, help="Leave out the hands.")
@click.option("--folded", is_flag=True, help="Also show the folded cards of an open table.")
@home_option
@json_option
@click.pass_context
def command(
    context: click.Context, source: str | None, brief: bool, folded: bool, home: Path, as_json: bool
) -> None:
    """Check that a table's hands were dealt and paid fairly.

    It checks every signature, shuffle, lock and key in a transcript or a stored table, by default
    the latest. It replays every hand, and compares the players' keys and the history with your own
    tables.

    \b
    Example:
      mentalpoker verify friday.mpt
    """
    from tempfile import TemporaryDirectory

    from cli.file_or_table import table_named
    from mentalpoker.storage.home import reading
    from mentalpoker.table.hand_record import HandRecord, Outcome
    from mentalpoker.transcript.verifier import Verification
    from mentalpoker.transcript.writer import write_transcript

    def show(lines: list[str], fields: dict[str, object]) -> None:
        click.echo(json.dumps(fields) if as_json else "\n".join(lines))

    if stored := table_named(source, home):
        file = Path(context.with_resource(TemporaryDirectory(prefix="mentalpoker-")), stored.id)
        with reading(stored.path) as store, file.open("wb") as draft:
            write_transcript(store, draft)
    else:
        file = Path(str(source))
    size, hidden, lacking_keys = file.stat().st_size, not sys.stderr.isatty(), 0
    with click.progressbar(length=size, label="Verifying", hidden=hidden, file=sys.stderr) as bar:
        verification = Verification(file, lambda offset: bar.update(offset - bar.pos))
        for finding in verification.findings():
            if isinstance(finding, HandRecord):
                lacking_keys += finding.verdict.outcome is Outcome.KEYS_OUTSTANDING
                if brief:
                    continue
            if not hidden:
                click.echo("\r\x1b[K", err=True, nl=False)  # erases the bar
            show(*_finding_report(finding, folded, as_json))
        bar.update(size - bar.pos)
    if verification.table:
        lines, fields = _conclusion(verification, verification.table, home, lacking_keys)
        show(lines, fields)
        if conflicts := " ".join(fields["conflicts"]):
            raise CheckFailed(f"It is well formed, but your own tables disagree. {conflicts}")


def _finding_report(finding: "Finding", folded: bool, as_json: bool) -> _Report:
    from mentalpoker.table.hand_record import HandRecord
    from mentalpoker.table.rules import game_of
    from mentalpoker.text import events, histories, notices

    if not isinstance(finding, HandRecord):
        told = notices.notice(finding)
        return [told.text], {"event": told.kind, **told.data}
    if not as_json:
        return [*histories.hand_text(finding, folded), ""], {}
    return [], {
        "event": "hand",
        "hand": finding.deal.number,
        "game": game_of(finding.deal.game).name,
        "stacks": dict(zip(finding.deal.names, finding.replay().stacks, strict=True)),
        "verdict": events.verdict_text(finding.verdict) or "unfinished",
        "outcome": finding.verdict.outcome,
        **notices.shown_cards(finding.deal.names, finding.view(None)),
    }


def _conclusion(
    verification: "Verification", table: "Table", folder: Path, lacking_keys: int
) -> _Report:

    from mentalpoker.storage.home import Home
    from mentalpoker.table.names import skeleton
    from mentalpoker.table.rules import short_id
    from mentalpoker.text import earlier_nights, ledger, rules, terminal
    from mentalpoker.transcript import cross_check
    from netmesh.identity import fingerprint

    home, state, hand = Home(folder), table.state, verification.only_hand
    seats = [seat for seat in state.lasting.seats if not hand or seat.id in hand.deal.seats]
    known, rows = cross_check.known_keys(home.tables()), []
    for seat in seats:
        if hand and seat.id not in hand.signers:
            note = "signed nothing in this hand, so only the others vouch for their part"
        elif seat.owner is not None:
            note = f"{state.seat(seat.owner).name}'s bot"
        elif seat.key in known.get(skeleton(seat.name), ()):
            note = "same key as at your own tables"
        else:
            note = "your own tables have no such name with this key"
        rows.append(["", seat.name, fingerprint(seat.key), note])
    conflicts, warnings = list(cross_check.name_conflicts(known, seats)), list[str]()
    for doubt in cross_check.doubts(home, state.table_id, state.rules):
        (conflicts if doubt.is_conflict else warnings).append(earlier_nights.doubt_text(doubt))
    own_copy = ["It agrees with your own copy of this table"]
    match cross_check.compare_with_own_copy(home, verification.path, table):
        case None:
            own_copy = ["You have no copy: compare the fingerprints and last entry with a player's"]
        case cross_check.Comparison.DIFFERS:
            own_copy = []
            conflicts.insert(0, "Its history differs from your own copy of this table.")
        case cross_check.Comparison.GOES_FURTHER:
            own_copy.append("as far as yours goes")
        case cross_check.Comparison.ENDS_EARLIER if not hand:
            own_copy.append("but yours goes further")
    table_id = short_id(state.table_id)
    created = time.strftime("%Y-%m-%d %H:%M", time.localtime(state.rules.founded_at))
    scope = f"Hand {hand.deal.number} of table" if hand else "Table"
    lines = [
        f"{scope} {table_id}: {rules.mix_name(state.lasting.mix)}, created {created}",
        *terminal.columns(rows),
        "",
        *([] if hand else [*ledger.ledger_lines(state, known=verification.known), ""]),
        "Checked:",
        *(f"  - {check}" for check in _checks(verification, state.rules.sealed, lacking_keys)),
        f"Last entry: {table.chain.index}, {table.chain.head.hex()}",
        *([f"{', '.join(own_copy)}."] if own_copy else []),
        *(f"Warning: {warning}" for warning in warnings),
    ]
    if not conflicts:
        so_far = " as far as it goes, but the table has not closed: more may have been played"
        lines.append(f"The transcript is valid{'' if hand or state.lasting.closed else so_far}.")
    return lines, {
        "event": "conflict" if conflicts else "verified",
        "table": table_id,
        "head": table.chain.head.hex(),
        "players": {seat.name: fingerprint(seat.key) for seat in seats},
        "checked": verification.counts,
        "conflicts": conflicts,
        "warnings": warnings,
        "closed": state.lasting.closed,
    }


def _checks(verification: "Verification", sealed: bool, lacking_keys: int) -> list[str]:
    from games.text.wording import counted, listed

    counts = verification.counts
    late = f" ({lacking_keys} more lack someone's keys)" if lacking_keys else ""
    checks = [
        f"the signatures on {counts['entries']} entries and {counts['messages']} messages, "
        "their hash chain and the final certificate",
        f"{counted(counts['shuffles'], 'shuffle proof')}, "
        f"{counted(counts['locks'], 'lock proof')} and {counted(counts['keys'], 'opened key')}",
        f"every action and payout of {counted(counts['hands'], 'hand')}, "
        "and that the ledger sums to zero",
        "no whole deck, since a sealed table never unlocks one: the proofs are enough"
        if sealed and not (counts["decks_unlocked"] or lacking_keys)
        else f"the whole deck of {counted(counts['decks_unlocked'], 'hand')}{late}",
    ]
    if hand := verification.only_hand:
        signers = listed([hand.name(seat) for seat in sorted(hand.signers)])
        checks.append(f"that {signers} signed the stacks which the hand began with")
    return checks
