"""Why something was refused, as a sentence for the person who asked."""

from mentalpoker.table.errors import Refusal
from mentalpoker.table.names import name_refusal
from mentalpoker.text.terminal import one_line

_SENTENCES = {
    # Getting in
    "already-seated": "You already have a seat.",
    "bad-name/characters": "A name may hold letters, digits, single spaces and - _ . ' only.",
    "bad-name/length": "A name has 1 to {0} characters.",
    "bad-name/reserved": 'The name "{0}" could be taken for the table\'s own messages.',
    "bad-name/start": "A name starts with a letter or a digit.",
    "bad-buy-in": "The buy-in at this table is {0} to {1} chips.",
    "bad-buy-in/fixed": "Everyone sits down at this table with {0} chips.",
    "bad-sealing-key": "That seat cannot be given: {0}.",
    "bad-table": "This table cannot be played at: {0}.",
    "barred": "You are barred from this table.",
    "closed/to-newcomers": "That table has closed.",
    "dismissed": "The table voted to stop you from watching.",
    "entries-closed": "The tournament has begun, so nobody else can enter.",
    "no-watchers": "This table was created by an earlier release, and takes no watchers.",
    "not-admitted": "The table did not let you in.",
    "not-your-request": "Only a newcomer can ask to be let in.",
    "practice-table": "That is a practice table, which nobody else can join.",
    "put-out": "You were {0} from this table.",
    "roster-full": "This table has reached its limit of {0} players in a night.",
    "table-full": "The table is full: all {0} seats are taken.",
    "vote/displaced": "Too many people are asking to join.",
    "vote/expired": "Too few voted to admit you.",
    "vote/lost": "The table voted not to admit you.",
    "watchers-full": "This table already has {0} watchers.",
    # Seats and chips
    "already-playing": "You are already playing.",
    "already-standing": "You are already watching.",
    "bad-strategy": "{0}",
    "benched": "You held up or missed a deal, so you are dealt in again from hand {0}.",
    "cannot-move": "You cannot change seats during a hand or a tournament.",
    "cannot-stand": "In a tournament you keep your seat: sit out instead.",
    "no-chips": "You have no chips: rebuy first.",
    "no-chips/knocked-out": "You are out of the tournament.",
    "no-chips/no-rebuys": "You have no chips, and there are no rebuys: a vote can grant you some.",
    "no-rebuys": "This table has no rebuys.",
    "no-seat": "You have no seat at this table.",
    "no-such-seat": "There is no such player.",
    "not-playing": "You are already sitting out.",
    "not-your-bot": "That is not a bot of yours: removing anyone else takes a vote.",
    "not-your-seat": "That seat is not yours.",
    "out-of-range": "That is out of range: chips go from 1 to {0}.",
    "place-taken": "Seat {0} is not free.",
    "too-many-chips": "You may buy up to a stack of {0}; you have {1}.",
    "too-many-chips/range": "Buying chips must leave you a stack of {0}; you have {1}.",
    "too-few-chips": "Buying chips must bring you to a stack of {0}; you have {1}.",
    "wrong-line": "That is not your final line of this table's ledger.",
    # Playing
    "bank-out-of-turn": "The time bank is for your own turn.",
    "illegal-action": "{0}",
    "keys-outstanding": "You are dealt in once your program has revealed its keys for hand {0}.",
    "no-change/not-paused": "The table is not paused.",
    "no-change/paused": "The table is already paused.",
    "no-deal/in-hand": "This hand is not over yet.",
    "no-deal/no-game": "The next hand waits for {0} to choose its game.",
    "no-deal/no-majority": "No hand can be dealt without a majority: the table waits for {0}.",
    "no-deal/not-started": "The game has not started yet.",
    "no-deal/paused": "{0} has paused the table: resume it first.",
    "no-deal/too-few": "A hand needs {0} players who have chips and are sitting in.",
    "no-run-twice": "This table's rules do not allow running it twice.",
    "no-straddle": "This table's rules allow no straddle.",
    "no-time-bank": "Your time bank is empty.",
    "no-time-bank/no-clock": "There is no clock.",
    "not-your-turn": "It is not your turn.",
    "not-your-turn/passed": "That turn has passed.",
    "nothing-to-show": "You have no hidden cards to show.",
    "nothing-to-show/too-late": "The next hand was dealt before your cards could be shown.",
    "paused-already": "You have already paused once this hand.",
    # Games
    "bad-game": "The game file is not valid: {0}",
    "game-does-not-fit": "That game cannot be played by a table of {0}.",
    "game-does-not-fit/named": "{0} cannot be played by a table of {1}.",
    "game-not-entered": "A tournament plays only the games that its players agreed to.",
    "game-too-large": "A game of over {0} cards is slow to shuffle, so it takes a vote.",
    "not-your-choice": "It is not your choice of game.",
    "nothing-to-accept": "There is nothing to accept.",
    "terms-changed": "The next hand's game or stakes changed again: check them.",
    "too-many-files": "You have sent 2 MB of game files since the last deal, which is the limit.",
    "too-many-files/in-one-mix": "Those game files come to more than 2 MB together.",
    "unreadable/too-many-games": "This table takes at most {0} games.",
    "unseen-game": "A yes would commit you to a player's own game that you have not seen.",
    # Rules
    "bad-rules/chip-value": "The value of a chip is a decimal above 0, such as 0.05.",
    "bad-rules/club-name": (
        "A club's name has 1 to {0} letters, digits, single spaces and - _ . ', "
        "and starts with a letter or a digit."
    ),
    "bad-rules/currency": "A currency is up to {0} letters and currency signs, such as $ or EUR.",
    "bad-rules/range": "The starting stack of {0} is outside the buy-in range of {1}.",
    "fixed-rules": "This table was created by an earlier release, so its rules cannot change.",
    "fixed-terms": "A tournament can change only its clock, grace period, time bank and odds.",
    "no-change/rules": "Those are the rules already.",
    "too-short": "A vote cannot cut the clock or the grace period to less than {0} s.",
    "bad-rules/tournament-range": "A tournament has no range of buy-ins: all start alike.",
    "bad-rules/unnamed-stack": "Before the start, that vote must also name the starting stack.",
    # Votes
    "already-gone": "{0} has already gone.",
    "already-started": "The game has already started.",
    "bot-ban": "A bot can be removed, but only its owner can be banned.",
    "early-grant": "Chips can be granted only once the game has begun.",
    "no-change/bomb-pot": "The next hand is already a bomb pot.",
    "no-grant": "Chips can be granted only to a player in a cash game.",
    "no-such-vote": "There is no such vote.",
    "no-such-watcher": "That is not a watcher.",
    "not-a-voter": "Only players who hold chips vote on that.",
    "not-a-voter/unattended": "A seat played by a bot has no vote on that.",
    "polls-full": "Too many votes are open: try again after they are decided.",
    "too-few-players": "This game needs {0} players to start.",
    "vote-over": "That vote is over.",
    "vote/replaced": "Its proposer asked for something else instead.",
    # The table
    "busy": "The table has not yet recorded your earlier requests.",
    "closed": "The table is closed.",
    "closing": "The table is closing.",
    "halted": "The table has stopped for good, because a player signed two histories.",
    "no-table": "The table has not been reached yet.",
    "not-a-member": "Only a player who is at the table now can say that someone's time is up.",
    "not-stalled": "The table can still go on: leave it, or vote to adjourn.",
    "too-many-requests": "You have made too many requests: play a few hands first.",
    "unreadable": "The table cannot read a message: {0}.",
}


def refusal_text(refusal: Refusal) -> str:
    """Another peer may have written the refusal, so its details can be anything or missing."""
    sentence = _SENTENCES.get(refusal.reason, "That came too late.")
    return one_line(sentence.format(*refusal.details, "?", "?"), 1000)


def name_problem(name: str) -> str | None:
    refused = name_refusal(name)
    return refusal_text(refused.refusal) if refused else None
