"""Finds every refusal that the source can give."""

import ast


def refusals_in(folder, makers=("Refused", "Refusal", "Late")):
    """Each reason, with the number of details that go with it."""
    found = {}
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in makers:
                reason, *details = node.args
                if isinstance(reason, ast.Constant):
                    found[reason.value] = len(details)
                else:  # It must pass on a refusal that was made elsewhere.
                    assert ast.unparse(reason).endswith("reason"), path
    return found
