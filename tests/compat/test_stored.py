"""Every table that release 0.1.0 stored reads today as it did then."""

import pytest

from tests.support.compat.commands import check, run
from tests.support.compat.inside import replayed_hands
from tests.support.compat.pins import PINS

# The release marked a leaver's line as signed, though they had signed no figures.
WITH_LEAVERS = ("adjourned-tournament", "comings-and-goings", "smaller-game")


@pytest.mark.parametrize("pin", PINS, ids=repr)
def test_the_commands_print_what_they_did(pin, tmp_path):
    pin.unpack(tmp_path)
    for name, printed in pin.recorded()["printed"].items():
        for command, recorded in printed.items():
            check(command, run(command, tmp_path / name), recorded, pin.name not in WITH_LEAVERS)


@pytest.mark.parametrize("pin", PINS, ids=repr)
def test_the_log_gives_the_same_hands(pin, tmp_path):
    recorded = pin.recorded()
    home = pin.unpack(tmp_path) / next(iter(recorded["printed"]))
    assert run(f"export {recorded['table']}", home)["status"] == 0
    assert replayed_hands(home / "exported") == recorded["hands"]
