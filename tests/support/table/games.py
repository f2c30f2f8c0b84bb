"""Small games that reach the corners of dealing which no bundled game does."""


def game(*sequences, most=10, decks=1):
    steps = "".join(f"<Sequence {sequence}/>" for sequence in sequences)
    return (
        f'<PokerGame name="Test game"><MinPlayers>2</MinPlayers><MaxPlayers>{most}</MaxPlayers>'
        f"<DecksOfCards>{decks}</DecksOfCards><Ante><StartingValue>5</StartingValue></Ante>"
        f'<Sequences><Sequence type="ante" call="no"/>{steps}</Sequences></PokerGame>'
    )


def deal(visibility, count=1, kind="player"):
    return f'type="dealcard" cardtype="{kind}" cardvisibility="{visibility}" count="{count}"'


def draw(shuffle):
    return (
        'type="discard" redealcardtype="player" returndiscardstodeck="yes" '
        f'shuffleondiscardreturn="{shuffle}"'
    )


BET = 'type="bet"'
EVERY_VISIBILITY = game(
    deal("player"),
    deal("opponents"),
    deal("none"),
    deal("none", kind="community"),
    BET,
    deal("all"),
    BET,
)
CHANGING = game(
    deal("none", 2),
    deal("opponents"),
    BET,
    'type="changecard" cardvisibility="none" newcardvisibility="player" maxchanges="1"',
    'type="changecard" cardvisibility="none" newcardvisibility="opponents"',
    BET,
    'type="changecard" cardvisibility="player" newcardtype="community" newcardvisibility="all"',
    deal("all", kind="community"),
    BET,
)
RESHUFFLED = game(deal("player", 2), deal("opponents"), BET, draw("yes"), deal("all"), BET, most=8)
UNDER_THE_STUB = game(deal("player", 9), BET, draw("no"), BET, draw("no"), BET, most=5)
TWO_DECKS = game(deal("player", 2), BET, deal("all", 3, "community"), BET, decks=2)
ODD_GAMES = (EVERY_VISIBILITY, CHANGING, RESHUFFLED, UNDER_THE_STUB, TWO_DECKS)
# Blinds, hidden cards and a card to come, in as few entries as a hand can have them.
SHORT = (
    game(deal("player", 2), BET, deal("all", 3, "community"))
    .replace(
        "<Ante><StartingValue>5</StartingValue></Ante>",
        "<SmallBlind>5</SmallBlind><BigBlind>10</BigBlind>",
    )
    .replace('type="ante" call="no"', 'type="blinds"')
)
