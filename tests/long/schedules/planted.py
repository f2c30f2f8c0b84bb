"""Plants bugs in the table, the dealing and the player, to show that the schedules catch them.

python -m tests.long.schedules.planted [--record]

Each is tried on the seed that last caught it, and then on others; `--record` saves the new ones. A
bug counts as caught only by a kind of failure that the same seed does not have without it.
"""

import argparse
import importlib
import inspect
import json
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import CodeType

from tests.long.schedules.bugs import BUGS
from tests.long.schedules.casting import FORGED, IDEAL
from tests.long.schedules.schedule import Schedule

SEEDS = Path(__file__).with_name("planted.json")
_MOST_SEEDS = 10_000
_NEED_THE_REAL_LOG = ("table.watchers",)


def _functions(code):
    for each in code.co_consts:
        if isinstance(each, CodeType) and "<" not in each.co_qualname:
            is_function = each.co_flags & inspect.CO_OPTIMIZED
            yield from [(each.co_qualname, each)] if is_function else _functions(each)


@contextmanager
def rewritten(module_name, edits):
    """Swaps the code of the functions that the edits touch, wherever they have been imported."""
    module = importlib.import_module(f"mentalpoker.{module_name}")
    changed = source = inspect.getsource(module)
    for old, new in edits:
        assert changed.count(old) == 1, f"{module_name} has {changed.count(old)} of {old!r}"
        changed = changed.replace(old, new + "\n" * (old.count("\n") - new.count("\n")))
    before, after = (
        dict(_functions(compile(s, module.__file__, "exec"))) for s in (source, changed)
    )
    with ExitStack() as stack:
        for name in (name for name in after if after[name] != before[name]):
            function = module
            for part in name.split("."):
                function = inspect.getattr_static(function, part)
            function = inspect.unwrap(getattr(function, "fget", function))
            stack.callback(setattr, function, "__code__", function.__code__)
            function.__code__ = after[name]
        yield


def tier_of(bug):
    return FORGED if bug.module in _NEED_THE_REAL_LOG else IDEAL


def first_catch(bug, seeds):
    """The first of these seeds whose schedule fails because of the bug, and how."""
    for seed in seeds:
        with rewritten(bug.module, bug.edits):
            failures = Schedule(seed, tier_of(bug)).play().verdict.failures
        if failures and (
            new := failures.keys() - Schedule(seed, tier_of(bug)).play().verdict.failures
        ):
            return seed, min(new)
    return None


def recorded_seeds():
    return json.loads(SEEDS.read_text())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--record", action="store_true")
    options, seeds, survivors = parser.parse_args(), recorded_seeds(), 0
    for bug in BUGS:
        catch = first_catch(bug, [seeds.get(bug.name, 0), *range(_MOST_SEEDS)])
        print(f"{bug.name}: {'seed {}, {}'.format(*catch) if catch else 'NOT CAUGHT'}", flush=True)
        survivors += catch is None
        if catch and options.record:
            seeds[bug.name] = catch[0]
            SEEDS.write_text(json.dumps(seeds, indent=0) + "\n")
    return bool(survivors)


if __name__ == "__main__":
    raise SystemExit(main())
