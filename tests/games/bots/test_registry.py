"""Making a bot from its name or its file."""

from random import Random

import pytest

from games.bots.base import BotError
from games.bots.registry import make_bot


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("", "clever", "no strategy called 'clever'"),
        ("", "smart:best", "easy, medium or hard"),
        ("", "{}", "Name the class"),
        ("", "{}x.py:Mine", "There is no file"),
        ("", "{}:Mine", "no class called Mine"),
        ("class Mine: pass", "{}:Mine", "must be a subclass"),
        ("class Mine(", "{}:Mine", "SyntaxError"),
        ("from games.bots.base import Bot\nclass Mine(Bot): pass", "{}:Mine", "decide"),
    ],
)
def test_a_bot_that_cannot_start(tmp_path, source, spec, message):
    path = tmp_path / "mine.py"
    path.write_text(source)
    with pytest.raises(BotError, match=message):
        make_bot(spec.format(path), Random(0))
