"""Plants bugs in the club, to show that the seasons catch them.

python -m tests.long.seasons.planted
"""

from tests.long.schedules.planted import rewritten
from tests.long.seasons.season import Season

BUGS = {
    "a line moves with no signature": (
        "nights",
        "agreed.get(person, net) - net",
        "goal.get(person, 0) - net",
    ),
    "accepting one's own line does nothing": (
        "tally_tree",
        "held.signers(Stance.OWN_LINE)",
        "held.signers()",
    ),
    "any two make a tally certain": ("tally_tree", " and roster.is_most(node.keys)", ""),
    "anyone closes a night": (
        "tally_tree",
        "results.closed and roster.is_most(vouching)",
        "results.closed",
    ),
    "a certain tally has rivals": (
        "tally_tree",
        "if node.parent in kept and not is_astray",
        "if node.parent in kept",
    ),
    "the worst branch comes first": ("tally_tree", "key=_rank, reverse=True", "key=_rank"),
    "a night is settled as one": (
        "nights",
        "if node.is_certain or self._is_upheld(node, voters)",
        "if True",
    ),
    "no claim is shown": ("nights", "if chips > 0:", "if False:"),
    "a past is taken on trust": (
        "records",
        "!= (results.hands * LINK_BYTES, results.past)",
        "is None",
    ),
    "a loser is not held to their Readies": (
        "booking",
        "if unsigned & proofs.keys():",
        "if False:",
    ),
    "anyone signs for a payment": (
        "books",
        "(held.record.payee, Stance.YES) in held.proofs and ",
        "",
    ),
    "an old majority still rules": ("roster", "return is_upheld and voters", "return voters"),
    "one vote passes a change": (
        "roster",
        "> len(self.key_of)\n\n    def would",
        "> 1\n\n    def would",
    ),
    "a removal keeps the secret": ("roster", "self.keys_out.append(held.digest)", "pass"),
    "anyone may make the secret": ("club", " and keys & held.signers(Stance.YES)", ""),
    "records go to anyone": ("reconcile", " and key in self.club.roster.keys", ""),
}


def first_catch(name, seeds):
    module, old, new = BUGS[name]
    for seed in seeds:
        with rewritten(f"club.{module}", [(old, new)]):
            failures = Season(seed).play().verdict.failures
        if failures and not Season(seed).play().verdict.failures:
            return seed, next(iter(failures))
    return None


if __name__ == "__main__":
    caught = {}
    for name in BUGS:
        caught[name] = first_catch(name, range(300))
        print(f"{name}: {caught[name] or 'SURVIVED'}", flush=True)
    raise SystemExit(not all(caught.values()))
