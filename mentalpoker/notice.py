"""Something that happened, as a sentence for people and as fields for scripts."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Notice:
    """`--json` prints `{"event": kind, **data, "text": text}`; docs/json.md lists the kinds.

    The text is one line with no control characters. For `chat` it is the player's own words,
    and `data["name"]` says whose.
    """

    kind: str
    text: str
    data: Mapping[str, object] = field(default_factory=dict)
