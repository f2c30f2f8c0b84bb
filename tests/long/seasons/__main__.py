"""Random seasons of a club, each with a minority that forges whatever records might pay.

python -m tests.long.seasons 2000             # that many, from seed 0, on every core
python -m tests.long.seasons 300 --real       # each with a night of the schedules' opponent
python -m tests.long.seasons 1 --from 42      # replay one, with what the gang did
"""

import argparse
import multiprocessing
from collections import defaultdict
from functools import partial

from tests.long.schedules.verdict import Verdict
from tests.long.seasons.season import Season


def run_seed(is_real, seed):
    return seed, Season(seed, is_real).play().verdict


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("count", type=int)
    parser.add_argument("--from", dest="first", type=int, default=0)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    if options.count == 1:
        season = Season(options.first, options.real).play()
        print(*season.gang.diary, *season.verdict.failures.items(), sep="\n")
        return bool(season.verdict.failures)
    total, failed = Verdict(), defaultdict(list)
    seeds = range(options.first, options.first + options.count)
    with multiprocessing.Pool(options.cores) as pool:
        for seed, verdict in pool.imap_unordered(partial(run_seed, options.real), seeds, 4):
            total.add(verdict)
            for kind, detail in verdict.failures.items():
                if not failed[kind]:
                    print(f"seed {seed}: {kind}: {detail[-1200:]}", flush=True)
                failed[kind].append(seed)
    print(f"{len(seeds)} seasons:", ", ".join(f"{n} {what}" for what, n in total.counts.items()))
    for limit, count in total.cases.items():
        print(f"  {count} times, {total.chips[limit]} chips: {limit}")
    for kind, where in sorted(failed.items()):
        print(f"FAILED {len(where)} times: {kind}; seeds", *sorted(where)[:12])
    return bool(failed)


if __name__ == "__main__":
    raise SystemExit(main())
