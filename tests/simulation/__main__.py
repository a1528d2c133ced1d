"""python -m tests.simulation: many seeds on several cores, or one seed move by move."""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.simulation.play import simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the first of them")
    parser.add_argument("--loss", type=float, help="the share lost each way, instead of each seed's own")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many processes")
    parser.add_argument("--seed", type=int, help="run only this one, and print each move")
    parser.add_argument("--captures", type=Path, help="with --seed, a folder for each character's capture")
    options = parser.parse_args()
    if options.seed is not None:
        return report([simulate(options.seed, print, options.captures, options.loss)])
    with ProcessPoolExecutor(options.jobs) as pool:
        return report(
            pool.map(partial(simulate, loss=options.loss), range(options.first, options.first + options.seeds))
        )


def report(results):
    passed, failed, outcomes = 0, [], Counter()
    for result in results:
        outcomes += result.outcomes
        if result.faults:
            failed.append(result.seed)
            print(result.summary(), flush=True)
        else:
            passed += 1
        if (passed + len(failed)) % 10 == 0:
            print(f"Up to seed {result.seed}: {len(failed):,} failed", file=sys.stderr)
    done = sum(count for (_, outcome), count in outcomes.items() if outcome == "done")
    print(f"{passed:,} passed and {len(failed):,} failed. Of {outcomes.total():,} moves, {done:,} succeeded.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
