"""`club`: its page, and requests to the club. The club itself reads the names and answers."""

from pathlib import Path

from cli.console.input.intents import Intent, Mistake, NotACommand, Page
from mentalpoker.client.commands import ClubCommand
from mentalpoker.client.view import Phase, TableView

# By its first word: what may follow it, and what it does.
REQUESTS = {
    "paid": ("NAME [CHIPS]", "Record that they paid you, by default in full"),
    "admit": ("NAME", "Propose a guest as a member"),
    "remove": ("NAME", "Propose to remove a member"),
    "rekey": ("NAME [GUEST]", "Propose a guest's key for a member who lost theirs"),
    "yes": ("[VOTE]", "Vote for a proposal"),
    "no": ("[VOTE]", "Vote against one"),
}
_LABELS = {
    "paid": "record a payment to you from {}",
    "admit": "propose {} as a member of the club",
    "remove": "propose to remove {} from the club",
    "rekey": "propose a new key for {}",
    "yes": "vote yes in the club's vote {}",
    "no": "vote no in the club's vote {}",
}
_MOST_WORDS = 20


def parse(view: TableView, rest: str) -> Intent:
    verb, *words = rest.split() or [""]
    verb = {"y": "yes", "n": "no"}.get(verb.lower(), verb.lower())
    if verb and (verb not in REQUESTS or len(words) > _MOST_WORDS):
        raise NotACommand(f"Type club alone, or with one of: {', '.join(REQUESTS)}.")
    if view.rules is None or view.rules.club is None:
        raise Mistake("This table has no club. To found one: mentalpoker host --club NAME")
    if not verb:
        return Intent("see the club's standings, debts and votes", Page("club"))
    if view.phase is Phase.CLOSED:
        option = "paid-by" if verb == "paid" else verb
        raise Mistake(f"The table has closed, so exit and use: mentalpoker club --{option}")
    if not words and REQUESTS[verb][0].startswith("NAME"):
        raise Mistake(f"Say who: club {verb} {REQUESTS[verb][0]}")
    label = _LABELS[verb].format(" ".join(words)).strip()
    question = f"R{label[1:]}? It cannot be undone." if verb == "paid" else ""
    return Intent(label, ClubCommand((verb, *words)), question)


def options(view: TableView, home: Path) -> list[tuple[str, str]]:
    others = [seat.name for seat in view.seats if not (seat.mine or seat.owner)]
    found = []
    for verb, (usage, help) in REQUESTS.items():
        names = others if usage.startswith("NAME") else []
        found += [(f"{verb} {name}".strip(), help) for name in names or [""]]
    return found
