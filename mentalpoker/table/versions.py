"""All that differs between versions of the table. A table's first entry names its version.

Nothing else tests a version's number. Version 1 is released, and its stored tables and transcripts
are checked by running them, so nothing here about version 1 may ever change.
"""

from dataclasses import dataclass, fields

from games.rules.hand_options import HandOptions
from games.rules.stakes import Stakes
from mentalpoker.table import messages as m
from mentalpoker.table.codec import Codec
from mentalpoker.table.hand_record import Deal
from mentalpoker.table.lasting_state import LastingState, Seat
from mentalpoker.table.rules import MAX_MIX, Night, Rules


@dataclass(frozen=True)
class Version:
    """Each flag is a rule that version 1 lacks."""

    number: int
    codec: Codec
    transcript: int  # the version of the file that holds it
    most_games: int  # in a mix
    # Members
    waits_for_removals: bool  # no deal while someone who has gone still counts as a member
    limits_waste: bool  # a key that floods the log is ejected
    # Dealing
    tags_each_deck: bool  # a hand's tag changes with each new deck, so keys name their locks
    binds_readies: bool  # a Ready answers its own turn, and goes with the hand's passes
    counts_keys: bool  # in medians, where version 1 counts seats
    # A fold owes undelivered cards too and answers for the key's other seats, and a deal with one
    # stuck card is all dealt again. Otherwise a player could read a card and then have it redealt.
    deals_strictly: bool
    sets_pots_aside: bool  # for an all-in player who drops
    # Stakes
    moves_big_blind: bool  # the big blind moves on, and the button follows
    posts_missed_blinds: bool
    has_signed_tournaments: bool  # only entrants post, for the games that they signed for
    # Votes
    has_wide_votes: bool  # the broke vote too, and people alone decide admissions
    refuses_early_grants: bool
    evicts_requests: bool  # a new request for a seat displaces the least supported
    adjourns_without_the_away: bool  # in a cash game
    # The ledger
    signs_lines: bool  # each player signs their own result, once it is certain
    lists_disputes: bool  # its rows include disputed chips and unsigned lines


_SEAT = (
    "id key name sealing_key owner place stack bought standing away stalled misses benched_until "
    "timeouts time_bank wants_chips paused_in finish owed_reveal signed"
)
_RULES = (
    "version mix founded_at chips players hands clock grace time_bank sealed rebuys tournament "
    "straddle run_twice bomb_pot_every odds practice nights"
)
_TERMS = "hand game unit stakes bomb_pot"
_ASK_SEAT = "name sealing_key place bot"
_ADMIT = "key name sealing_key bot"
_STAKES = "ante small_blind big_blind bring_in min_bet big_bet max_bet"
_OPTIONS = "straddle bomb_pot run_twice absent"
_NIGHT = "table_id head founded_at results"
_GAMES = (
    "game game_index game_hands choice bomb_pot progress level level_hands level_seconds "
    "polls polls_opened"
)
_LOBBY = "mix seats started closing closed paused_by hands decks"

# Version 1 also signs each seat's statistics, so what they count cannot change for its tables.
_CODEC_1 = Codec(
    {
        Rules: _RULES,
        m.Terms: _TERMS,
        m.AskSeat: _ASK_SEAT,
        m.Admit: _ADMIT,
        m.Adjourn: "",
        m.SitOut: "",
        m.BuyChips: "chips",
        Night: _NIGHT,
        LastingState: f"{_LOBBY} button {_GAMES}",
        Seat: f"{_SEAT} statistics",
        Deal: "number game stakes options seats names stacks wall_time",
        Stakes: f"{_STAKES} seat_antes seat_blinds trim_antes",
        HandOptions: _OPTIONS,
    },
    unknown=(
        m.AskToWatch,
        m.Unattended,
        m.Claim,
        m.SignLine,
        m.AdmitWatcher,
        m.Dismiss,
        m.ChangeRules,
    ),
)
_CODEC_2 = Codec(
    {
        Rules: f"{_RULES} | least_buy_in most_buy_in chip_value currency club",
        m.Terms: f"{_TERMS} | tally rules",
        m.AskSeat: f"{_ASK_SEAT} | chips",
        m.Admit: f"{_ADMIT} | chips",
        m.Adjourn: "| among_present",
        m.SitOut: "| declines",
        m.BuyChips: "chips | at_most",
        Night: f"{_NIGHT} signatures disputes",
        LastingState: f"{_LOBBY} {_GAMES} order watchers pots_aside | amended tallied",
        Seat: f"{_SEAT} unattended entered blinds may_buy waste pass_room earlier_lines",
        Deal: "number game stakes options seats stacks",
        Stakes: _STAKES,
        HandOptions: f"{_OPTIONS} coming_in making_up",
    },
    unknown=(m.SignLedger,),
)
_FLAGS = len(fields(Version)) - 4

VERSIONS = {
    1: Version(1, _CODEC_1, 1, 40, *[False] * _FLAGS),
    2: Version(2, _CODEC_2, 2, MAX_MIX, *[True] * _FLAGS),
}
