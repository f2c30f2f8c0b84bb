"""Questions about the deck, wild cards, face-up rules and who wins."""

from cli.questions import ask, ask_number, pick
from cli.wizard.draft import BLANK, Draft, deal, element, step
from games.format.loader import GameError

_OTHER = "other"
_WILDS = (
    ("", "Nothing", ""),
    ("2", "Deuces", ""),
    ("Jh Js", "One-eyed jacks", ""),
    ("jokers", "Jokers", "added to the deck"),
    (_OTHER, "Other cards", "any ranks, suits or single cards"),
)
_DECKS = (
    ("", "All 52 cards", ""),
    ("6-A", "Short deck", "sixes to aces"),
    (_OTHER, "Other cards", ""),
)
_HIGH = {"ranking": "high"}
_LOW = {"ranking": "ace-to-five"}
_SPADE = {"suit": "spades", "facedown": "yes", "boardcards": "0"}
_WINNERS: tuple[tuple[tuple[dict[str, str], ...], str, str], ...] = (
    ((_HIGH,), "The best hand", ""),
    ((_HIGH, _LOW | {"qualifier": "8"}), "High and low split", "a low must be eight or better"),
    ((_HIGH, _LOW), "High and any low split", ""),
    ((_LOW,), "The lowest, ace to five", "as in razz"),
    (({"ranking": "deuce-to-seven"},), "The lowest, deuce to seven", "straights and flushes count"),
    (({"ranking": "badugi"},), "The best badugi", "four ranks and four suits, low"),
    (({"ranking": "short-deck"},), "The best short-deck hand", "a flush beats a full house"),
    ((_HIGH, _SPADE | {"ranking": "high-card"}), "High and high spade split", "in the hole"),
    ((_HIGH, _SPADE | {"ranking": "low-card"}), "High and low spade split", "in the hole"),
)
_HOLE_CARDS = (
    ("", "Any number", "as in hold'em"),
    ("2", "Exactly two", "as in Omaha"),
    ("0-2", "At most two", ""),
    ("1-5", "At least one", ""),
)
_BOARD_SHARES = (
    (True, "Each board has its share of the pot", ""),
    (False, "Each player uses their best board", ""),
)
_EFFECTS = (
    ("extracard", "The player gets an extra card", ""),
    ("payorfold", "The player matches the pot or folds", ""),
    ("pay", "The player pays the smallest bet", ""),
    ("nextiswild", "The next card face up is wild", "as in follow the queen"),
    ("", "Remove all such rules", ""),
)
_PRICES = {"payorfold": "pot", "pay": "MinBet"}


def _ask_cards(default: str = "") -> str:
    return ask("Which cards? (such as: 3 9, queens, 6-A, hearts, Qs)", _card_list_problem, default)


def _card_list_problem(text: str) -> str | None:
    if not text or not text.isprintable():
        return "Name some cards, or press Escape to go back."
    trial = Draft(BLANK)
    trial.steps = [deal("player", "player"), step("bet")]
    trial.set("WildCards", text)
    try:
        trial.game()
    except GameError as error:
        return error.problems[0].suggestion
    return None


def ask_wilds(draft: Draft) -> None:
    present = draft.text("WildCards") or ("jokers" if draft.number("Jokers") else "")
    listed = any(present == value for value, _, _ in _WILDS)
    wilds = pick("What is wild?", _WILDS, present if listed else _OTHER)
    if wilds == _OTHER:
        wilds = _ask_cards(present)
    has_jokers = "joker" in wilds.lower()
    jokers = ask_number("How many jokers?", 1, 8, draft.number("Jokers", 2)) if has_jokers else 0
    draft.set("Jokers", jokers)
    draft.set("WildCards", None if wilds == "jokers" else wilds)


def ask_deck(draft: Draft) -> None:
    present = draft.text("DeckCards")
    usual = present if present in ("", "6-A") else _OTHER
    cards = pick("Which cards are in the deck?", _DECKS, usual)
    draft.set("DeckCards", _ask_cards(present) if cards == _OTHER else cards)
    decks = draft.number("DecksOfCards", 1)
    decks = ask_number("How many decks are shuffled together?", 1, 4, decks)
    draft.set("DecksOfCards", decks if decks > 1 else None)
    draft.set("MaxPlayers", None)
    try:
        game = draft.game()
    except GameError:
        return  # the review says what is wrong
    least, most = game.min_players, game.max_players
    seats = ask_number(f"How many may play? (the deck allows {most})", least, most, most)
    draft.set("MaxPlayers", seats if seats < most else None)


def ask_winner(draft: Draft) -> None:
    present = draft.root.findall("Showdown/Hand")
    rankings = [(hand.get("ranking"), hand.get("qualifier")) for hand in present]
    same = [h for h, *_ in _WINNERS if rankings == [(e["ranking"], e.get("qualifier")) for e in h]]
    hands = pick("Who wins the pot?", _WINNERS, same[0] if same else None)
    own = ""
    if draft.has_board:
        usual = present[0].get("holecards") if present else None
        own = pick("How many of a player's own cards must play?", _HOLE_CARDS, usual)
    separate = len(draft.boards) > 1 and pick("How do the boards count?", _BOARD_SHARES)
    showdown = element("Showdown")
    for board in draft.boards if separate else [""]:
        for hand in hands:
            holecards = None if "suit" in hand else own
            showdown.append(element("Hand", board=board, **hand, holecards=holecards))
    draft.replace("Showdown", [showdown])


def ask_upcard_rule(draft: Draft) -> None:
    options = _EFFECTS if draft.root.find("WhenFaceUp") is not None else _EFFECTS[:-1]
    effect = pick("What happens when a certain card is dealt face up?", options)
    if effect:
        rule = element("WhenFaceUp", cards=_ask_cards(), then=effect, amount=_PRICES.get(effect))
        draft.root.append(rule)
    else:
        draft.replace("WhenFaceUp", ())
