import gzip
import json
import re
from pathlib import Path

import pytest

from tests.reference.table import happenings
from tests.reference.trials import evenings, hands

HERE = Path(__file__).parent
VECTORS = sorted((HERE.parents[1] / "docs/vectors").glob("*.mpt.gz"))


@pytest.mark.parametrize("path", VECTORS, ids=lambda path: path.name)
def test_the_pages_give_the_vectors(path):
    lines = gzip.decompress(path.with_name(path.name.replace("mpt", "jsonl")).read_bytes())
    found = happenings(gzip.decompress(path.read_bytes()))
    for ours, line in zip(found, lines.splitlines(), strict=True):
        assert ours == json.loads(line)


def test_the_pages_give_random_hands():
    for seed in range(120):
        hands.try_seed(seed, hands=2)


@pytest.mark.parametrize("seed", range(3))
def test_the_pages_give_a_random_evening(seed):
    assert evenings.try_seed(seed, rounds=150)["checkpoints"] >= 2


def test_the_verifier_borrows_only_the_loader():
    sources = [path.read_text() for path in HERE.glob("*.py") if path != Path(__file__)]
    ours = r"^\s*(?:from|import) ((?:games|mentalpoker|netmesh|cli|tests)\b[\w.]*)"
    imported = set(re.findall(ours, "\n".join(sources), re.MULTILINE))
    borrowed = {name for name in imported if not name.startswith("tests.reference")}
    assert borrowed == {"games.format.loader", "tests.sra.reference"}
