"""Build the shipped Chinese tables."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from csc_core.catalogue import _
from csc_core.chinese.propose.variants import VARIANTS_FILE
from csc_core.chinese.tables.confusion import Shape, Sound, confusion_sets
from csc_core.chinese.tables.error_model import ERRORS_FILE
from csc_core.chinese.tables.lexicon import (
    CLASSES,
    LEVELS_PER_NAT,
    LONGEST_WORD,
    OTHER_NAME,
    PERSON,
    PLACE,
)
from csc_core.chinese.tables.ngrams import NGrams, shipped_counts
from csc_core.chinese.text.region import USAGE_FILE
from csc_core.chinese.text.symbols import FIRST_HAN, PAD, TABLES, alphabet, grams
from csc_core.corpora.chinese import files_in, read_pairs, sentences_of, split_held_out
from csc_core.corpora.rows import read_lines
from csc_core.text.characters import HAN_CHARACTER, RADICALS_FILE
from csc_core.training.chinese import characters
from csc_core.training.chinese.counts import write_counts
from csc_core.training.chinese.real_errors import learn_error_model, slips
from csc_core.training.chinese.regions import usage_of
from csc_core.training.chinese.variants import variant_pairs

NGRAM_BYTES = 17_000_000
_NAME_KINDS = {
    "nr": PERSON,
    "nrt": PERSON,
    "nrfg": PERSON,
    "ns": PLACE,
    "nt": OTHER_NAME,
    "nz": OTHER_NAME,
}


class Sources(NamedTuple):
    data: Path
    unihan: Path
    font: Path


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.split("\t") for line in read_lines(path) if "\t" in line)


def _sentences(data: Path) -> list[str]:
    sources = (split_held_out(read_lines(path))[0] for path in files_in([data / "text"]))
    return [sentence for source in sources for line in source for sentence in sentences_of(line)]


def _write_alphabet(sources: Sources) -> None:
    """GB 2312, the 6,500 commoner standard characters, and whatever else the corpus often uses."""
    counts = Counter("".join(_sentences(sources.data)))
    standard = HAN_CHARACTER.findall(
        "".join(read_lines(sources.data / "lexicon/char_pinyin_8105.txt"))
    )
    han = [
        character
        for character in HAN_CHARACTER.findall("".join(sorted({*counts, *standard})))
        if counts[character] >= (1 if character in standard else 12)
        or character.encode("gb2312", "ignore")
    ]
    han.sort(key=lambda character: -counts[character])
    (TABLES / "alphabet.txt").write_text("".join(han) + "\n", encoding="utf-8")


def _write_characters(sources: Sources) -> None:
    unihan = characters.read_unihan(sources.unihan)
    rows = _rows(sources.data / "lexicon/rime_pinyin_simp.dict.yaml")
    spelt = ((row[0], row[1].split(), float(row[2])) for row in rows if len(row) == 3)
    np.savez_compressed(
        TABLES / "characters.npz",
        allow_pickle=False,
        variants=characters.variant_keys(alphabet(), unihan),
        **characters.sound_tables(alphabet(), spelt),
        **characters.shape_tables(alphabet(), unihan, sources.font),
    )


def _word_class(tag: str) -> int:
    """The number, from 1, of the class whose letters start one of jieba's tags; else 0."""
    return next((i for i, own in enumerate(CLASSES.values(), 1) if tag.startswith(tuple(own))), 0)


def _write_lexicon(sources: Sources) -> None:
    """Blend jieba's counts, from news and books, with an input method's, from what people type."""
    counts: Counter[str] = Counter()
    tags = {}
    for word, _pinyin, count, tag in _rows(sources.data / "lexicon/words_pinyin_freq.tsv"):
        counts[word] += int(count) * 2 // 3 + 1
        tags[word] = tag
    typed = [
        row for row in _rows(sources.data / "lexicon/rime_pinyin_simp.dict.yaml") if len(row) == 3
    ]
    scale = 0.6 * counts.total() / sum(int(row[2]) for row in typed)
    for word, _pinyin, count in typed:
        counts[word] += round(int(count) * scale) + 1
    entries = [(0, 0, 0, 0)]
    for word, total in counts.items():
        ids = alphabet().encode(word)
        if 0 < len(ids) <= LONGEST_WORD and ids.min() >= FIRST_HAN:
            level = round(np.log1p(total) * LEVELS_PER_NAT)
            tag = tags.get(word, "")
            key = int(grams(ids, len(ids))[0])
            entries.append((key, level, _NAME_KINDS.get(tag, 0), _word_class(tag)))
    keys, levels, kinds, classes = np.array(sorted(entries)).T
    np.savez_compressed(
        TABLES / "lexicon.npz",
        key_steps=np.diff(keys, prepend=0),
        levels=levels.astype(np.uint8),
        name_kinds=kinds.astype(np.uint8),
        classes=classes.astype(np.uint8),
    )


def _write_errors(sources: Sources) -> None:
    """Also report how well the confusion sets cover these errors."""
    pairs = [pair for path in files_in([sources.data / "train"]) for pair in read_pairs(path)]
    model = learn_error_model(pairs)
    model.save(TABLES / ERRORS_FILE)
    written, meant = np.array([ids for pair in pairs for ids in slips(pair) if PAD not in ids]).T
    rows = confusion_sets().rows(written)
    sound, shape = np.divmod(rows, len(Shape))
    print(_("{count:,} wrong characters; each set with those above it:", count=len(written)))
    members = np.zeros(rows.shape, bool)
    for name, more in [
        (_("same sound"), sound == Sound.SAME),
        (_("fuzzy sound"), sound == Sound.FUZZY),
        (_("like shape"), shape > 0),
        (_("near sound"), sound == Sound.NEAR),
    ]:
        members |= more
        covered = members[np.arange(len(meant)), meant].mean()
        print(
            _(
                "{name}: covers {covered:.1%}, mean size {size:.0f}",
                name=name,
                covered=covered,
                size=members.sum(1).mean(),
            )
        )


def _write_radicals(sources: Sources) -> None:
    text = (sources.unihan / "EquivalentUnifiedIdeograph.txt").read_text(encoding="utf-8")
    pairs = [
        chr(radical) + chr(int(ideograph, 16))
        for first, last, ideograph in re.findall(r"(?m)^(2E\w\w)(?:\.\.(\w+))? *; (\w+)", text)
        for radical in range(int(first, 16), int(last or first, 16) + 1)
    ]
    RADICALS_FILE.write_text(" ".join(pairs) + "\n", encoding="utf-8")


def _write_variants(_sources: Sources) -> None:
    lines = (" ".join(pair) + "\n" for pair in variant_pairs(NGrams([shipped_counts()])))
    VARIANTS_FILE.write_text("".join(lines), encoding="utf-8")


def _write_regions(sources: Sources) -> None:
    texts = (split_held_out(read_lines(path))[0] for path in files_in([sources.data / "text"]))
    table = json.dumps(usage_of(texts)._asdict(), ensure_ascii=False, indent=0)
    USAGE_FILE.write_text(table + "\n", encoding="utf-8")


def _write_ngrams(sources: Sources) -> None:
    kept = write_counts(_sentences(sources.data), TABLES / "ngrams.safetensors", NGRAM_BYTES)
    print(_("{kept:,} n-grams", kept=kept))


WRITERS: dict[str, Callable[[Sources], None]] = {
    "alphabet": _write_alphabet,
    "characters": _write_characters,
    "lexicon": _write_lexicon,
    "ngrams": _write_ngrams,
    "errors": _write_errors,
    "variants": _write_variants,
    "regions": _write_regions,
    "radicals": _write_radicals,
}
