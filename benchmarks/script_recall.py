"""How much damage the `script` rule mends: script_recall.py FILE, of Traditional paragraphs."""

import random
import sys
from collections import Counter
from pathlib import Path

from csc_core import Settings
from csc_core.chinese.text.script import convert
from csc_core.proofreading.script_tables import characters
from csc_core.proofreading.scripts import ScriptChecker

PAGE = 30  # paragraphs
SHOWN = 12


def converted(paragraph, _random):
    """To Simplified and back, a character at a time, as a naive converter does."""
    back = (convert("s2tw", character) for character in characters().fold(paragraph))
    mix_ups = characters().mix_ups
    return "".join(b if b + a in mix_ups else a for a, b in zip(paragraph, back, strict=True))


def with_a_stray(paragraph, random):
    folded = characters().fold(paragraph)
    places = [at for at, character in enumerate(folded) if character in characters().simplified]
    at = random.choice(places) if len(places) > 2 else len(paragraph)
    return paragraph[:at] + folded[at : at + 1] + paragraph[at + 1 :]


def print_recall(paragraphs, damage):
    checker, seeded = ScriptChecker(Settings()), random.Random(0)
    damaged, missed = 0, Counter()
    for first in range(0, len(paragraphs), PAGE):
        page = paragraphs[first : first + PAGE]
        texts = [damage(paragraph, seeded) for paragraph in page]
        for right, text, found in zip(page, texts, checker.check(texts), strict=True):
            mended = list(text)
            for finding in found:
                mended[finding.start : finding.end] = finding.suggestions[0]
            for wanted, written, made in zip(right, text, mended, strict=True):
                damaged += wanted != written
                missed[written + wanted] += wanted != written and made != wanted
    share = 1 - missed.total() / damaged
    print(f"{damage.__name__}: {share:.0%} of {damaged}; missed most: {missed.most_common(SHOWN)}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
    print_recall(lines, converted)
    print_recall(lines, with_a_stray)
