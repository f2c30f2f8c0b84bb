import gzip
import json
import re

import pytest

from tests.long import reference_hands, reference_tables
from tests.support.paths import DOCS, ROOT
from tests.support.reference.table import happenings

VECTORS = sorted((DOCS / "vectors").glob("*.mpt.gz"))


@pytest.mark.parametrize("path", VECTORS, ids=lambda path: path.name)
def test_the_pages_give_the_vectors(path):
    lines = gzip.decompress(path.with_name(path.name.replace("mpt", "jsonl")).read_bytes())
    found = happenings(gzip.decompress(path.read_bytes()))
    for ours, line in zip(found, lines.splitlines(), strict=True):
        assert ours == json.loads(line)


def test_the_pages_give_random_hands():
    for seed in range(120):
        reference_hands.try_seed(seed, hands=2)


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_the_pages_give_a_random_evening(seed):
    assert reference_tables.try_seed(seed, rounds=150)["checkpoints"] >= 2


def test_the_verifier_borrows_only_the_loader():
    sources = [path.read_text() for path in ROOT.glob("tests/support/reference/*.py")]
    ours = r"^\s*(?:from|import) ((?:games|mentalpoker|netmesh|cli|tests)\b[\w.]*)"
    imported = set(re.findall(ours, "\n".join(sources), re.MULTILINE))
    borrowed = {name for name in imported if not name.startswith("tests.support.reference")}
    assert borrowed == {"games.format.loader", "tests.support.paths", "tests.support.sra.reference"}
