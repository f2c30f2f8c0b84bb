"""An outsider's side: what those who keep us out say of our messages, and their briefings.

We cannot tell which of them are members, or honest. So each is sent the messages that it says it
lacks, whatever the others say, and a lie misleads only its teller.
"""

from hashlib import sha256

from netmesh.chain.entries import message_size
from netmesh.chain.events import Briefing
from netmesh.chain.signatures import receipt_holds
from netmesh.replica.frames import Brief, Enquiry, Standing, Submission
from netmesh.replica.peers import Peer
from netmesh.replica.readers import NO_LIMIT
from netmesh.replica.state import State
from netmesh.replica.timeouts import RESEND_S, transfer_s

_KEPT_BYTES = 32_000_000


class Outside:
    def __init__(self, state: State) -> None:
        self._state = state

    def hear(self, key: bytes, peer: Peer, standing: Standing) -> None:
        state, now, receipt = self._state, self._state.clock.now, standing.receipt
        before = peer.standing
        if standing.limit == NO_LIMIT:
            state.changes += peer.briefing is not None
            peer.standing, peer.briefing, peer.admitted = None, None, standing.index
            return
        if standing.index < peer.admitted:
            return  # overtaken on the way
        if receipt is not None and not receipt_holds(state.table_id, state.me, receipt):
            return
        peer.standing, peer.standing_at = standing, now
        if key not in state.keepers():
            return
        if receipt is not None and state.outbox.believe(receipt):
            state.changes += 1
        if before is None or before.receipt != receipt:
            peer.posted = 0
        held = peer.briefing[0] if peer.briefing else None
        is_new = before is None or before.briefing != standing.briefing
        if standing.briefing not in (None, held) and (is_new or now >= peer.enquire_at):
            peer.enquire_at = now + RESEND_S / 2
            state.send(Enquiry(), key)

    def take(self, peer: Peer, brief: Brief) -> None:
        if peer.standing is None or peer.standing.briefing is None:
            return
        peer.briefing = sha256(brief.data).digest(), brief.data
        self._state.changes += 1
        held = {key: row.briefing for key, row in self._state.peers.rows.items() if row.briefing}
        while sum(len(data) for _, data in held.values()) > _KEPT_BYTES:
            largest = max(held, key=lambda key: len(held[key][1]))
            del held[largest]
            self._state.peers.rows[largest].briefing = None

    def briefings(self) -> tuple[Briefing, ...]:
        state = self._state
        return tuple(
            Briefing(key, standing.index, briefing[1])
            for key, standing in sorted(state.keepers().items())
            if (briefing := state.peers.rows[key].briefing) and standing.index > state.chain.index
        )

    def post(self) -> None:
        """Send each keeper what follows the last of our messages that it has committed."""
        state = self._state
        if not state.outbox.messages():
            return
        for key, standing in sorted(state.keepers().items()):
            if not standing.takes_posts:
                continue
            peer = state.peers.rows[key]
            committed = standing.receipt.counter if standing.receipt else 0
            window = state.outbox.window(state.is_veteran, committed)
            delay = RESEND_S + transfer_s(sum(map(message_size, window)))
            if window and state.clock.passed(peer.posted_at + delay):
                peer.posted = 0
            for message in window:
                if message.counter > peer.posted:
                    peer.posted, peer.posted_at = message.counter, state.clock.now
                    state.send(Submission(message), key)
