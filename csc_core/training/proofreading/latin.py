"""The tables for Latin letters in Chinese text: English typos, and terms that look like pinyin."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from csc_core.corpora.rows import read_lines
from csc_core.proofreading import english_typos, pinyin

_CREDIT = (
    "# Selected from codespell's dictionary.txt, which derives from English Wikipedia. "
    "Licence: CC BY-SA 3.0, https://creativecommons.org/licenses/by-sa/3.0/\n"
)
_ENTRY = re.compile(f"([a-z]{{{english_typos.SHORTEST},}})->([a-z]+)")  # with only one fix
_IN_USE = 5  # uses in the corpus
_SHARE = 0.05  # of the right word's uses, up to which a typo's are slips
_COMMON = 3.0  # on the Zipf scale: once in a million words


def write_latin(corpus: Iterable[Path], codespell: Path) -> None:
    uses = Counter[str]()
    for file in corpus:
        uses.update(re.findall("[A-Za-z]+", "\n".join(read_lines(file))))
    terms = (word for word, n in uses.items() if n >= _IN_USE and pinyin.words_spelt(word))
    pinyin.TERMS.write_text("".join(f"{t}\n" for t in sorted(terms)), "utf-8", newline="\n")
    lines = (" ".join([right, *wrong]) + "\n" for right, wrong in typos_in(codespell, uses).items())
    english_typos.TABLE.write_text(_CREDIT + "".join(sorted(lines)), "utf-8", newline="\n")


def typos_in(codespell: Path, uses: Counter[str]) -> dict[str, list[str]]:
    """The misspellings of each common word, less those that English or the corpus has in use."""
    from wordfreq import zipf_frequency

    typos = defaultdict(list)
    for entry in filter(None, map(_ENTRY.fullmatch, read_lines(codespell))):
        wrong, right = entry.groups()
        own, usual = (uses[word] + uses[word.capitalize()] for word in (wrong, right))
        frequency = zipf_frequency(right, "en")
        if (
            (frequency >= _COMMON or usual >= _IN_USE)
            and own <= max(_SHARE * usual, 2)
            and zipf_frequency(wrong, "en") <= max(frequency - 1.3, 0)
        ):
            typos[right].append(wrong)
    return typos
