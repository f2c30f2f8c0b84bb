"""Changes of the rules, as a table might be asked for them."""

from mentalpoker.table.messages import ChangeRules

_SWITCHES = ("sealed", "straddle", "run_twice", "rebuys", "odds")
_VALUES = dict.fromkeys(_SWITCHES, (False, True)) | {
    "unit": (4, 20, 500),
    "bomb_pot_every": (0, 1, 3),
    "chips": (40, 300, 2000),
    "least_buy_in": (0, 30, 200),
    "most_buy_in": (0, 1000, 5000),
    "clock": (1, 10, 20),
    "grace": (0, 6, 12),
    "time_bank": (0, 30, 200),
}


def random_change(rng):
    if rng.random() < 0.3:  # those over which a table is most likely to split
        return ChangeRules(sealed=False, straddle=True)
    names = rng.sample([*_VALUES, "sealed", "unit"], rng.choice([1, 1, 2, 4]))
    return ChangeRules(**{name: rng.choice(_VALUES[name]) for name in names})
