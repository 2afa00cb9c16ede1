"""The tables of the `script` rule: OpenCC's dictionaries, less what Traditional text disputes."""

import gzip
import json
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from csc_core.chinese.tables.lexicon import LONGEST_WORD, lexicon
from csc_core.chinese.tables.words import log_count
from csc_core.chinese.text.script import convert
from csc_core.chinese.text.symbols import alphabet
from csc_core.proofreading.conversions import Conversions
from csc_core.proofreading.script_tables import CHARACTERS, WORDS, Characters

_COMMON = 5.0  # the log count from which a word that OpenCC does not list gets its default forms
_WELL_KNOWN = 6.5  # and below which a name is left out, as names keep forms of their own
_IN_USE = 0.3  # the share of a word's uses from which a second form is no slip


def write_scripts(corpus: Iterable[Path]) -> None:
    """`corpus`: gzipped Traditional text."""
    text = "\n".join(gzip.decompress(file.read_bytes()).decode() for file in corpus)
    known = tomllib.loads(Path(__file__).with_name("scripts.toml").read_text("utf-8"))
    characters = _characters(known, Counter(text))
    CHARACTERS.write_text(
        json.dumps(characters.fields, ensure_ascii=False, indent=0) + "\n", "utf-8", newline="\n"
    )
    words = set(_right_words(characters))
    listed = set(map(characters.fold, words))
    words.update(word for word in known["accepted"].split() if characters.fold(word) in listed)
    conversions = Conversions(characters, words)
    slips = Counter(text[start:end] for start, end, _right in conversions.wrong_words(text))
    for form, uses in slips.items():
        right_uses = sum(map(text.count, conversions.forms(form)))
        if uses >= _IN_USE * (uses + right_uses) and (uses > 1 or not right_uses):
            words.add(form)
    WORDS.write_text("".join(f"{word}\n" for word in sorted(words)), "utf-8", newline="\n")


def _opencc(name: str) -> dict[str, list[str]]:
    lines = (files("opencc") / "dictionary" / f"{name}.txt").read_text("utf-8").splitlines()
    return {key: forms for key, *forms in map(str.split, lines)}


def _lexicon_words() -> Iterator[tuple[str, float, int]]:
    """Each with its log count and its kind of name."""
    for size in range(2, LONGEST_WORD + 1):
        ids, counts = lexicon().of_length(size)
        kinds = lexicon().name_kinds[lexicon().rows_of_length(size)]
        yield from zip(map(alphabet().decode, ids.tolist()), counts, kinds, strict=True)


def _characters(known: dict[str, str], uses: Counter[str]) -> Characters:
    to_traditional, to_simplified = _opencc("STCharacters"), _opencc("TSCharacters")
    regional = [*_opencc("TWVariants").values(), *_opencc("HKVariants").values()]
    shared = {*known["shared"], *"".join(known["groups"].split()), *"".join(map("".join, regional))}
    simplified = {
        character
        for character, forms in to_traditional.items()
        if (character not in forms or character in known["simplified"])
        and character not in shared
        and character.encode("gb2312", "ignore")
        and uses[character] <= max(_IN_USE / 3 * uses[convert("s2tw", character)], 2)
    }
    folds = {
        character: forms[0]
        for character, forms in to_simplified.items()
        if forms[0] != character and forms[0].encode("gb2312", "ignore")
    }
    traditional = {character for character in folds if character not in to_simplified[character]}
    traditional -= set(known["kept"])
    for group in known["groups"].split():
        folds.update(dict.fromkeys(group, folds.get(group[0], group[0])))
    folds = {old: new for old, new in sorted({**folds, "著": "着"}.items()) if old != new}
    return Characters(
        simplified="".join(sorted(simplified)),
        traditional="".join(sorted(traditional)),
        unfolded="".join(folds),
        folded="".join(folds.values()),
        groups=" ".join(known["groups"].split()),
        stands_for=" ".join(known["stands_for"].split()),
        surnames="".join(known["surnames"].split()),
    )


def _right_words(characters: Characters) -> Iterator[str]:
    """Taiwan's forms of the words that have a character of a group."""
    merged = set(characters.fold(characters.fields["groups"]))
    taiwan = str.maketrans({old: new[0] for old, new in _opencc("TWVariants").items()})
    phrases = _opencc("STPhrases")
    for word, count, kind in _lexicon_words():
        if kind and count < _WELL_KNOWN and len(word) < LONGEST_WORD:
            phrases.pop(word, None)
        elif merged.intersection(word) and count >= _COMMON and not kind:
            phrases.setdefault(word, [convert("s2t", word)])
    for word, forms in phrases.items():
        if len(word) <= LONGEST_WORD and merged.intersection(word):
            # Outside the lexicon, OpenCC lists many accidents, only to keep its defaults there.
            unusual = forms != ["".join(convert("s2t", character) for character in word)]
            if log_count(word) or (unusual and len(word) > 2):
                yield from (form.translate(taiwan) for form in forms)
