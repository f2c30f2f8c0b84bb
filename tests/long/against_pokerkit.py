"""Our engine and PokerKit play the same random hands, and must offer and pay the same.

    python -m tests.long.against_pokerkit [HANDS]

Where the two are known to differ, the cause is recognised from the state of the hand and counted.
Any other difference fails, naming its seed.
"""

import sys
import warnings
from collections import Counter, deque
from dataclasses import replace
from functools import cache, lru_cache
from random import Random

import pokerkit
from pokerkit import Automation, HandHistory

from games.actions import BringIn, Call, Check, Fold, Raise, Show
from games.cards import card_text
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.events import Acted, Awarded, Dealt, Posted, Shown, Street
from games.phh.variants import VARIANTS, replay_game
from games.phh.writer import write_phh
from games.rules.stakes import Stakes
from games.turns import BetTurn, DiscardTurn, passive_action, random_action

# PokerKit 0.7.7's faults.
SHORT_BLIND = "fault: a short big blind is not called in full"
REOPENING = "fault: a short all-in reopens the betting"
FORGOTTEN_RAISE = "fault: a short all-in hides a full raise that came before it"
ODD_CHIPS = "fault: several odd chips go to one winner"
LOW_PER_POT = "fault: a side pot with no low is not all the high hand's"
# Points on which rule books differ, or have nothing to say.
SHORT_BRING_IN = "rule: a short bring-in is called in full"
LIMIT_ALL_IN = "rule: in fixed limit, half a bet counts as a full one, and less does not"
STUD_ODD_CHIP = "rule: in stud, the odd chip goes to the highest card"
COMMON_CARD = "rule: when stud's deck is short, the muck is not dealt again"
MERGED_POTS = "rule: each side pot is split by itself, with its own odd chip"
ALL_IN_BRING_IN = "rule: all-in for the bring-in or less is a bring-in, not a completion"
IDLE_CHECK = "rule: a player with nobody to bet against is not asked to check"

EXPORT_EVERY = 10  # PokerKit's replay takes longer than all the rest
AUTOMATED = (
    Automation.ANTE_POSTING,
    Automation.BET_COLLECTION,
    Automation.BLIND_OR_STRADDLE_POSTING,
    Automation.HAND_KILLING,
    Automation.CHIPS_PUSHING,
    Automation.CHIPS_PULLING,
)


class LimitOmahaHiLo(pokerkit.FixedLimitOmahaHoldemHighLowSplitEightOrBetter):
    """PokerKit gives its fixed-limit Omaha the betting of pot limit."""

    betting_structure = pokerkit.BettingStructure.FIXED_LIMIT


class Parted(Exception):
    """For a known cause, the two hands cannot go on together."""


@cache
def dealt_game(code):
    game = replay_game(code)
    return replace(game, deck=VARIANTS[code].model.deck, digest=game.digest[::-1])


def random_table(variant, rng):
    """The PHH fields before the actions. Some stacks cannot even pay their forced bets."""
    players = rng.randint(2, variant.model.max_players)
    bet = rng.choice((4, 10, 10, 24))
    depths = rng.choice(((2, 4, 12), (4, 12, 40), (12, 40, 100)))
    least = 1 if rng.random() < 0.3 else 2 * bet
    stacks = [rng.randint(least, bet * rng.choice(depths)) for _ in range(players)]
    table = {"starting_stacks": stacks}
    ante = rng.choice((1, 2) if variant.stud else (0, 0, 1, 3))
    table |= {"antes": [ante] * players, "ante_trimming_status": rng.random() < 0.7}
    if variant.stud:
        table["bring_in"] = rng.randint(1, bet // 2)
    else:
        table["blinds_or_straddles"] = [bet // 2, bet] + [0] * (players - 2)
        if players > 2 and not variant.fixed and rng.random() < 0.15:
            table["blinds_or_straddles"][2] = 2 * bet
        if rng.random() < 0.15:
            table |= {"antes": [0, bet] + [0] * (players - 2), "ante_trimming_status": False}
    return table | ({"small_bet": bet, "big_bet": 2 * bet} if variant.fixed else {"min_bet": bet})


def our_stakes(table):
    order = -1 if len(table["antes"]) == 2 else 1
    return Stakes(
        bring_in=table.get("bring_in", 0),
        min_bet=table.get("min_bet") or table["small_bet"],
        big_bet=table.get("big_bet", 0),
        seat_antes=tuple(table["antes"][::order]),
        seat_blinds=tuple(table.get("blinds_or_straddles", [])[::order]),
        trim_antes=table["ante_trimming_status"],
    )


def remembering(hand_type):
    """PokerKit ranks the same cards again for every pot and player, which is slow."""
    ranked = lru_cache(maxsize=64)(hand_type.from_game_or_none)

    class Remembering(hand_type):
        @classmethod
        def from_game(cls, hole, board=()):
            if (hand := ranked(tuple(hole), tuple(board))) is None:
                raise ValueError("no hand")
            return hand

    return Remembering


@cache
def their_game(code):
    kind = LimitOmahaHiLo if code == "FO/8" else HandHistory.game_types[code]
    return type(kind.__name__, (kind,), {"hand_types": tuple(map(remembering, kind.hand_types))})


def their_state(code, table):
    kind = their_game(code)
    sizes = ("blinds_or_straddles", "bring_in", "small_bet", "big_bet", "min_bet")
    given = [table[name] for name in sizes if name in table]
    game = kind(AUTOMATED, table["ante_trimming_status"], table["antes"], *given)
    return game(table["starting_stacks"], len(table["antes"]))


class Match:
    """One hand in both engines."""

    def __init__(self, code, rng):
        self.variant, self.rng = VARIANTS[code], rng
        self.table = random_table(self.variant, rng)
        self.hand = Hand(dealt_game(code), self.table["starting_stacks"], our_stakes(self.table))
        self.dealer = Dealer(self.hand, rng)
        self.state = their_state(code, self.table)
        self.known = set()
        self.decisions = 0
        self._told = 0
        self._short_all_in = False  # in this round

    def play(self):
        while turn := self._next_turn():
            if isinstance(turn, BetTurn):
                action = self._bet(turn)
            elif isinstance(turn, DiscardTurn):
                assert self.state.stand_patter_or_discarder_index == turn.seat
                action = random_action(turn, self.rng)
                self.state.stand_pat_or_discard(self._cards(action.slots))
            else:
                action = Show()
            self.hand.act(turn.seat, action)
        while self.state.status:
            self.state.show_or_muck_hole_cards(True)
        if self.hand.stacks != self.state.stacks:
            raise Parted(self._why_paid_otherwise())

    def _cards(self, slots):
        return "".join(card_text(self.dealer.faces[slot]) for slot in slots)

    def _next_turn(self):
        """Deals PokerKit the cards that our hand was dealt."""
        turn, state = self.dealer.next_turn(), self.state
        for event in self.hand.events[self._told :]:
            if isinstance(event, Street):
                self._short_all_in = False
            elif isinstance(event, Dealt):
                self._pass_idle_check()
                while state.showdown_indices:
                    state.show_or_muck_hole_cards(True)
                if state.card_burning_status:
                    state.burn_card("??")
                if event.seat is not None:
                    state.deal_hole(self._cards(event.slots), event.seat)
                elif self.variant.stud and any(state.hole_dealing_statuses):
                    raise Parted(COMMON_CARD)
                else:
                    state.deal_board(self._cards(event.slots))
        self._told = len(self.hand.events)
        if state.card_burning_status and state.stand_patter_or_discarder_index is None:
            state.burn_card("??")  # for a draw in which all stood pat
        if not isinstance(turn, BetTurn):
            self._pass_idle_check()
        return turn

    def _pass_idle_check(self):
        state = self.state
        if state.actor_index is not None:
            with_chips = [i for i in state.player_indices if state.statuses[i] and state.stacks[i]]
            if with_chips != [state.actor_index] or state.checking_or_calling_amount:
                raise Parted(self._why_short("PokerKit asks a player whom we do not"))
            self.known.add(IDLE_CHECK)
            state.check_or_call()

    def _bet(self, turn):
        state = self.state
        self.decisions += 1
        if state.actor_index != turn.seat:
            raise Parted(self._why_short(f"PokerKit asks {state.actor_index}, not {turn}"))
        assert (state.effective_bring_in_amount or 0) == turn.bring_in
        if (state.checking_or_calling_amount or 0) != turn.to_call:
            raise Parted(self._why_short(f"{state.checking_or_calling_amount} to call, not {turn}"))
        least = state.min_completion_betting_or_raising_to_amount or 0
        most = state.max_completion_betting_or_raising_to_amount or 0
        action = random_action(turn, self.rng)
        if (least, most) != (turn.min_to, turn.max_to):
            self.known.add(self._why_raise_otherwise(turn, least, most))
            if isinstance(action, Raise) and not least <= action.to <= most:
                action = passive_action(turn)
        match action:
            case Fold():
                state.fold()
            case Check() | Call():
                state.check_or_call()
            case BringIn():
                state.post_bring_in()
            case Raise(to):
                self._note_raise(turn, to)
                state.complete_bet_or_raise_to(to)
        return action

    def _note_raise(self, turn, to):
        state = self.state
        full = state.street.min_completion_betting_or_raising_amount
        full = max(full, state.completion_betting_or_raising_amount)
        rise = to if turn.verb == "complete" else to - turn.level
        self._short_all_in |= to == turn.bet + turn.stack and rise < full

    def _short_post(self):
        """The cause, if the first round is open and its largest forced bet was paid in part."""
        if self.state.street_index not in (0, None):
            return None
        stakes, events = self.hand.stakes, self.hand.events
        if self.variant.stud:
            paid = [e.paid for e in events if isinstance(e, Acted) and e.verb == "bring-in"]
            return SHORT_BRING_IN if paid and paid[0] < stakes.bring_in else None
        posts = [e.amount for e in events if isinstance(e, Posted) and e.live]
        return SHORT_BLIND if max(posts, default=0) < max(stakes.seat_blinds) else None

    def _why_short(self, difference):
        cause = self._short_post()
        assert cause, difference
        return cause

    def _why_raise_otherwise(self, turn, least, most):
        if turn.bring_in == turn.stack == most:
            return ALL_IN_BRING_IN
        if self._short_all_in and self.variant.fixed:
            return LIMIT_ALL_IN
        if self._short_all_in and most and not turn.can_raise:
            return REOPENING
        full_raise = self.state.completion_betting_or_raising_amount
        if self._short_all_in and not most and turn.level - turn.bet >= full_raise:
            return FORGOTTEN_RAISE
        return self._why_short(f"PokerKit raises to {least}-{most}, not as in {turn}")

    def _why_paid_otherwise(self):
        ours, theirs = self.hand.stacks, self.state.stacks
        awards = [event for event in self.hand.events if isinstance(event, Awarded)]
        lows = {award.pot for award in awards if award.share == "low"}
        if lows and any(award.pot not in lows for award in awards):
            return LOW_PER_POT
        pushes = [op for op in self.state.operations if isinstance(op, pokerkit.ChipsPushing)]
        merged = len({push.pot_index for push in pushes}) < awards[0].pot_count
        ties = Counter((award.pot, award.share) for award in awards).values()
        odd_chips = sum(ties) - awards[0].pot_count
        moved = sum(max(0, mine - other) for mine, other in zip(ours, theirs, strict=True))
        assert moved <= odd_chips, f"we pay {ours}, and PokerKit {theirs}"
        if merged:
            return MERGED_POTS
        if self.variant.stud and max(ties) > 1:
            return STUD_ODD_CHIP
        assert max(ties) > 2, f"we pay {ours}, and PokerKit {theirs}"
        return ODD_CHIPS


def their_replay(text):
    """The stacks with which PokerKit ends a hand."""
    state = deque(HandHistory.loads(text), maxlen=1)[0]
    assert not state.status
    return state.stacks


def compare(seed, tally):
    code = list(VARIANTS)[seed % len(VARIANTS)]
    match = Match(code, Random(seed))
    hand, stacks = match.hand, match.table["starting_stacks"]
    try:
        match.play()
    except Parted as cause:
        match.known.add(str(cause))
        agreed = False
    else:
        agreed = True
    exported = agreed and seed % EXPORT_EVERY == 0
    if exported:
        text = write_phh(hand, stacks, [""] * len(stacks), match.dealer.faces)
        assert their_replay(text) == hand.stacks, text
    shown = any(isinstance(event, Shown) for event in hand.events)
    side_pots = any(isinstance(event, Awarded) and event.pot for event in hand.events)
    tally.update(match.known)
    tally.update(
        {
            "hands": 1,
            "betting decisions compared": match.decisions,
            "hands paid alike": agreed,
            "  of those, exported and replayed alike by PokerKit": exported,
            "  of those, with a showdown": agreed and shown,
            "  of those, with side pots": agreed and side_pots,
        }
    )


def run(seeds):
    """The counts, and a line for each difference that has no known cause."""
    tally, unexplained = Counter(), []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for seed in seeds:
            try:
                compare(seed, tally)
            except (AssertionError, ValueError) as error:
                unexplained.append(f"seed {seed}: {error!r}")
    return tally, unexplained


def main(hands=100_000):
    tally, unexplained = run(range(hands))
    causes = sorted(name for name in tally if name.startswith(("fault", "rule")))
    for name in (*(name for name in tally if name not in causes), *causes):
        print(f"{tally[name]:9,}  {name}")
    print(f"{len(unexplained):9,}  unexplained", *unexplained, sep="\n")
    return bool(unexplained)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
