"""The three difficulty levels of the `smart` bot."""

from typing import NamedTuple


class Difficulty(NamedTuple):
    trials: int  # simulated endings for each decision
    reads_play: bool  # weighs opponents' hands by what they did in this hand
    keeps_stats: bool  # and by their statistics from earlier hands
    passive_rate: float  # how often it just checks or calls


HARD = Difficulty(trials=1500, reads_play=True, keeps_stats=True, passive_rate=0.0)
DIFFICULTIES = {
    "easy": Difficulty(trials=150, reads_play=False, keeps_stats=False, passive_rate=0.3),
    "medium": Difficulty(trials=600, reads_play=True, keeps_stats=False, passive_rate=0.1),
    "hard": HARD,
}
