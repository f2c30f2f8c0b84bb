"""Two histories have certificates: convict who made them, and stop if the table is torn.

A rival proves a lie, and not that anyone believed it. The founder can always make up another past,
and a signer can keep back the certificate of an entry that was then dropped. So we stop only if
those who are still with us are no majority, which a minority of liars cannot bring about.
"""

from collections.abc import Sequence

from netmesh.chain.chain import Chain, ChainError
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import Batch, Entry
from netmesh.chain.evidence import find_lies_in
from netmesh.identity import fingerprint
from netmesh.replica.convictions import Halt
from netmesh.replica.frames import Excerpt
from netmesh.replica.state import ReplicaState


class Forks:
    def __init__(self, state: ReplicaState) -> None:
        self._state = state
        self._rival: tuple[Excerpt, set[bytes]] | None = None  # the latest, and whom it accuses

    def judge(self, fork: Chain, rival: Excerpt) -> None:
        """`fork` is the state that both histories share."""
        state, start = self._state, rival.entries[0].index
        ours = state.committed.excerpt(start)
        if ours is None:
            return
        certificates = [ours.certificate, rival.certificate, state.store.certificate_from(start)]
        lies = list(find_lies_in([*ours.entries, *rival.entries], filter(None, certificates)))
        state.convict(lies)
        if extend(fork, rival.entries) is not None:
            self._rival = rival, {lie.signed.key for lie in lies}
            self.halt_if_torn()

    def halt_if_torn(self) -> None:
        state, evidence = self._state, self._state.convictions.evidence
        if self._rival is None or state.convictions.halt is not None or not evidence:
            return
        rival, accused = self._rival
        rows = state.peers.rows.items()
        gone = {key for key, peer in rows if peer.is_apart or (peer.beat and peer.beat.halted)}
        if rival.certificate.mark.ballot >= state.chain.mark.ballot:
            gone.update(signer.key for signer in rival.certificate.signatures)
        if is_majority(state.chain.members.difference(gone, evidence), state.chain.members):
            return
        who = " and ".join(map(fingerprint, sorted(accused.intersection(evidence) or evidence)))
        start = rival.entries[0].index
        reason = f"Two histories were committed from entry {start} on, because {who} signed a lie."
        state.convictions.stop(Halt(reason, rival))
        state.has_news = True


def extend(parent: Chain, entries: Sequence[Entry], skim: bool = False) -> Chain | None:
    chain = parent.copy()
    try:
        for entry in entries:
            chain.append(entry, trusted=skim and isinstance(entry.payload, Batch))
    except ChainError:
        return None
    return chain
