"""Games with small decks, since a pin's size and the time to check it go by the card."""

from tests.night.games import BET, deal, draw

ANTE = 'type="ante" call="no"'
BLINDS = 'type="blinds"'
BURN = 'type="dealcard"'
BOARD = deal("all", kind="community")


def game(name, deck, *steps, most=3, head="<Ante>5</Ante>", showdown=""):
    sequences = "".join(f"<Sequence {step}/>" for step in steps)
    showdown = showdown and f"<Showdown>{showdown}</Showdown>"
    limit = f"<MaxPlayers>{most}</MaxPlayers>" if most else ""
    return (
        f'<PokerGame name="{name}">{limit}<DeckCards>{deck}</DeckCards>'
        f"{head}<Sequences>{sequences}</Sequences>{showdown}</PokerGame>"
    )


def rising(stake, start, when, expression):
    rules = f"<ChangeRules>{when}<Expression>{expression}</Expression></ChangeRules>"
    return f"<{stake}><StartingValue>{start}</StartingValue>{rules}</{stake}>"


_BIG_BLIND = "<BigBlind>10</BigBlind>"
_ONE_AND_ONE = (BLINDS, deal("player"), BET, f'{BOARD} street="Flop"', BET)
SMALL = game("Small", "As Ah Ks Kh Qs Qh Js", *_ONE_AND_ONE, most=6, head=_BIG_BLIND)
FOR_TWO = game("For two", "As Ks Qs", ANTE, deal("player"), BET, most=2)
FOREHEAD = game(
    "Forehead",
    "Q-A",
    *(ANTE, deal("player"), deal("opponents"), BET, BOARD, BET),
    most=4,
)
TWO_STREETS = game(
    "Two streets",
    "Q-A",
    *(BLINDS, deal("player"), BET, BURN, BOARD, BET, BOARD, BET),
    most=4,
    head=_BIG_BLIND,
)
RISING = game(
    "Rising",
    "A Ks",
    *('type="ante" payer="bigblind"', *_ONE_AND_ONE),
    head=rising("BigBlind", 10, "<Deals>2</Deals>", "value 3 * 2 / deals +")
    + rising("Ante", 3, "<Minutes>1</Minutes>", "value minutes + 1 -")
    + rising("SmallBlind", 4, "<Deals>1</Deals>", "value 2 + deals 2 - /"),
)
STUD = game(
    "Little stud",
    "Q-A Js",
    *(ANTE, deal("player"), deal("all"), f'{BET} bringin="yes"', deal("all")),
    f'{BET} opener="bestshowing" minbet="BigBet"',
    f'{deal("player")} ifshort="community"',
    f'{BET} opener="leftofdealer"',
    most=4,
    head='<Ante>1</Ante><MinBet>7</MinBet><Betting limit="fixed" betcap="3"/>',
    showdown='<Hand ranking="high"/><Hand ranking="ace-to-five"/>',
)
FACE_UP = game(
    "Face-up rules",
    "J-A",
    *(ANTE, deal("player"), deal("all"), BET, deal("all"), BET),
    head="<Ante>5</Ante><Jokers>1</Jokers>"
    '<WhenFaceUp cards="As Ah" then="extracard"/>'
    '<WhenFaceUp cards="Ad Ac Js" then="extracard" amount="7" cardvisibility="all"/>'
    '<WhenFaceUp cards="K" then="payorfold" amount="pot"/>'
    '<WhenFaceUp cards="J" then="pay" amount="Ante"/>'
    '<WhenFaceUp cards="Q" then="nextiswild"/>',
)
CHANGING = game(
    "Changing",
    "J-A",
    *(ANTE, deal("none", 2), deal("opponents"), deal("none", 2, "community"), BET),
    'type="changecard" cardvisibility="none" newcardvisibility="player" maxchanges="1"',
    'type="changecard" cardvisibility="none" newcardvisibility="opponents"',
    'type="changecard" cardtype="community" newcardtype="player" newcardvisibility="player" '
    'maxchanges="1" seatsleftofdealer="1"',
    'type="wait" seconds="1"',
    'type="expose" cardvisibility="player"',
    'type="changecard" cardvisibility="opponents" newcardtype="community" maxchanges="1"',
    f'{BOARD} makeswild="rank"',
    f'{BET} limit="pot"',
)
RESHUFFLED = game(
    "Reshuffled",
    "Q-A",
    *(ANTE, deal("player", 2), deal("opponents"), BET, draw("yes"), deal("all"), BET),
)
UNDER_THE_STUB = game(
    "Under the stub",
    "K A",
    *(ANTE, deal("player", 2), BET, f'{draw("no")} mindiscards="1"'),
    *(f'{draw("no")} mindiscards="1"', BET),
)
SHORT_DRAW = game(
    "Short draw",
    "K A Qs",
    *(ANTE, deal("player", 2), BET),
    'type="discard" redealcardtype="player" mindiscards="1" ifshort="reshuffle"',
    'type="discard" mindiscards="1" maxdiscards="1"',
    f'{deal("player")} ifshort="reshuffle"',
    f'{BET} limit="spread" minbet="2" maxbet="30"',
    showdown='<Hand ranking="badugi"/>',
)
TWO_BOARDS = game(
    "Two boards",
    "A 2 3",
    'type="ante" seatsleftofdealer="1" amount="3"',
    'type="ante" amount="2"',
    deal("player", 2),
    f'{BET} seatsleftofdealer="2"',
    *(f'{BOARD} board="top"', f'{BOARD} board="bottom" makeswild="card"', BET),
    head="<DecksOfCards>2</DecksOfCards>",
    showdown='<Hand board="top" holecards="1"/><Hand board="top" ranking="low-card" suit="spades"/>'
    '<Hand board="bottom" ranking="deuce-to-seven"/>',
)
# With one rank and an odd pot, every showdown is a tie that leaves a chip over.
_ODD_POT = (ANTE, 'type="ante" call="no" amount="1" seatsleftofdealer="0"')
TIE = game("Tie", "A", *_ODD_POT, deal("player"), BET)
TIE_FACE_UP = game("Tie face up", "A", *_ODD_POT, deal("all"), BET)
NOBODY_QUALIFIES = game(
    "Nobody qualifies",
    "2 3 As Ah",
    *_ODD_POT,
    deal("player", 2),
    BET,
    showdown='<Hand qualifier="A"/>',
)
FOR_AS_MANY_AS_FIT = game("Three cards", "As Ks Qs", ANTE, deal("player"), BET, most=None)
NO_PAIR = game(
    "No pair", "2-A", *_ODD_POT, deal("player", 2), BET, showdown='<Hand qualifier="A"/>'
)
TO_THE_BOARD = game(
    "To the board",
    "Q-A",
    *(ANTE, deal("player"), deal("none"), deal("none", kind="community"), BET),
    'type="discard" discardcardvisibility="player" mindiscards="1" redealcardtype="community"',
    'type="discard" discardcardvisibility="player"',
    'type="changecard" cardtype="community" cardvisibility="none" newcardtype="none"',
    'type="changecard" cardvisibility="none" newcardvisibility="all"',
    'type="changecard" cardvisibility="opponents" newcardvisibility="all"',
    'type="expose"',
    BET,
)
MUCK_RESHUFFLED = game(
    "Muck reshuffled",
    "K A Qs Qh",
    *(ANTE, deal("player", 2), BET),
    'type="discard" mindiscards="1" maxdiscards="1" redealcardtype="player"',
    *(BOARD, f'{deal("player")} ifshort="reshuffle"', BET),
)
