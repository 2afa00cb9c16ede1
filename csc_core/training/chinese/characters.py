"""Derive the confusion sets from pypinyin, Unihan and rendered glyphs."""

import bz2
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from pypinyin import Style, pinyin

from csc_core.chinese.tables.confusion import Sound
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, Alphabet

LOOK_ALIKES = 32
SAME_PART = 0.5  # the least likeness of two that share a phonetic part, such as 聚 and 骤
COMMON_READING = 0.01  # the share of a character's uses, in words, that makes a reading common
_FUZZY = [
    ("^zh", "z"),
    ("^ch", "c"),
    ("^sh", "s"),
    ("^[nr]", "l"),
    ("^f", "h"),
    ("ng$", "n"),
    ("v", "u"),
]

Unihan = dict[str, dict[str, str]]


def read_unihan(folder: Path) -> Unihan:
    """Each field's value by character."""
    fields: Unihan = defaultdict(dict)
    for name in ("DictionaryLikeData", "IRGSources", "Variants"):
        with bz2.open(folder / f"Unihan_{name}.txt.bz2", "rt", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("U+"):
                    code, field, value = line.rstrip("\n").split("\t")
                    fields[field][chr(int(code[2:], 16))] = value
    return fields


def _syllable_grade(a: str, b: str) -> Sound:
    if a == b:
        return Sound.SAME
    if any(re.sub(old, new, a) == re.sub(old, new, b) for old, new in _FUZZY):
        return Sound.FUZZY
    short, long = sorted((a, b), key=len)
    if len(a) == len(b):
        near = sum(map(str.__ne__, a, b)) == 1 or sorted(a) == sorted(b)
    else:
        near = any(long[:i] + long[i + 1 :] == short for i in range(len(long)))
    return Sound.NEAR if near else Sound.UNLIKE


def sound_tables(
    alphabet: Alphabet, spelt_words: Iterable[tuple[str, list[str], float]]
) -> dict[str, NDArray[np.generic]]:
    """Grade by reading. `spelt_words` (word, syllables, count) tell common readings from rare."""
    han = alphabet.symbols[FIRST_HAN:]
    every = {c: pinyin(c, Style.NORMAL, heteronym=True, errors=lambda _: "")[0] for c in han}
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for word, spelling, count in spelt_words:
        for character, syllable in zip(word, spelling, strict=False):
            uses[character][syllable] += int(count) + 1
    syllables = sorted({"", *(s for readings in every.values() for s in readings)})
    number = {syllable: i for i, syllable in enumerate(syllables)}
    grades = np.array([[_syllable_grade(a, b) for b in syllables] for a in syllables], np.uint8)
    grades[0] = grades[:, 0] = Sound.UNLIKE
    readings = np.zeros((len(alphabet), 3), np.int16)
    tones = np.zeros(len(alphabet), np.uint8)
    sound = np.zeros((len(syllables), len(alphabet)), np.uint8)
    for i, character in enumerate(han, FIRST_HAN):
        used, (main, *others) = uses[character], every[character]
        others.sort(key=lambda s: -used[s])
        common = [main, *(s for s in others if used[s] > COMMON_READING * used.total())][:3]
        readings[i, : len(common)] = [number[s] for s in common]
        sound[[number[s] for s in others if s], i] = Sound.FUZZY
        sound[:, i] = np.maximum(sound[:, i], grades[:, readings[i]].max(1))
        tone = pinyin(character, Style.TONE3)[0][0][-1]
        tones[i] = int(tone) if tone.isdigit() else 0
    return {
        "syllables": np.array(syllables),
        "readings": readings,
        "tones": tones,
        "syllable_grades": grades,
        "sound": sound,
    }


def _characters_in(field: str) -> list[str]:
    return [chr(int(code, 16)) for code in re.findall(r"U\+(\w+)", field)]


def _glyph_similarity(han: str, font_path: Path) -> NDArray[np.float32]:
    font = ImageFont.truetype(str(font_path), 40)
    pictures = []
    for character in han:
        image = Image.new("L", (48, 48))
        ImageDraw.Draw(image).text((24, 24), character, fill=255, font=font, anchor="mm")
        pictures.append(np.asarray(image.filter(ImageFilter.GaussianBlur(1.3)), np.float32).ravel())
    vectors = np.stack(pictures)
    vectors -= vectors.mean(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    similarity: NDArray[np.float32] = vectors @ vectors.T
    return similarity


def shape_tables(alphabet: Alphabet, unihan: Unihan, font: Path) -> dict[str, NDArray[np.generic]]:
    """Grade by the glyphs' correlation, shared Cangjie parts and a shared phonetic part."""
    han = alphabet.symbols[FIRST_HAN:]
    glyphs = _glyph_similarity(han, font)
    series = defaultdict(list)
    for i, character in enumerate(han):
        # Unihan lists many series under the Traditional form alone.
        traditional = _characters_in(unihan["kTraditionalVariant"].get(character, ""))
        listed = " ".join(unihan["kPhonetic"].get(form, "") for form in [character, *traditional])
        for name in set(re.findall(r"\d+", listed)):
            series[name].append(i)
    same_part = np.zeros(glyphs.shape, bool)
    for members in series.values():
        for a, b in combinations(members, 2):
            same_part[a, b] = same_part[b, a] = True
    # A writer seldom means a rare character, so rare ones give up their places first.
    rarity = 0.03 * np.log1p(np.arange(len(han)) / 500)
    scores = 0.7 * glyphs + 0.12 * same_part
    np.fill_diagonal(scores, -1)
    codes = [unihan["kCangjie"].get(character, character) for character in han]
    look_alikes = np.zeros((len(alphabet), LOOK_ALIKES), np.int16)
    likeness = np.zeros(look_alikes.shape, np.float16)
    for i, row in enumerate(scores):
        near = np.argpartition(rarity - row - same_part[i], 120)[:120]
        parts = [SequenceMatcher(None, codes[i], codes[j]).ratio() for j in near]
        score = np.maximum(row[near] + 0.3 * np.array(parts), SAME_PART * same_part[i, near])
        best = np.argsort(rarity[near] - score)[:LOOK_ALIKES]
        look_alikes[FIRST_HAN + i] = FIRST_HAN + near[best]
        likeness[FIRST_HAN + i] = np.round(score[best].clip(0.01, 1), 2)
    return {"look_alikes": look_alikes, "likeness": likeness}


def variant_keys(alphabet: Alphabet, unihan: Unihan) -> NDArray[np.int64]:
    """The packed pairs that Unihan calls forms of one character."""
    keys = set()
    for field in ("kSemanticVariant", "kZVariant", "kSimplifiedVariant"):
        for character, value in unihan[field].items():
            for other in _characters_in(value):
                a, b = alphabet.encode(character + other).tolist()
                if min(a, b) >= FIRST_HAN and a != b:
                    keys |= {a << ID_BITS | b, b << ID_BITS | a}
    return np.array(sorted(keys))
