"""Events as plain sentences."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from games import events
from games.actions import Discard, Raise, Verb
from games.cards import cards_text
from games.events import Post
from games.slots import Kind, Visibility
from games.text.results import pot_name
from games.text.wording import PLAYS, SEEN_BY, counted, faces_text, listed

Amounts = Callable[[int], int | Decimal]  # what a number of chips is called

_VERBS = {
    Verb.FOLD: "folds",
    Verb.CHECK: "checks",
    Verb.CALL: "calls {paid}",
    Verb.BET: "bets {to}",
    Verb.RAISE: "raises to {to}",
    Verb.COMPLETE: "completes to {to}",
    Verb.BRING_IN: "brings in for {paid}",
    Verb.EXPOSE: "chooses what to turn up",
    Verb.ACCEPT: "accepts",
    Verb.DECLINE: "declines",
    Verb.MUCK: "mucks",
}
_POSTS = {
    Post.ANTE: "antes {}",
    Post.BOMB_POT: "antes {} for the bomb pot",
    Post.SMALL_BLIND: "posts the small blind, {}",
    Post.BIG_BLIND: "posts the big blind, {}",
    Post.STRADDLE: "straddles for {}",
    Post.PAYMENT: "pays {} into the pot",
    Post.COMING_IN: "posts {} to come in",
    Post.MISSED: "pays {} for a missed blind or ante",
}


def narrate(event: events.Event, names: Sequence[str], amount: Amounts = int) -> str | None:
    """One sentence, or None for an event that is not worth one. `names` follows the seats."""
    match event:
        case events.Posted():
            posted = _POSTS[event.post].format(amount(event.amount))
            return f"{names[event.seat]} {posted}{_all_in(event.all_in)}."
        case events.Street():
            return f"-- {event.name} --"  # marked, so that a game file cannot fake an event
        case events.Dealt():
            return _dealt(event, names)
        case events.Acted():
            return f"{names[event.seat]} {_acted(event, amount)}."
        case events.Killed():
            return f"{names[event.seat]} {'is away' if event.absent else 'is out of the hand'}."
        case events.Changed():
            return _changed(event, names)
        case events.Revealed(seat=None):
            return f"The dealer turns up {cards_text(event.faces)}."
        case events.Revealed(seat=int(seat), showing=False):
            return f"{names[seat]} turns up {cards_text(event.faces)}."
        case events.WildsChanged():
            return f"Wild now: {faces_text(event.wilds) or 'nothing'}."
        case events.Recycled():
            where = "Shuffled into" if event.shuffled else "Put under"
            return f"{where} the deck: {counted(len(event.slots), 'card')}."
        case events.RunTwice():
            return "The rest of the board is run twice."
        case events.Shown():
            hands = "; ".join(event.hands) or "no hand that qualifies"
            return f"{names[event.seat]} shows {cards_text(event.faces) or 'no cards'}: {hands}."
        case events.Uncalled():
            return f"{names[event.seat]} takes back {amount(event.amount)} that nobody called."
        case events.Awarded():
            return f"{names[event.seat]} wins {amount(event.amount)}{_awarded(event)}."
    return None


def _all_in(all_in: bool) -> str:
    return " and is all-in" if all_in else ""


def _acted(event: events.Acted, amount: Amounts) -> str:
    action = event.action
    if isinstance(action, Discard):
        return f"discards {counted(len(action.slots), 'card')}" if action.slots else "stands pat"
    to = action.to if isinstance(action, Raise) else 0
    return _VERBS[event.verb].format(paid=amount(event.paid), to=amount(to)) + _all_in(event.all_in)


def _dealt(event: events.Dealt, names: Sequence[str]) -> str | None:
    faces = cards_text(face for face in event.faces if face is not None)
    hidden = counted(len(event.slots), "card")
    if event.seat is not None:
        if not faces and event.visibility is not Visibility.PLAYER:
            hidden += f", {SEEN_BY[event.visibility]}"
        return f"{names[event.seat]} is dealt {faces or hidden}."
    if event.kind is Kind.NONE:
        return f"The dealer turns up {faces}, which does not play." if faces else None
    labels = [*event.boards, *([f"run {event.run}"] if event.run else [])]
    board = f"Board ({', '.join(labels)})" if labels else "Board"
    return f"{board}: {faces or hidden + ' face down'}."


def _changed(event: events.Changed, names: Sequence[str]) -> str:
    whose = "the board's" if event.seat is None else f"{names[event.seat]}'s"
    states = [PLAYS[event.kind]] if event.kind else []
    states += [SEEN_BY[event.visibility]] if event.visibility else []
    verb = "is" if len(event.slots) == 1 else "are"
    return f"Now {len(event.slots)} of {whose} cards {verb} {listed(states)}."


def _awarded(event: events.Awarded) -> str:
    text = ""
    if pot := pot_name(event):
        text += f" from {'the ' * pot.endswith('pot')}{pot}"
    if event.share:
        text += f" ({event.share})"
    return f"{text} with {event.hand}" if event.hand else text
