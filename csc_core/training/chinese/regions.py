"""Derive the table of Taiwan's and Hong Kong's usage from clean text, OpenCC and a word list."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np

from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.region import SURE, Usage
from csc_core.chinese.text.script import to_simplified, traditional_lean
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, Ids, alphabet, fold, grams
from csc_core.sorted_keys import look_up

_LISTS = Path(__file__).with_suffix(".toml")
_MOST_OF_A_SOURCE = 2_000_000  # characters, so that news does not stand for the whole mainland
_COMPANIES = 5  # different pairs of neighbours, so that a sentence copied many times counts once
_PRIOR = 3  # uses added to those seen and those expected, which pulls rare words to no lean
_LEAST_LEAN = 1.5  # weaker leans are mostly topics, and hide real typos
_AVOIDED = -2.5  # the lean under which Taiwan hardly uses a word of the mainland


def usage_of(sources: Iterable[list[str]]) -> Usage:
    """Each source is a list of paragraphs. Those in Traditional script stand for Taiwan."""
    taiwan: list[Ids] = []
    mainland: list[Ids] = []
    for paragraphs in sources:
        text = "\n".join(paragraphs)[:_MOST_OF_A_SOURCE]
        if traditional_lean(text[:10_000]) > 0:
            taiwan.append(alphabet().encode(to_simplified(fold(text.replace("\n", "。"))[0])))
        else:
            mainland.append(alphabet().encode(text))
    lists = tomllib.loads(_LISTS.read_text(encoding="utf-8"))
    pairs = _pairs_in(np.concatenate(taiwan))
    leans = {
        alphabet().decode(divmod(key, 1 << ID_BITS)): min(round(lean), SURE)
        for key, lean in zip(pairs.tolist(), _leans(pairs, taiwan, mainland).tolist(), strict=True)
        if lean >= _LEAST_LEAN
    }
    opencc = dict(_opencc_words())
    own = {region: lists[region] for region in ("tw", "hk")}
    listed = [*lists["words"].split(), *own["tw"].values(), *own["hk"].values()]
    leans |= dict.fromkeys(map(to_simplified, listed), SURE)
    # OpenCC also lists plain words such as 建立, which are no likelier right there than elsewhere.
    theirs = map(to_simplified, opencc.values())
    leans |= {word: SURE for word in theirs if word in leans or not _is_word(word)}
    short = [word for word in opencc if len(word) == len(opencc[word]) == 2]
    keys = np.array([grams(alphabet().encode(word), 2)[0] for word in short])
    order = keys.argsort()
    avoided = order[_leans(keys[order], taiwan, mainland) < _AVOIDED]
    theirs_only = (short[i] for i in avoided if short[i] not in lists["shared"].split())
    own["tw"] = {word: opencc[word] for word in theirs_only} | own["tw"]
    by_lean = defaultdict(list)
    for word, lean in sorted(leans.items()):
        by_lean[lean].append(word)
    return Usage(
        leans={lean: " ".join(words) for lean, words in sorted(by_lean.items())},
        words=own,
        signs={region: words.split() for region, words in lists["signs"].items()},
    )


def _is_word(word: str) -> bool:
    return len(lexicon().cut(alphabet().encode(word))) == 2


def _opencc_words() -> Iterator[tuple[str, str]]:
    """The mainland's words in Simplified script, with Taiwan's in Traditional."""
    table = (files("opencc") / "dictionary/TWPhrases.txt").read_text(encoding="utf-8")
    for word, theirs, *_ in map(str.split, table.splitlines()):
        if len(theirs) > 1 and alphabet().encode(to_simplified(theirs)).min() >= FIRST_HAN:
            yield to_simplified(word), theirs


def _pairs_in(ids: Ids) -> Ids:
    """The sorted keys of the pairs of Han characters that stand in varied company."""
    pairs = np.unique(grams(ids, 4)) >> ID_BITS & (1 << 2 * ID_BITS) - 1
    keys, companies = np.unique(pairs, return_counts=True)
    han = np.minimum(*np.divmod(keys, 1 << ID_BITS)) >= FIRST_HAN
    return keys[han & (companies >= _COMPANIES)]


def _leans(keys: Ids, taiwan: Sequence[Ids], mainland: Sequence[Ids]) -> Floats:
    """The log of how much more often Taiwan writes each pair than the mainland's rate predicts."""
    (seen, size), (elsewhere, their_size) = _uses(keys, taiwan), _uses(keys, mainland)
    return np.log((seen + _PRIOR) / (elsewhere * size / their_size + _PRIOR))


def _uses(keys: Ids, sources: Sequence[Ids]) -> tuple[Ids, int]:
    """How often each pair occurs, and how many Han characters there are."""
    uses = np.zeros(len(keys), np.int64)
    for ids in sources:
        pairs, counts = np.unique(grams(ids, 2), return_counts=True)
        rows, found = look_up(pairs, keys)
        uses += counts[rows] * found
    return uses, sum(int((ids >= FIRST_HAN).sum()) for ids in sources)
