"""CPU time of the `confusable` rule on a folder of Chinese documents: confusables.py FOLDER."""

import random
import sys
import time
from itertools import chain, cycle
from pathlib import Path

from csc_core.chinese.checker import ChineseChecker
from csc_core.chinese.store.choice import obtain_model
from csc_core.confusables.checker import ConfusableChecker
from csc_core.corpora.chinese import files_in, read_paragraphs
from csc_core.settings import Settings

LONG_DOCUMENT = 30_000  # characters
EDITS = 50
ENGLISH = "It takes more time then we have, and their tests know whether it's too slow to run"


def milliseconds(checker, documents):
    began = time.process_time()
    for texts in documents:
        checker.check(texts)
    return 1000 * (time.process_time() - began)


def after_an_edit(documents):
    texts, size, passages = [], 0, cycle(chain(*documents))
    while size < LONG_DOCUMENT:
        texts.append(next(passages))
        size += len(texts[-1])
    checker = ConfusableChecker(Settings())
    checker.check(texts)
    edited = [[*texts[:-1], texts[-1] + "字" * count] for count in range(1, EDITS + 1)]
    return milliseconds(checker, edited) / EDITS


def english(size, joint):
    """Shuffled words, most of them members of a set: far more work than real text."""
    words, rng = ENGLISH.split(), random.Random(0)
    sentences = (" ".join(rng.sample(words, len(words))) for _ in range(size // len(ENGLISH)))
    return milliseconds(ConfusableChecker(Settings()), [joint.join(sentences).split("\n")])


def main():
    documents = list(map(read_paragraphs, files_in([Path(sys.argv[1])])))
    rule = milliseconds(ConfusableChecker(Settings()), documents)
    print(f"{len(documents)} documents, with loading the model: {rule:.0f} ms")
    print(f"{LONG_DOCUMENT:,} characters, after an edit: {after_an_edit(documents):.2f} ms")
    for name, joint in (("in sentences", ".\n"), ("as one unpunctuated line", " ")):
        small, large = (english(size, joint) for size in (100_000, 1_000_000))
        print(f"English {name}: 0.1 MB {small:.0f} ms, 1 MB {large:.0f} ms")
    model = obtain_model("small", "cpu", None)
    chinese = milliseconds(ChineseChecker(lambda: model, "normal", Settings().rules), documents)
    print(f"The Chinese rules with `small` loaded: {chinese:.0f} ms; it adds {rule / chinese:.1%}")


if __name__ == "__main__":
    main()
