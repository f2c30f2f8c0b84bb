"""Lines for the debug log, which a player may attach to a public bug report.

Never log a secret, an invite, a short code, a relay token, a message, a note, a whole key or a
host. Use `short(key)` and `Address.redacted`, and beware of errors whose text quotes any of these.
"""

import logging
import time
from collections import defaultdict

from netmesh.identity import fingerprint
from netmesh.rate_limit import Bucket, Rate

LINES_OF_ONE_KIND = Rate(0.2, 100)


def debug_logger(name: str) -> logging.Logger:
    """The module's logger, with each kind of line limited so that peers cannot fill the disk."""
    kinds: defaultdict[object, Bucket] = defaultdict(Bucket)
    logger = logging.getLogger(name)
    logger.addFilter(lambda line: kinds[line.msg].take(LINES_OF_ONE_KIND, 1, time.monotonic()))
    return logger


def short(*keys: bytes) -> str:
    """The start of each key's fingerprint, such as `3f2a-91c0`."""
    return ", ".join(sorted(fingerprint(key)[:9] for key in keys))
