"""Random evenings of faults, cheats and a free opponent, against the production table and player.

python -m tests.long.schedules 20000                 # that many, from seed 0, on every core
python -m tests.long.schedules 1 --from 42           # replay one, with what was said and done
"""

import argparse
import gc
import multiprocessing
import time
from collections import Counter, defaultdict
from functools import partial

from mentalpoker.text.events import sentence
from tests.long.schedules.schedule import Schedule
from tests.long.schedules.verdict import MOST_DEVIATIONS, Verdict


def run_seed(tier, seed):
    started = time.process_time()
    schedule = Schedule(seed, tier).play()
    result = seed, schedule.cast.tier, schedule.ending, schedule.verdict
    del schedule
    gc.collect()
    return *result, time.process_time() - started


def replay(schedule):
    evening, opponent = schedule.evening, schedule.cast.opponent
    print(f"{schedule.cast.tier}, {schedule.cast.size} seats")
    lines = [(moment, sentence(event)) for moment, event in schedule.story]
    lines += [(moment, f"    * {text}") for moment, text in opponent.diary] if opponent else []
    for moment, text in sorted(filter(lambda line: line[1], lines), key=lambda line: line[0]):
        print(f"{moment:6.2f} {text}")
    print(schedule.ending, f"after {evening.now:.0f} s")
    for kind, detail in schedule.verdict.failures.items():
        print(f"FAILED: {kind}: {detail}")
    return bool(schedule.verdict.failures)


def run(seeds, tier, cores):
    total, failed = Verdict(), defaultdict(list)
    endings, tiers, seconds = Counter(), Counter(), Counter()
    gc.freeze()
    # An evening frees next to nothing until it is over, so the workers collect only then.
    with multiprocessing.Pool(cores, gc.disable) as pool:
        results = pool.imap_unordered(partial(run_seed, tier), seeds, 8)
        for done, (seed, name, ending, verdict, cpu_s) in enumerate(results, 1):
            total.add(verdict)
            endings[ending] += 1
            tiers[name] += 1
            seconds[name] += cpu_s
            for kind, detail in verdict.failures.items():
                if not failed[kind]:
                    print(f"seed {seed}: {kind}: {detail}", flush=True)
                failed[kind].append(seed)
            if done % 500 == 0:
                print(f"{done} done, {sum(map(len, failed.values()))} failures", flush=True)
    counts = total.counts
    print(f"\n{len(seeds)} schedules, {1000 * seconds.total() / len(seeds):.0f} ms of CPU each")
    for name, count in tiers.items():
        print(f"  {name}: {count}, {1000 * seconds[name] / count:.0f} ms each")
    print(f"Endings: {dict(endings.most_common())}")
    print(f"{counts['hands']} hands, {counts['rival histories']} rival histories")
    print(f"The opponent's first cards: {counts['cards']},", end=" ")
    print(f"{total.luck:+.1f} standard deviations from fair")
    print(f"The opponent's blinds: {counts['blinds paid']:.0f} big blinds, for a share of", end=" ")
    print(f"{counts['blinds due']:.0f}\nWithin the inherent limits:")
    for limit, count in total.cases.items():
        print(f"  {count} times, {total.chips[limit]:+} chips: {limit}")
    if abs(total.luck) > MOST_DEVIATIONS:
        failed["the opponent's cards are not fair over the run"] = []
    for kind, where in sorted(failed.items()):
        print(f"FAILED {len(where)} times: {kind}; seeds", *sorted(where)[:12])
    return bool(failed)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("count", type=int)
    parser.add_argument("--from", dest="first", type=int, default=0)
    parser.add_argument("--cores", type=int)
    parser.add_argument("--tier", choices=["ideal", "real", "listed"], help="run only this one")
    options = parser.parse_args()
    if options.count == 1:
        return replay(Schedule(options.first, options.tier).play())
    return run(range(options.first, options.first + options.count), options.tier, options.cores)


if __name__ == "__main__":
    raise SystemExit(main())
