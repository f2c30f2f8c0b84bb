"""Chooses the next change that brings the log's members closer to those the application wants."""

from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import MAX_MEMBERS, AddMember, Change, EjectMember, RemoveMember
from netmesh.replica.state import ReplicaState
from netmesh.replica.timeouts import HEARTBEAT_S


def next_change(state: ReplicaState) -> Change | None:
    """A change that is due, and after which a majority would still be there to commit."""
    members, evidence = state.chain.members, state.liars
    if len(members) > 1 and (liars := members.intersection(evidence)):
        return EjectMember(evidence[min(liars)])
    if state.policy is None or state.policy.members == members:
        return None
    heard = state.peers.heard()
    leavers = sorted(members - state.policy.members)
    for key in leavers:
        if key not in heard:
            return RemoveMember(key)
    if len(members) < MAX_MEMBERS:
        for key in sorted(state.policy.members & state.peers.heard(within=1.5 * HEARTBEAT_S)):
            peer = state.peers.rows.get(key)
            # `joining` in the heartbeat shows that the newcomer is alive and has caught up.
            if state.is_joining(key) and peer and peer.is_near and peer.beat and peer.beat.joining:
                is_with_us = peer.head and state.has_committed(peer.head.mark)
                if is_with_us and state.quotas.may_return(key):
                    return AddMember(key)
    for key in leavers:
        if is_majority(heard, members - {key}):
            return RemoveMember(key)
    return None
