"""A game in one line, in poker players' words.

The line comes from the rules alone. A file's description, title and names for its streets and
boards can say anything, so none of them is used. A rule that has no phrase here is still flagged.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from games.cards import JOKER, RANKS, STANDARD_DECK, SUIT_NAMES
from games.ranking.rule import HandOrder, usual_ranks
from games.rules import model
from games.rules.cross import cross_of
from games.rules.model import Effect, Game
from games.slots import Kind, Visibility
from games.text.wording import counted, faces_text, listed

_LONGEST = 150  # characters: two rows of a screen
_MORE = "and more: read the rules"


class _Phrase(NamedTuple):
    text: str
    brief: str = ""  # for a narrow column; empty if it is not worth the room
    weight: int = 0  # the heavier ones get that room first


_UNEVEN = _Phrase("NOT THE SAME FOR EVERY SEAT", "UNEVEN", 9)
_UNUSUAL = _Phrase("special rules, so read them", "special", 8)
_ORDERS = {
    HandOrder.HIGH: _Phrase("high hand"),
    HandOrder.SHORT_DECK: _Phrase("high hand"),
    HandOrder.ACE_TO_FIVE: _Phrase("A-5 low", "A-5 low"),
    HandOrder.DEUCE_TO_SEVEN: _Phrase("2-7 low", "2-7 low"),
    HandOrder.BADUGI: _Phrase("badugi low", "4-suit low"),
    HandOrder.HIGH_CARD: _Phrase("high {}", "high {}"),
    HandOrder.LOW_CARD: _Phrase("low {}", "low {}"),
}
_HELD = {
    Visibility.PLAYER: "down",
    Visibility.ALL: "up",
    Visibility.OPPONENTS: "on the forehead",
    Visibility.NONE: "unseen",
}


def gist(game: Game) -> str:
    """Such as "4 down, 5 on the board; use exactly 2; high hand wins"."""
    texts = [phrase.text for phrase in _phrases(game) if phrase.text]
    line = "; ".join(texts)
    while len(line) > _LONGEST:
        texts.pop()
        line = "; ".join([*texts, _MORE])
    return line


def how_it_plays(game: Game) -> str:
    return f"The game: {gist(game)}."


def brief_gist(game: Game, room: int) -> str:
    """The whole line if it fits, or else what most sets the game apart: "stud, A-5 low"."""
    if len(line := gist(game)) <= room:
        return line
    phrases = list({each.brief: each for each in _phrases(game) if each.brief}.values())
    kept: list[_Phrase] = []
    for phrase in sorted(phrases, key=lambda each: -each.weight):
        if not kept or len(", ".join(each.brief for each in (*kept, phrase))) <= room:
            kept.append(phrase)
    return ", ".join(each.brief for each in phrases if each in kept)


@lru_cache(maxsize=256)
def _phrases(game: Game) -> tuple[_Phrase, ...]:
    """Warnings come first, where no shortening can drop them."""
    warnings = [_UNEVEN] * _is_uneven(game) + [_UNUSUAL] * _is_unusual(game)
    parts = _exchanges(game), _deck(game), _wilds(game), _upcard_rules(game), _showdown(game)
    return *warnings, *_deal(game), *(phrase for part in parts for phrase in part)


def _is_uneven(game: Game) -> bool:
    """Forced bets and openers always go by seat. Cards should not."""
    about_cards = model.DealStep | model.PickingStep
    return any(isinstance(step, about_cards) and step.seats_left is not None for step in game.steps)


def _is_unusual(game: Game) -> bool:
    def only_turns_up_the_board(step: model.ChangeStep) -> bool:
        return step.kind is Kind.COMMUNITY and step.new_kind in (None, Kind.COMMUNITY)

    def is_plain(step: model.DiscardStep) -> bool:
        redeals = step.redeal_kind in (None, Kind.PLAYER)
        return redeals and step.redeal_visibility in (None, Visibility.PLAYER)

    rules = [share.rule for share in game.shares]
    return (
        not all(map(only_turns_up_the_board, game.steps_of(model.ChangeStep)))
        or not all(map(is_plain, game.steps_of(model.DiscardStep)))
        or any(step.kind is Kind.NONE and step.to_players for step in game.deals)
        or any(rule.ranks != usual_ranks(rule.order, rule.ranks) for rule in rules)
        or len({_cards_used(game, s) for s in game.shares if not s.rule.order.is_single_card}) > 1
        or {name for share in game.shares for name in share.boards} != set(game.boards or [""])
    )


def _held(game: Game) -> Counter[Visibility]:
    """The cards that every player is dealt."""
    held = Counter[Visibility]()
    for step in game.deals:
        if step.kind is Kind.PLAYER and step.seats_left is None:
            held[step.visibility] += step.count
    return held


def _board_sizes(game: Game) -> list[int]:
    deals = [step for step in game.deals if step.kind is Kind.COMMUNITY]
    return [
        sum(step.count for step in deals if not step.boards or name in step.boards)
        for name in game.boards or [""]
    ]


def _deal(game: Game) -> Iterator[_Phrase]:
    held, sizes = _held(game), _board_sizes(game)
    own = ", ".join(f"{held[seen]} {word}" for seen, word in _HELD.items() if held[seen])
    own = own or "no cards of your own"
    if set(held) == {Visibility.PLAYER, Visibility.ALL} and not any(sizes):
        yield _Phrase(f"stud, {own}", "stud", 2)
        yield _Phrase("", f"{held.total()} cards", -1)
    elif cross := cross_of(game):
        board = f"{cross.height + cross.width - 1} in a cross"
        yield _Phrase(f"{own}, {board}", f"{own}, {board}", 2)
    elif len(sizes) > 1:
        boards, each = f"{len(sizes)} boards", listed(list(dict.fromkeys(map(str, sizes))))
        yield _Phrase(f"{own}, {boards} of {each}", boards, 2)
    elif sizes[0]:
        early = _board_before_betting(game)
        first = f" ({early} before any bet)" if early else ""
        yield _Phrase(f"{own}, {sizes[0]} on the board{first}", own, 2)
        yield _Phrase("", f"{early} up early" if early else f"{sizes[0]} shared", -1)
    else:
        yield _Phrase(own, own)


def _board_before_betting(game: Game) -> int:
    cards = 0
    for step in game.steps:
        if isinstance(step, model.BetStep):
            return cards
        if isinstance(step, model.DealStep) and step.kind is Kind.COMMUNITY:
            cards += step.count
    return 0


def _exchanges(game: Game) -> Iterator[_Phrase]:
    draws = [step for step in game.steps_of(model.DiscardStep) if step.is_draw]
    if draws:
        spans = {(step.least, step.most) for step in draws}
        size = f" of {_how_many(draws[0])}" if len(spans) == 1 and spans != {(0, None)} else ""
        yield _Phrase(counted(len(draws), "draw") + size, counted(len(draws), "draw"), 2)
    has_flop = False
    for step in game.steps:
        if isinstance(step, model.DealStep):
            has_flop |= step.kind is Kind.COMMUNITY
        elif isinstance(step, model.DiscardStep) and not step.is_draw:
            brief = f"discard {_how_many(step)}"
            when = (" after the flop" if has_flop else " preflop") * any(_board_sizes(game))
            yield _Phrase(brief + when, brief)
        elif isinstance(step, model.ExposeStep):
            yield _Phrase(f"turn up {step.most} of your choice", "roll your own")


def _how_many(step: model.DiscardStep) -> str:
    if step.most is None:
        return f"{step.least} or more" if step.least else "any"
    if step.least == step.most:
        return str(step.most)
    return f"{step.least} to {step.most}" if step.least else f"up to {step.most}"


def _deck(game: Game) -> Iterator[_Phrase]:
    cards = [card for card in game.deck if card != JOKER]
    decks, rest = divmod(len(cards), len(STANDARD_DECK))
    if rest or len(set(cards)) < len(STANDARD_DECK):
        yield _Phrase(f"{len(cards)}-card deck", f"{len(cards)} cards")
    elif decks > 1:
        yield _Phrase(f"{decks} decks", f"{decks} decks")


def _wilds(game: Game) -> Iterator[_Phrase]:
    jokers = game.deck.count(JOKER)
    wilds = [faces_text(game.wilds - {JOKER})] + [counted(jokers, "joker")] * bool(jokers)
    if named := listed(list(filter(None, wilds))):
        yield _Phrase(f"{named} wild", f"{named} wild" if len(named) < 17 else "wild cards", 4)
    for by in dict.fromkeys(step.wild for step in game.deals if step.wild):
        what = "a turned card" + ("" if by is model.WildBy.CARD else f"'s {by}")
        yield _Phrase(f"{what} is wild", "wild cards", 4)


def _upcard_rules(game: Game) -> Iterator[_Phrase]:
    for trigger in game.triggers:
        price = " the pot" * trigger.price_is_pot
        effects = {
            Effect.EXTRA_CARD: f"buy a card{price and ' for'}{price}"
            if trigger.asks
            else "get a free card",
            Effect.PAY: f"pay{price}",
            Effect.PAY_OR_FOLD: f"pay{price} or fold",
            Effect.NEXT_IS_WILD: "make the next card wild",
        }
        yield _Phrase(f"{faces_text(trigger.faces)} up {effects[trigger.effect]}")


def _cards_used(game: Game, share: model.Share) -> str:
    rule = share.rule
    if rule.plays_any:
        return ""
    counts = [own for own, _ in rule.splits(_held(game).total(), max(_board_sizes(game)))]
    if len(counts) < 2:
        return f"exactly {counts[0]}" if counts else "a set number"
    return f"{counts[0]} to {counts[-1]}"


def _showdown(game: Game) -> Iterator[_Phrase]:
    hands = [share for share in game.shares if not share.rule.order.is_single_card]
    if hands and (used := _cards_used(game, hands[0])):
        yield _Phrase(f"use {used}", f"use {used.removeprefix('exactly ')}")
    if len({share.boards for share in game.shares}) > 1:
        yield _Phrase("a pot for each")
    elif len(game.shares[0].boards) > 1:
        yield _Phrase("use one line" if cross_of(game) else "use any one board")
    if any(share.rule.order is HandOrder.SHORT_DECK for share in game.shares):
        yield _Phrase("flush beats full house")
    winners = list(dict.fromkeys(map(_winner, game.shares)))
    if len(winners) == 1:
        yield _Phrase(f"{winners[0].text} wins", winners[0].brief, 3)
    else:
        first, *others = (winner.text.replace("high hand", "high") for winner in winners)
        is_hi_lo = first == "high" and game.shares[-1].rule.order is HandOrder.ACE_TO_FIVE
        yield _Phrase(f"{first} splits with {listed(others)}", "hi/lo" if is_hi_lo else "split", 3)


def _winner(share: model.Share) -> _Phrase:
    rule = share.rule
    card = "card" if rule.suit is None else SUIT_NAMES[rule.suit][:-1]
    text, brief = (part.format(card) for part in _ORDERS[rule.order][:2])
    if rule.qualifier is not None:
        least = RANKS[rule.qualifier].replace("T", "10")
        if rule.order is HandOrder.ACE_TO_FIVE:
            text = f"{least}-low"
        else:
            pair = least if rule.order.is_low or rule.order.is_single_card else f"pair of {least}s"
            text += f" ({pair} or better)"
    if share.face_down:
        text += " in the hole"
    elif rule.order.is_single_card and not (rule.from_hole[1] and rule.from_board[1]):
        text += " in hand" if rule.from_hole[1] else " on the board"
    return _Phrase(text, brief)
