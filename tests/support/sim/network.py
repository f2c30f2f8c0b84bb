"""What becomes of a frame between two peers, as seen from above the mesh."""


class Network:
    """Jitter reorders frames, as a change of route does."""

    def __init__(self, rng, delay=0.02, jitter=0.01):
        self.rng = rng
        self.delay = delay  # one way
        self.jitter = jitter
        self.loss = 0.0
        self.bytes_per_s = 20_000_000
        self.cuts = set()  # (sender, recipient): one direction each
        self.slow = {}  # extra delay, to and from a peer

    def cut(self, senders, recipients, both_ways=True):
        for sender in senders:
            for recipient in recipients:
                self.cuts.add((sender, recipient))
                if both_ways:
                    self.cuts.add((recipient, sender))

    def heal(self):
        self.cuts.clear()
        self.slow.clear()
        self.loss = 0.0

    def carries(self, sender, recipient):
        if self.cuts and (sender, recipient) in self.cuts:
            return False
        return not self.loss or self.rng.random() >= self.loss

    def latency(self, sender, recipient, size):
        seconds = self.delay + self.jitter * self.rng.random() + size / self.bytes_per_s
        if self.slow:
            seconds += self.slow.get(sender, 0.0) + self.slow.get(recipient, 0.0)
        return seconds
