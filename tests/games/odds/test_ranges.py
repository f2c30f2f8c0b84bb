"""Ranges as people write them."""

import pytest

from games.odds.ranges import is_range, parse_range


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *(("QQ+", 18), ("AKs", 4), ("ako", 12), ("KA", 16), ("QQ+,AKs", 22), ("QQ+ AKs", 22)),
        *(("A10s+", 16), ("22-66", 30), ("66 - 22", 30), ("A5s-A2s", 16), ("T9s-65s", 20)),
        *(("AhKh,QsQd", 2), ("AA,AhAd", 6)),
    ],
)
def test_range_sizes(text, count):
    assert is_range(text)
    assert len(parse_range(text)) == count
