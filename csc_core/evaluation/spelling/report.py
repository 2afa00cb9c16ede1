"""The rows of `csc-lsp eval spelling`: each measure, for plain Hunspell and for us."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from csc_core.catalogue import _
from csc_core.corpora import spelling as data
from csc_core.corpora.rows import read_rows
from csc_core.corpora.spelling import Part, Passage
from csc_core.errors import CscError
from csc_core.evaluation.spelling.measures import (
    Ours,
    PlainHunspell,
    count_words,
    detection,
    right_first,
)
from csc_core.settings import Sensitivity
from csc_core.spelling.languages import GERMAN, Language
from csc_core.spelling.ngrams import ngrams_file
from csc_core.training.spelling import count_ngrams

T = TypeVar("T")
Row = tuple[str, str, str]  # the measure, Hunspell's figure and ours


class Comparison:
    """`most` limits the items of each source, `suggest` those whose suggestions are scored."""

    def __init__(
        self,
        language: Language,
        dictionary: Path,
        sensitivity: Sensitivity,
        part: Part,
        most: int | None,
    ) -> None:
        self._language = language
        self._part = part
        self._most = most
        self._ours_in = partial(Ours, language, dictionary, sensitivity)
        self._hunspell = PlainHunspell(language, dictionary)
        self._systems = (self._hunspell, self._ours_in(None))

    def typos(self, file: Path, suggest: int | None) -> Iterator[Row]:
        typos = self._sample(data.typo_list(file, self._part), file)
        yield from self._words(_("typos as listed"), typos, suggest)
        if self._language is GERMAN:
            capitalised = data.with_capitals(typos, self._hunspell.accepts)
            yield from self._words(_("typos with nouns in capitals"), capitalised, suggest)

    def essays(self, file: Path, more_text: Path | None, project: Path) -> Iterator[Row]:
        """`project` is an empty folder to train in."""
        essays = self._sample(data.zaebuc(file, self._part), file)
        errors = sum(len(essay.errors) for essay in essays)
        theirs, ours = (detection(system, essays) for system in self._systems)
        yield _percent(
            _("caught, of {errors:,} errors in essays", errors=errors), theirs.recall, ours.recall
        )
        yield _percent(_("detection precision"), theirs.precision, ours.precision)
        yield _percent(_("detection F1"), theirs.f1, ours.f1)
        baseline, plain = (right_first(system, essays) for system in self._systems)
        yield _percent(_("right word first"), baseline, plain)
        if more_text:
            text = data.zaebuc_corrected(file, "train")
            text += (row[1] for row in read_rows(more_text, 2))
            counts = count_ngrams(text, self._language)
            ngrams_file(self._language).store(project, counts.to_bytes())
            measure = _(
                "right word first, with n-grams of {count:,} words", count=counts.words.total()
            )
            yield _percent(measure, baseline, right_first(self._ours_in(project), essays))

    def clean(self, path: Path, suggest: int | None) -> Iterator[Row]:
        texts = self._sample(data.texts(path, self._part), path)
        theirs, ours = (sum(map(system.count_flags, texts)) for system in self._systems)
        words = count_words(texts, self._language)
        yield (
            _("flags in {words:,} words of {file}", words=words, file=path.name),
            f"{theirs:,}",
            f"{ours:,}",
        )
        if self._language is GERMAN:
            planted = data.planted_in_compounds(texts, self._hunspell.accepts)
            if planted := data.sample(planted, suggest):
                yield from self._words(_("typos planted in its rare compounds"), planted, suggest)

    def _words(self, name: str, typos: list[Passage], suggest: int | None) -> Iterator[Row]:
        caught = (detection(system, typos).recall for system in self._systems)
        yield _percent(_("caught, of {count:,} {name}", count=len(typos), name=name), *caught)
        some = data.sample(typos, suggest)
        first = (right_first(system, some) for system in self._systems)
        yield _percent(_("right word first, of {count:,} of them", count=len(some)), *first)

    def _sample(self, items: list[T], source: Path) -> list[T]:
        if not items:
            raise CscError(_("{source}: its {part} part is empty", source=source, part=self._part))
        return data.sample(items, self._most)


def _percent(measure: str, theirs: float, ours: float) -> Row:
    return measure, f"{theirs:.1%}", f"{ours:.1%}"
