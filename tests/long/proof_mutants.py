"""Removes each check from a copy of the source, and shows that a test then fails.

    python -m tests.long.proof_mutants

A mutant names the tests that must notice, so that the pinned vectors, which fail on any change
to the hashing, cannot stand in for an attack.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.support.paths import ROOT

SOURCE = Path("mentalpoker", "sra")
TESTS = "tests" / SOURCE


class Mutant(NamedTuple):
    check: str
    module: str
    old: str
    new: str
    tests: str  # For pytest's -k.


def in_module(module, *rows):
    return [Mutant(check, f"{module}.py", *rest) for check, *rest in rows]


def never(check, condition, tests):
    return check, f"if {condition}:", "if False:", tests


def unhashed(field, line):
    return f"hash the {field}", f"            {line},\n", "", f"its_context and {field}"


def unbatched(check, equation, tests):
    weights = 'challenges.weights(b"batch", len(equations))'
    return check, weights, f"[w * (i != {equation}) for i, w in enumerate({weights})]", tests


# fmt: off
MUTANTS = [
    *in_module(
        "group",
        never("field sizes", "len(data) != count * size", "key_cheat and short"),
        never("scalar below q", "any(scalar >= self.q for scalar in scalars)", "unreduced"),
        ("element above 1", "1 < element <", "element <", "relock_cheat and zero"),
        ("element below p", "1 < element < self.p", "1 < element", "element_plus_p"),
        never("Jacobi symbol", "jacobi(element, self.p) != 1", "minus_sign"),
        never("order q", "public_power(weighted_product, self.q, self.p) != 1", "outside"),
    ),
    *in_module(
        "challenges",
        unhashed("table_id", "context.table_id"),
        unhashed("deck", "context.deck"),
        unhashed("step", "context.step.to_bytes(8)"),
        unhashed("author", "context.author"),
        ("hash the version", "PROOF_VERSION.to_bytes(8),", "", "hashed_besides"),
        ("hash the proof's name", "            proof_name,\n", "", "hashed_besides"),
        ("hash the group", "(group.p, group.q, group.g)", "()", "hashed_besides"),
        ("hash each challenge's name", "named.update(framed(name))", "", "relock and swapped"),
    ),
    *in_module(
        "hashing",
        ("length prefixes", "len(field).to_bytes(8) + field", "field", "run_together"),
    ),
    *in_module(
        "shuffle",
        ("shuffle: size of the deck", "(shuffle.deck, n), ", "", "wrong_sizes"),
        ("shuffle: size of K", "(shuffle.commitment, 1), ", "", "wrong_sizes"),
        ("shuffle: size of the announcement", ", (shuffle.announcement, 4)", "", "wrong_sizes"),
        ("shuffle: size of the answers", "(shuffle.answers, 2 * n + 1)", "", "wrong_sizes"),
        ("shuffle: read the answers", "read_scalars", "decode_scalars", "unreduced"),
        ("shuffle: read the deck", "read_squares(shuffle.deck", "decode_elements(shuffle.deck",
         "element_plus_p"),
        ("shuffle: read the other elements", "read_squares(shuffle.c", "decode_elements(shuffle.c",
         "every_element"),
        ("shuffle: order of the deck", "check_order(folded * ", "check_order(", "outside"),
        ("shuffle: order of the other elements", "(singles, weights), size", "size",
         "every_element"),
        ("shuffle: weights of the order test", 'challenges.weights(b"subgroup", len(singles))',
         "[_ONE] * 5", "outsiders_that_cancel"),
        ("shuffle: hash the old deck", "absorb(group.encode_elements(deck), ", "absorb(",
         "old_deck_chosen"),
        ("shuffle: hash the new deck", "(deck), out, commitment)", "(deck), commitment)",
         "new_deck_chosen"),
        ("shuffle: hash K", "(deck), out, commitment)", "(deck), out)", "commitment_chosen"),
        ("shuffle: hash the announcement", "challenges.absorb(announcement)", "",
         "shuffle_announcement_chosen"),
        ("shuffle: hash the answers", "challenges.absorb(shuffle.answers)", "", "answers_chosen"),
        ("shuffle: random x", 'challenges.weights(b"x", len(deck), _x_bytes(group))',
         "[_ONE] * len(deck)", "cancel_between_cards"),
        ("shuffle: random z", 'challenges.scalar(b"z")', "_ZERO", "shuffle_cheat and marks"),
        ("shuffle: random e", 'challenges.scalar(b"e")', "_ONE", "shuffle_announcement_chosen"),
        ("shuffle: random batch weights", 'challenges.weights(b"batch", len(equations))',
         "[_ONE] * 3", "cancel_between_equations"),
        never("shuffle: the batch", "not holds(batch)", "shuffle_cheat and duplicated"),
        unbatched("shuffle: deck equation", 0, "shuffle_cheat and substituted"),
        unbatched("shuffle: key equation", 1, "shuffle_cheat and false"),
        unbatched("shuffle: product equation", 2, "shuffle_cheat and (duplicated or marked)"),
    ),
    *in_module(
        "relock",
        ("relock: size of the elements", "(relock.elements, n), ", "", "wrong_sizes"),
        ("relock: size of the commitments", "(relock.commitments, n), ", "", "wrong_sizes"),
        ("relock: size of the announcement", ", (relock.announcement, n and 2)", "", "wrong_sizes"),
        ("relock: size of the answers", "(relock.answers, n)", "", "wrong_sizes"),
        ("relock: read the answers", "read_scalars", "decode_scalars", "unreduced"),
        ("relock: read the elements", "read_squares(relock.e", "decode_elements(relock.e",
         "minus_sign"),
        ("relock: read the commitments", "read_squares(relock.c", "decode_elements(relock.c",
         "every_element"),
        ("relock: read the announcement", "read_squares(relock.a", "decode_elements(relock.a",
         "every_element"),
        ("relock: order of the elements", "order(folded_elements * ", "order(", "outside"),
        ("relock: order of the commitments", " * folded_commitments)", ")", "outside"),
        ("relock: hash the old elements", "absorb(group.encode_elements(elements), ", "absorb(",
         "inputs_chosen and elements"),
        ("relock: hash the old commitments", ", group.encode_elements(commitments))", ")",
         "inputs_chosen and commitments"),
        ("relock: hash the new elements", "absorb(locked, committed)", "absorb(committed)",
         "results_chosen and elements"),
        ("relock: hash the new commitments", "absorb(locked, committed)", "absorb(locked)",
         "results_chosen and commitments"),
        ("relock: hash the announcement", "challenges.absorb(announcement)", "",
         "relock_announcement_chosen"),
        ("relock: random x", 'challenges.weights(b"x", n)', "[mpz(1)] * n", "between_positions"),
        ("relock: random y", 'challenges.weights(b"y", n)', "[mpz(1)] * n", "between_positions"),
        ("relock: random e", 'challenges.weights(b"e", 1)[0]', "mpz(1)",
         "relock_announcement_chosen"),
        never("relock: element equation",
              "group.powers.product((elements, _scaled(x, answers, q))) != expected",
              "relock_cheat and substituted"),
        never("relock: key equation",
              "_commitment_product(group, commitments, _scaled(y, answers, q)) != expected",
              "relock_cheat and (false or marked)"),
    ),
    *in_module(
        "keys",
        ("key: size", "scalars=[(data, count)]", "scalars=[]", "key_cheat and short"),
        ("key: below q", "read_scalars", "decode_scalars", "key_cheat"),
        never("key: not zero", "not all(keys)", "key_cheat and zero"),
        never("key: count", "len(keys) != len(commitments)", "too_few_keys"),
        never("key: its commitment", "opened != list(commitments)", "key_cheat and false"),
        never("audit: a card", "code not in index_of", "no_card"),
        never("audit: each card once", "len(set(indices)) != len(indices)", "card_twice"),
    ),
    *in_module(
        "sealing",
        ("sealing: context", 'keys", context)', 'keys")', "opens_only"),
        ("sealing: usable key", "    check_sealing_public(public)\n", "", "unusable"),
    ),
]
# fmt: on


def run_tests(copy, selection):
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=line", TESTS, "-k", selection]
    # Cached bytecode could outlive a mutation made within the same second.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)


def outcome(copy, mutant):
    path = copy / SOURCE / mutant.module
    source = path.read_text()
    path.write_text(source.replace(mutant.old, mutant.new))
    result = run_tests(copy, f"({mutant.tests}) and not test_mutants")
    path.write_text(source)
    if result.returncode != 1:
        return None
    return "a forgery is accepted" if "DID NOT RAISE" in result.stdout else "a test fails"


def main():
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in (SOURCE, TESTS, Path("tests/support/sra")):
            shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
            for package in part.parents[:-1]:
                (copy / package / "__init__.py").touch()
        shutil.copy(ROOT / "tests/support/paths.py", copy / "tests/support")
        if run_tests(copy, " or ".join(f"({mutant.tests})" for mutant in MUTANTS)).returncode:
            sys.exit("The tests fail before any check is removed.")
        survivors = 0
        for mutant in MUTANTS:
            noticed = outcome(copy, mutant)
            survivors += not noticed
            print(f"{mutant.check:<40}{noticed or 'NOT NOTICED'}", flush=True)
    print(f"{len(MUTANTS) - survivors} of {len(MUTANTS)} removals were noticed")
    sys.exit(bool(survivors))


if __name__ == "__main__":
    main()
