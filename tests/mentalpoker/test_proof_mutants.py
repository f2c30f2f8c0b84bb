"""Checks that the mutants of `tests.long.proof_mutants` still match the source."""

import ast

from tests.long.proof_mutants import MUTANTS, SOURCE
from tests.support.paths import ROOT


def test_each_mutant_changes_one_place_and_still_parses():
    for mutant in MUTANTS:
        source = (ROOT / SOURCE / mutant.module).read_text()
        assert source.count(mutant.old) == 1, mutant.check
        ast.parse(source.replace(mutant.old, mutant.new))


def test_each_refusal_in_the_source_has_a_mutant():
    conditions = [
        (path.name, ast.get_source_segment(path.read_text(), node.test))
        for path in (ROOT / SOURCE).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise)
    ]
    assert conditions
    for module, condition in conditions:
        olds = [mutant.old for mutant in MUTANTS if mutant.module == module]
        assert any(old == f"if {condition}:" or old in condition for old in olds), condition
