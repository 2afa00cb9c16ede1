"""CPU time of the spelling rule: loading a language, and the suggestions for one word.

python benchmarks/spelling.py [--words N] [de|ar|en ...]

The typos are one or two random edits of frequent and rare words, and in German of compounds of two
or three words too. Each is checked once, alone, so no cache helps.
"""

import argparse
import random
import statistics
import sys
import time

import wordfreq

from csc_core import Engine
from csc_core.corpora.spelling import misspelt
from csc_core.finding import Rule
from csc_core.spelling.languages import LANGUAGES

BUDGET = 100  # ms a word


def milliseconds(engine, text):
    start = time.process_time()
    findings = engine.check(text, "plaintext")
    return 1000 * (time.process_time() - start), findings


def typo(word, letters, rng):
    for _ in range(rng.choice((1, 1, 2))):
        word = misspelt(word, letters, rng)
    return word


def measure(code, count):
    """Print one row, and return the slowest word's time."""
    others = [rule for rule in Rule if rule != Rule.SPELLING]
    engine = Engine({"languages": [code], "enable": ["spelling"], "disable": others})
    letters = "".join(LANGUAGES[code].keyboard).replace(" ", "")
    loading, _ = milliseconds(engine, letters[:8])

    rng = random.Random(0)
    common = [word for word in wordfreq.top_n_list(code, 30_000) if word.isalpha()]
    long_enough = [word for word in common if len(word) > 4]
    words = rng.sample(long_enough, count)
    if code == "de":
        compounds = (rng.sample(long_enough, rng.choice((2, 3))) for _ in words[::3])
        words[::3] = ["".join(parts).capitalize() for parts in compounds]
    checks = [milliseconds(engine, typo(word, letters, rng)) for word in words]
    times = sorted(ms for ms, findings in checks if findings and findings[0].suggestions)

    median, high = statistics.median(times), times[len(times) * 95 // 100]
    slowest = max(ms for ms, _ in checks)
    print(f"{code:8}{loading:9.0f}{len(times):7}{median:8.1f}{high:7.1f}{slowest:9.1f}")
    return slowest


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES))
    parser.add_argument("--words", type=int, default=300)
    args = parser.parse_args()
    print("Language  Loading  Fixed  Median    95%  Slowest  (ms of CPU time)")
    slowest = max(measure(code, args.words) for code in args.languages)
    return slowest > BUDGET


if __name__ == "__main__":
    sys.exit(main())
