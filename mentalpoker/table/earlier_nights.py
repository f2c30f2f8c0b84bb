"""Earlier nights in a table's rules. The host writes them, so only their signatures are proof."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from mentalpoker.table.messages import SignLine
from mentalpoker.table.names import name_refusal
from mentalpoker.table.rules import MAX_PEOPLE, Night, Result
from netmesh.chain.chain import ChainError, check_message
from netmesh.wire import decode


@lru_cache(maxsize=1000)
def signers(night: Night) -> frozenset[bytes]:
    """Raises ValueError for a signature that is false, or that gives another result."""
    nets, keys = {result.key: result.net for result in night.results}, set()
    for signed in night.signatures:
        try:
            said = check_message(night.table_id, signed)
        except ChainError:
            raise ValueError("an earlier night has a false signature") from None
        line = decode(said.body, SignLine)
        if line.net != nets.get(said.author):
            raise ValueError("an earlier night states a result that its player did not sign")
        if line.set_aside > sum(dispute.held for dispute in night.disputes):
            raise ValueError("an earlier night leaves out a pot that was set aside")
        keys.add(said.author)
    return frozenset(keys)


def unsigned(night: Night) -> list[Result]:
    return [result for result in night.results if result.key not in signers(night)]


def check_nights(nights: Sequence[Night]) -> None:
    """Raises ValueError."""
    people = {(result.key, result.name) for night in nights for result in night.results}
    if len(people) > MAX_PEOPLE:
        raise ValueError(f"its earlier nights name over {MAX_PEOPLE} people")
    if any(map(name_refusal, {name for night in nights for name in _names(night)})):
        raise ValueError("an earlier night has a bad name")
    if len({night.table_id for night in nights}) < len(nights):
        raise ValueError("an earlier night is counted twice")
    if not all(map(_adds_up, nights)):
        raise ValueError("an earlier night's ledger does not add up")


def _adds_up(night: Night) -> bool:
    nets = {result.key: result.net for result in night.results}
    signed, disputes = signers(night), night.disputes
    return (
        len(nets) == len(night.results)
        and sum(nets.values()) + sum(dispute.held for dispute in disputes) == 0
        and all(sum(r.net for r in each.counted) in (0, each.held) for each in disputes)
        # A dispute is the host's word, so it must take nothing from a line that is signed.
        and all(
            r.key in nets and (r.net >= 0 or r.key not in signed)
            for each in disputes
            for r in each.counted
        )
    )


def _names(night: Night) -> Iterator[str]:
    results = list(night.results)
    for dispute in night.disputes:
        yield from dispute.awaited
        results += dispute.counted
        for reading in dispute.readings:
            yield from reading.left
            results += reading.gains
    yield from (result.name for result in results)
