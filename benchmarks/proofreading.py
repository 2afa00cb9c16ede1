"""The rules that need no model, on a folder of Markdown pages: proofreading.py FOLDER [RULE].

Prints their CPU time beside `small`'s or, given a rule, a sample of its findings to read.
"""

import random
import sys
import time
from pathlib import Path
from pkgutil import resolve_name

from documents import read_documents

from csc_core import Engine, Rule, Settings
from csc_core.chinese.checker import ChineseChecker
from csc_core.chinese.store.choice import obtain_model
from csc_core.prose import extract

SAMPLE = 100
CONTEXT = 30  # characters


def microseconds(checker, documents):
    """For each character, once the first page has loaded the tables."""
    checker.check(documents[0])
    began = time.process_time()
    for texts in documents[1:]:
        checker.check(texts)
    return 1e6 * (time.process_time() - began) / sum(len("".join(t)) for t in documents[1:])


def print_times(sources):
    documents = [[passage.text for passage in extract(source, "markdown")] for source in sources]
    model, settings = obtain_model("small", "cpu", None), Settings()
    small = microseconds(ChineseChecker(lambda: model, "normal", settings.rules), documents)
    print(f"{'small':12}{small:7.2f} µs a character")
    total = 0.0
    for rule in Rule:
        for name in rule.about.checkers:
            if name.startswith("csc_core.proofreading."):
                spent = microseconds(resolve_name(name)(settings), documents)
                total += spent
                print(f"{rule:12}{spent:7.2f}")
    print(f"{'together':12}{total:7.2f}, {total / small:.1%} of small's")


def print_sample(sources, rule):
    others = tuple(other for other in Rule if other != rule)
    engine = Engine(Settings(model="small", enable=(rule,), disable=others))
    found = [(source, f) for source in sources for f in engine.check(source, "markdown")]
    for source, f in random.Random(0).sample(found, min(SAMPLE, len(found))):
        before, after = source[max(f.start - CONTEXT, 0) : f.start], source[f.end : f.end + CONTEXT]
        print(repr(f"{before}⟦{source[f.start : f.end]}→{'|'.join(f.suggestions)}⟧{after}"))
    print(f"{len(found)} findings in {len(sources)} pages")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    pages = read_documents(Path(sys.argv[1]))
    if sys.argv[2:]:
        print_sample(pages, Rule(sys.argv[2]))
    else:
        print_times(pages)
