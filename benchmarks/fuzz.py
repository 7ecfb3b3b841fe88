"""Fuzzes parsers for a given CPU time each: python benchmarks/fuzz.py [--minutes 10] [PARSER]..."""

import argparse
import time

from hil.fuzzing import PARSERS, fuzz

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parsers", nargs="*", default=list(PARSERS), help=", ".join(PARSERS))
    options.add_argument("--minutes", type=float, default=10.0)
    options.add_argument("--seed", type=int, default=1)
    chosen = options.parse_args()
    for name in chosen.parsers:
        end = time.process_time() + 60 * chosen.minutes
        print(
            name, fuzz(name, chosen.seed, lambda _, end=end: time.process_time() < end), flush=True
        )
