"""Committing by the certificates that we hold, once no later view can have passed them over."""

from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import Mark
from netmesh.replica.inquiry import Inquiry
from netmesh.replica.peers import Fetched, Peer
from netmesh.replica.state import State
from netmesh.replica.timeouts import CONTESTED_S


def commit_what_is_safe(state: State, inquiry: Inquiry) -> None:
    for peer in state.peers.rows.values():
        if peer.fetched is not None:
            _commit_fetched(state, inquiry, peer, peer.fetched)
    held = sorted(state.locks.held.values(), key=lambda each: each[0].mark.rank, reverse=True)
    for place, (certificate, since) in enumerate(held):
        node = state.uncommitted.nodes[certificate.mark.digest]
        if _is_outbid(state, node.mark):
            continue
        if state.locks.is_contested(node.mark):
            # The next view settles it. If there can be none, the highest certificate does.
            heard = state.peers.heard().difference(state.court.evidence)
            is_hopeless = not is_majority(heard, state.chain.members)
            is_safe = place == 0 and is_hopeless and state.clock.overdue(since, CONTESTED_S)
        else:
            entries = [each.entry for each in state.uncommitted.branch(node)]
            is_safe = inquiry.may_commit(entries, node.chain, certificate, is_fetched=False)
        if is_safe:
            state.commit_branch(node, certificate)
            inquiry.forget_settled()
            return


def _commit_fetched(state: State, inquiry: Inquiry, peer: Peer, fetched: Fetched) -> None:
    chain, certificate = fetched.chain, fetched.certificate
    entries = [entry for entry in fetched.entries if entry.index > state.chain.index]
    if not entries or entries[0].header.parent != state.chain.head:
        peer.fetched = None
        return
    if _is_outbid(state, chain.mark):
        return
    if state.locks.is_contested(chain.mark):
        state.consider(entries)
        state.adopt(certificate)
    # What is too long to hold uncommitted was so for its signers too: they committed by it.
    if chain.head in state.locks.held:
        peer.fetched = None
    elif inquiry.may_commit(entries, chain, certificate, is_fetched=True):
        peer.fetched = None
        state.commit(entries, chain, certificate)
        state.has_news = True
        inquiry.forget_settled()


def _is_outbid(state: State, mark: Mark) -> bool:
    """Whether we have fetched a history with a later ballot's certificate and without the entry."""
    return any(
        rival.chain.mark.ballot > mark.ballot
        and all(entry.digest != mark.digest for entry in rival.entries)
        for peer in state.peers.rows.values()
        if (rival := peer.fetched) is not None
    )
