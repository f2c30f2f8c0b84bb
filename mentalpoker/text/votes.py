"""What a vote asks, and how it ended."""

from collections.abc import Sequence

from games.text.wording import counted, listed
from mentalpoker.table.amendments import changes
from mentalpoker.table.events import EarlierVote, PollClosed, Question, Topic
from mentalpoker.table.messages import ChangeRules
from mentalpoker.text.refusals import refusal_text
from mentalpoker.text.terminal import one_line

_QUESTIONS = {
    Topic.START: "Start the game?",
    Topic.ADMIT: "Admit {name} ({known_by})?",
    Topic.ADMIT_BOT: "Admit {name}, {known_by}'s bot?",
    Topic.WATCH: "Let {name} ({known_by}) watch?",
    Topic.DISMISS: "Stop {name} from watching?",
    Topic.REMOVE: "Remove {name}?",
    Topic.BAN: "Ban {name}?",
    Topic.GRANT: "Grant {name} {chips}?",
    Topic.CHANGE_GAME: "Change to {games}{stakes}?",
    Topic.CHANGE_RULES: "Change the rules to {rules}?",
    Topic.BOMB_POT: "Make the next hand a bomb pot?",
    Topic.ADJOURN: "End the night after this hand?",
}
# For a rule that is off or 0, and for any other value.
_RULES = {
    "unit": ("", "stakes of {}"),
    "sealed": ("an open table (all can see folded cards after each hand)", "a sealed table"),
    "bomb_pot_every": ("no regular bomb pots", "a bomb pot one hand in {}"),
    "straddle": ("no straddles", "straddles"),
    "run_twice": ("no running it twice", "running it twice"),
    "chips": ("", "a starting stack of {}"),
    "least_buy_in": ("no smallest buy-in", "buy-ins of at least {}"),
    "most_buy_in": ("buy-ins up to the starting stack", "buy-ins up to {}"),
    "rebuys": ("no rebuys", "rebuys"),
    "clock": ("no clock", "a clock of {} s"),
    "grace": ("no grace period", "a grace period of {} s"),
    "time_bank": ("no time bank", "a time bank of {} s"),
    "odds": ("no odds or hints", "odds and hints"),
}
_FAILURES = {
    "vote/lost": "No.",
    "vote/expired": "Too few voted.",
    "vote/displaced": "Dropped, to make room for another request.",
    "vote/replaced": "Withdrawn.",
    "already-started": "Dropped.",
    "already-seated": "Dropped.",
    "already-admitted": "Dropped.",
}


def games_text(titles: Sequence[str]) -> str:
    return ", ".join(titles) or "Dealer's choice"


def changes_text(change: ChangeRules | None) -> str:
    """Such as "a clock of 45 s and no straddles"."""
    parts = [_RULES[name][bool(new)].format(new) for name, new in changes(change).items()]
    return listed(parts) if parts else "what they were"


def question_text(question: Question) -> str:
    return _QUESTIONS[question.topic].format(
        name=question.name,
        known_by=question.known_by,
        chips=counted(question.chips, "chip"),
        stakes=f", at stakes of {question.chips}" if question.chips else "",
        games=games_text(question.games),
        rules=changes_text(question.rules),
    )


def result_text(poll: PollClosed) -> str:
    result = "Yes."
    if failure := poll.failure:
        result = _FAILURES.get(failure.reason) or f"Dropped. {refusal_text(failure)}"
    return f"{question_text(poll.question)} {result}"


def waiting_vote_text(needed: int, away: Sequence[str], unattended: Sequence[str]) -> str:
    causes = [
        f"{listed(away)} {'is' if len(away) == 1 else 'are'} away" * bool(away),
        f"a bot, which does not vote on this, plays for {listed(unattended)}" * bool(unattended),
    ]
    why = "; ".join(filter(None, causes))
    return f"This needs {counted(needed, 'vote')} in favour, and cannot get that now: {why}."


def earlier_vote_text(vote: EarlierVote | str) -> str:
    """A newcomer has it on another peer's word, so it may hold anything."""
    if isinstance(vote, EarlierVote):
        vote = f"{question_text(vote.question)} Passed by {listed(vote.voters)}."
    return one_line(vote)
