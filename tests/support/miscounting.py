"""The program with a table that counts differently: every hand moves one chip more."""

from cli.main import main
from mentalpoker.table import settlement

_settle = settlement.settle


def settle(state, play):
    _settle(state, play)
    state.seat(0).stack -= 1
    state.seat(1).stack += 1


if __name__ == "__main__":
    settlement.settle = settle
    main(prog_name="mentalpoker")
