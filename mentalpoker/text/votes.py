"""What a vote asks, and how it ended."""

from collections.abc import Sequence

from games.text.wording import counted, listed
from mentalpoker.table.events import EarlierVote, PollClosed, Question, Topic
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
    Topic.BOMB_POT: "Make the next hand a bomb pot?",
    Topic.ADJOURN: "End the night after this hand?",
}
_FAILURES = {
    "vote/lost": "No.",
    "vote/expired": "Too few voted.",
    "vote/displaced": "Dropped, to make room for another request.",
    "already-started": "Dropped.",
    "already-seated": "Dropped.",
    "already-admitted": "Dropped.",
}


def games_text(titles: Sequence[str]) -> str:
    return ", ".join(titles) or "Dealer's choice"


def question_text(question: Question) -> str:
    return _QUESTIONS[question.topic].format(
        name=question.name,
        known_by=question.known_by,
        chips=counted(question.chips, "chip"),
        stakes=f", at stakes of {question.chips}" if question.chips else "",
        games=games_text(question.games),
    )


def result_text(poll: PollClosed) -> str:
    result = "Yes."
    if failure := poll.failure:
        result = _FAILURES.get(failure.reason) or f"Dropped. {refusal_text(failure)}"
    return f"{question_text(poll.question)} {result}"


def earlier_vote_text(vote: EarlierVote | str) -> str:
    """A newcomer has it on another peer's word, so it may hold anything."""
    if isinstance(vote, EarlierVote):
        vote = f"{question_text(vote.question)} Passed by {listed(vote.voters)}."
    return one_line(vote)
