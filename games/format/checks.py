"""Errors and warnings about a game as a whole, once each part of its file has been read."""

from collections.abc import Iterator
from math import comb

from games.format.errors import ProblemList
from games.ranking.rule import HAND_SIZE
from games.rules import model
from games.rules.capacity import CardUse, Shortage, card_use, most_players
from games.rules.model import Game, IfShort, Stake, Step
from games.slots import NEEDS_OWNER, Kind, Visibility
from games.text.wording import counted

MAX_BOARDS = 8
MAX_PILE = 52  # cards in one hand, or on the board
MAX_CARDS_DEALT = 2_000
MAX_TOTAL_WAIT = 3_600
LONG_TOTAL_WAIT = 120
# Ranking tries equivalent choices of cards only once, so no hand costs more than this.
_COSTLIEST_HAND = 100_000
MAX_COMBINATIONS = 2 * _COSTLIEST_HAND

# The stake that a file must set in order to use each of these. The other stakes have defaults.
_NO_DEFAULT = {
    Stake.SMALL_BLIND: Stake.BIG_BLIND,
    Stake.BIG_BLIND: Stake.BIG_BLIND,
    Stake.MAX_BET: Stake.MAX_BET,
}


def check_steps(game: Game, problems: ProblemList) -> None:
    for step in game.steps:
        for cause, suggestion in _errors_in(step):
            problems.error(step.line, cause, suggestion)
        for cause, suggestion in _warnings_about(step):
            problems.warn(step.line, cause, suggestion)
    if len(game.boards) > MAX_BOARDS:
        problems.error(0, f"The game has more than {MAX_BOARDS} boards.", "Use fewer board names.")
    _check_stakes(game, problems)
    waits = game.steps_of(model.WaitStep)
    if (total := sum(step.seconds for step in waits)) > LONG_TOTAL_WAIT:
        tell = problems.error if total > MAX_TOTAL_WAIT else problems.warn
        tell(waits[-1].line, f"Every hand waits {total} seconds in all.", "Shorten the waits.")
    _check_upcards(game, problems)


def _errors_in(step: Step) -> Iterator[tuple[str, str]]:
    match step:
        case model.AnteStep(big_blind_pays=True, seats_left=int()):
            yield "This ante names two payers.", "Keep payer or seatsleftofdealer."
        case model.ChangeStep(kind=Kind.COMMUNITY, new_kind=Kind.PLAYER):
            if step.seats_left is None:
                yield "Nothing says who takes the board card.", "Add seatsleftofdealer."
        case model.ChangeStep(kind=Kind.COMMUNITY) if step.new_visibility in NEEDS_OWNER:
            yield "A board card has no owner to see it.", 'Use newcardvisibility="all".'
        case model.DealStep():
            if step.kind is Kind.COMMUNITY and step.visibility in NEEDS_OWNER:
                yield "A community card has no owner to see it.", 'Use cardvisibility="all".'
            if step.boards and step.kind is not Kind.COMMUNITY:
                yield "Only community cards lie on a board.", 'Use cardtype="community".'
            if step.if_short is IfShort.COMMUNITY and step.kind is not Kind.PLAYER:
                cause = "A community card can only stand in for players' cards."
                yield cause, 'Use cardtype="player" or ifshort="reshuffle".'
            never_seen = step.kind is Kind.NONE and step.visibility is Visibility.NONE
            if step.wild and (step.to_players or never_seen):
                cause = "Only a card turned up in the middle can make others wild."
                yield cause, 'Use cardtype="community" or "none", with cardvisibility="all".'


def _warnings_about(step: Step) -> Iterator[tuple[str, str]]:
    if isinstance(step, model.ChangeStep) and not (step.new_kind or step.new_visibility):
        yield "This step changes nothing.", "Add newcardtype or newcardvisibility."
    if isinstance(step, model.DiscardStep):
        if step.shuffles and not step.returns:
            cause = "There is no shuffle, as the discards are not returned."
            yield cause, 'Add returndiscardstodeck="yes".'
        if step.redeal_visibility and step.redeal_kind is None:
            yield "The discards are not replaced.", 'Add redealcardtype="player".'


def _stakes_used(step: Step) -> list[object]:
    if isinstance(step, model.AnteStep):
        return [step.amount]
    if isinstance(step, model.BlindsStep):
        return [Stake.BIG_BLIND, Stake.SMALL_BLIND]
    if isinstance(step, model.BetStep):
        return [step.least, step.most, Stake.BRING_IN if step.bring_in else None]
    return []


def _check_stakes(game: Game, problems: ProblemList) -> None:
    stated = {rule.stake for rule in game.stakes}
    uses = [(step.line, amount) for step in game.steps for amount in _stakes_used(step)]
    uses += [(0, trigger.price) for trigger in game.triggers]
    first_use = {amount: line for line, amount in reversed(uses) if isinstance(amount, Stake)}
    missing = {_NO_DEFAULT[s]: line for s, line in first_use.items() if s in _NO_DEFAULT}
    for stake, line in missing.items():
        if stake not in stated:
            problems.error(line, f"The game uses {stake} but does not set it.", f"Add <{stake}>.")
    if Stake.ANTE in first_use and Stake.ANTE not in stated:
        problems.warn(first_use[Stake.ANTE], "The ante is 0.", "Add <Ante> to set it.")
    for stake in Stake:
        if stake in stated and stake not in first_use and stake is not Stake.MIN_BET:
            problems.warn(0, f"No sequence uses <{stake}>.", "Add one that does, or remove it.")


def _check_upcards(game: Game, problems: ProblemList) -> None:
    if game.triggers and not game.deals_upcards:
        cause = "<WhenFaceUp> never applies, as no player is dealt a card face up."
        problems.warn(0, cause, 'Deal one with cardtype="player" cardvisibility="all".')
    if game.wilds and game.wilds.isdisjoint(game.deck):
        cause = "None of the wild cards is in the deck."
        problems.warn(0, cause, "Check <DeckCards> and <Jokers>.")
    for step in game.steps:
        if isinstance(step, model.BetStep):
            if step.opener.is_by_upcards:
                cause = "No card is showing yet, so the player left of the dealer opens."
                problems.warn(step.line, cause, "Deal a card face up first.")
        elif (
            isinstance(step, model.DealStep) and (step.deals_upcards or step.kind is Kind.NONE)
        ) or isinstance(step, model.PickingStep):
            return


def check_cards(game: Game, problems: ProblemList) -> None:
    """Follows the cards through the game at every table size."""
    uses: list[CardUse] = []
    for players in range(game.min_players, game.max_players + 1):
        uses.append(card_use(game, players))
        if shortage := uses[-1].shortage:
            _report_shortage(game, players, shortage, problems)
            return
    for index, step in enumerate(game.steps):
        if all(index in use.matching_nothing for use in uses):
            cause = "This step can never match a card."
            problems.warn(step.line, cause, "Check its filters against the cards dealt before it.")
        if any(index in use.hiding_seen_cards for use in uses):
            cause = "This step hides a card from someone who has already seen it."
            problems.warn(step.line, cause, "Whoever saw the card will go on seeing it.")
    _check_size(game, uses, problems)


def _check_size(game: Game, uses: list[CardUse], problems: ProblemList) -> None:
    held, board = max(p.most_held for p in uses), max(p.most_on_board for p in uses)
    boards = sum(len(share.boards) for share in game.shares)
    openings = sum(step.opener.is_by_upcards for step in game.steps_of(model.BetStep))
    if max(held, board) > MAX_PILE:
        cause = f"A player or the board can get {max(held, board)} cards; the limit is {MAX_PILE}."
        problems.error(0, cause, "Deal fewer cards.")
    elif uses[-1].cards_from(0, game.max_players) + uses[-1].extra_cards > MAX_CARDS_DEALT:
        problems.error(0, f"A hand can deal over {MAX_CARDS_DEALT:,} cards.", "Deal fewer cards.")
    elif boards * _combinations(held + board) + openings * _combinations(held) > MAX_COMBINATIONS:
        cause = "The hands have too many combinations of cards to judge quickly."
        problems.error(0, cause, "Use fewer cards, boards or hands.")
    elif not held + board:
        cause = "Nobody has a card, so every showdown ties."
        problems.warn(0, cause, 'Deal with cardtype="player".')


def _combinations(cards: int) -> int:
    return min(comb(cards, HAND_SIZE), _COSTLIEST_HAND)


def _report_shortage(game: Game, players: int, shortage: Shortage, problems: ProblemList) -> None:
    step, wanted, left = shortage
    name = "discard" if isinstance(step, model.DiscardStep) else "dealcard"
    cause = (
        f"With {players} players the deck can run out at this {name} step: it may need "
        f"{counted(wanted, 'card')} with {left} left."
    )
    fixes = [f"Set MaxPlayers to {most_players(game)}"] if players > game.min_players else []
    fixes.append("add a deck" if fixes else "Add a deck")
    if isinstance(step, model.DiscardStep):
        fixes.append('add ifshort="reshuffle"')
    elif isinstance(step, model.DealStep) and step.kind is Kind.PLAYER and step.count <= left:
        fixes.append('add ifshort="community" for one shared card')
    problems.error(step.line, cause, f"{', or '.join(fixes)}.")
