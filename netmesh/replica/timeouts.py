"""The log's timeouts, and a clock that remembers the next deadline that it was asked about."""

HEARTBEAT_S = 1.0
PATIENCE_S = 3.0  # with a signer or a sequencer, before we complain
LOST_LINK_S = 0.5  # the same, once the mesh has no route to the peer
VOTES_S = 0.5  # how long a sequencer waits for votes that it does not need
ANSWER_S = 1.0  # how long we wait for a peer who may know of a rival entry
CONTESTED_S = 30.0  # how long we wait for a view to decide on a contested certificate
LEFT_OUT_S = 10.0  # how old a view must be before we replace it to let a member in
SUSPECTED_S = 30.0
RESEND_S = 1.0
FORWARD_S = 1.5  # after the author's own resend, and well before anyone complains
OVERSLEPT_S = 1.0
NEVER = float("-inf")  # when something last happened, if it has not

_SLOW_LINK_BYTES_PER_S = 500_000


def transfer_s(size: int) -> float:
    """Extra time to allow while this many bytes may be on their way."""
    return size / _SLOW_LINK_BYTES_PER_S


class Clock:
    def __init__(self, now: float) -> None:
        self.now = now
        self.wake = now
        self.awake_since = now

    def advance(self, now: float) -> None:
        if now > self.wake + OVERSLEPT_S:
            # We were asleep or starved of CPU, which is nobody else's fault.
            self.awake_since = now
        self.now = max(self.now, now)

    def passed(self, deadline: float) -> bool:
        """Whether the deadline has come. If it has not, `wake` is set no later than it."""
        if deadline <= self.now:
            return True
        self.wake = min(self.wake, deadline)
        return False

    def overdue(self, since: float, patience: float) -> bool:
        """Whether we have been awake and waiting for that long."""
        return self.passed(max(since, self.awake_since) + patience)
