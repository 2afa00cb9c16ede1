"""Source -> prose -> checkers -> the user's words and directives -> findings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache as once
from functools import cached_property, lru_cache, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, TypeVar

from csc_core.catalogue import _
from csc_core.errors import CheckError, CscError, ModelError, PartialError, describe_crash
from csc_core.finding import Checker, Finding, Progress, Section, Source
from csc_core.project.dictionary import sparing
from csc_core.proofreading.whole import Texts
from csc_core.prose.directives import without_ignored
from csc_core.rules import CHINESE, CHINESE_RULES, Rule, Severity
from csc_core.settings import Settings
from csc_core.text.characters import HAN_CHARACTER
from csc_core.text.word_set import WordSet

if TYPE_CHECKING:
    from csc_core.chinese.checker import ChineseChecker
    from csc_core.chinese.model import Model
    from csc_core.project.cache import Cache
    from csc_core.prose import Prose
    from csc_core.remembered import Documents, Remembered

__all__ = ["Engine", "Source"]

_T = TypeVar("_T")
_word_set = lru_cache(maxsize=8)(WordSet)


@dataclass
class _Job:
    """A document on its way through the checkers."""

    source: Source
    passages: "list[tuple[Section, Prose]]"
    found: list[list[list[Finding]]] = field(default_factory=list)  # by checker and passage
    failures: list[CscError] = field(default_factory=list)

    @cached_property
    def texts(self) -> Texts:
        passages = [passage for _section, passage in self.passages]
        return Texts((p.text for p in passages), (p.quoting is not None for p in passages))


class Engine:
    """Checks documents. Making one is cheap: a checker is loaded when it is first needed."""

    def __init__(
        self,
        settings: Settings | Mapping[str, object] | None = None,
        *,
        download_progress: Progress | None = None,
        checkers: Sequence[Checker] | None = None,
        cache: "Cache | None" = None,
    ) -> None:
        """`download_progress` counts the bytes of a model; `checkers` replace the built-in ones."""
        self.settings = (
            settings if isinstance(settings, Settings) else Settings.parse(settings or {})
        )
        self._download_progress = download_progress
        self._cache = cache if checkers is None else None
        self._model_setting = self.settings.model
        self._model_name: str | None = None  # once one is loaded
        self._reads_chinese = checkers is None and bool(self._rules & CHINESE_RULES)
        self._checkers: list[tuple[str, Callable[[], Checker]]] = (
            self._model_free_checkers()
            if checkers is None
            else [(f"{type(c).__name__} {i}", _given(c)) for i, c in enumerate(checkers, 1)]
        )

    def check(
        self, source: str, language: str, progress: Progress | None = None, *, on_disk: bool = False
    ) -> list[Finding]:
        """Return the findings in `source`, sorted and never overlapping.

        `language` is an LSP language id. If a checker fails, raise CheckError with the findings
        of the others. Whatever `progress` raises passes through. The cache keeps the results
        only if `source` is `on_disk`.
        """
        return self.check_sections(source, [(0, len(source), language)], progress, on_disk=on_disk)

    def check_sections(
        self,
        source: str,
        sections: Sequence[Section],
        progress: Progress | None = None,
        *,
        on_disk: bool = False,
    ) -> list[Finding]:
        """Like `check`, for one document whose parts are read apart, as a notebook's cells are.

        A directive reaches no further than its section. Findings count in `source`.
        """
        [result] = self.check_many([Source(source, sections, on_disk)], progress)
        if isinstance(result, CscError):
            raise result
        return result

    def check_many(
        self, sources: Sequence[Source], progress: Progress | None = None
    ) -> list[list[Finding] | CscError]:
        """What `check_sections` would return or raise for each. The model reads them together."""
        results: dict[int, list[Finding] | CscError] = {**self._recalled(sources)}
        jobs: dict[int, _Job] = {}
        for number, source in enumerate(sources):
            try:
                if number not in results:
                    jobs[number] = _Job(source, self._passages(source))
            except CscError as error:
                results[number] = error
        if jobs:
            checked = self._check(list(jobs.values()), progress)
            results.update(zip(jobs, checked, strict=True))
        return [results[number] for number in range(len(sources))]

    def cached(self, source: str, sections: Sequence[Section]) -> list[Finding] | None:
        """The findings, if the cache has them. Nothing is loaded or downloaded."""
        documents = self._documents(self._model_to_expect())
        return documents.get({0: Source(source, sections)}).get(0) if documents else None

    def _passages(self, source: Source) -> "list[tuple[Section, Prose]]":
        from csc_core.prose import extract

        return [
            (section, passage)
            for section in source.sections
            for passage in extract(
                source.text[section[0] : section[1]], section[2], self.settings.strings
            )
        ]

    def _check(self, jobs: list[_Job], progress: Progress | None) -> list[list[Finding] | CscError]:
        with_prose = [job for job in jobs if job.passages]
        if self._reads_chinese and with_prose:
            self._run_model(with_prose, progress)
        keeps = any(job.source.on_disk for job in jobs)
        documents = self._documents(self._model_to_expect(or_small=True)) if keeps else None
        for job in with_prose:
            for name, make in self._checkers:
                try:
                    job.found.append(_guarded(name, partial(_run, make, job.texts), progress))
                except CscError as error:
                    job.failures.append(error)
                    job.found += [error.found] if isinstance(error, PartialError) else []
        results = list(zip(jobs, map(self._findings, jobs), strict=True))
        if documents:
            documents.put((j.source, f) for j, f in results if j.source.on_disk and not j.failures)
        return [CheckError(j.failures, found) if j.failures else found for j, found in results]

    def _run_model(self, jobs: list[_Job], progress: Progress | None) -> None:
        def run(report: Progress) -> list[list[list[Finding]]]:
            on_disk = {number for number, job in enumerate(jobs) if job.source.on_disk}
            return self._chinese.check_many([job.texts for job in jobs], report, on_disk)

        try:
            for job, found in zip(jobs, _guarded(CHINESE, run, progress), strict=True):
                job.found.append(found)
        except CscError as error:
            from csc_core.chinese.text.sentences import chinese_sentences

            for job in jobs:
                if len(jobs) > 1 and not isinstance(error, ModelError):
                    self._run_model([job], progress)  # one must not take the others down
                elif len(jobs) == 1 or chinese_sentences(job.texts):
                    job.failures.append(error)

    def _findings(self, job: _Job) -> list[Finding]:
        source = job.source.text
        in_section = defaultdict[Section, list[Finding]](list)
        for results in job.found:
            for (section, passage), found in zip(job.passages, results, strict=True):
                if found:
                    placed = map(passage.to_source, self._wanted(passage.text, found))
                    in_section[section].extend(finding for finding in placed if finding)
        findings = [
            replace(finding, start=start + finding.start, end=start + finding.end)
            for (start, end, language), found in in_section.items()
            for finding in without_ignored(source[start:end], language, found)
        ]
        return _without_overlaps(findings, len(source))

    def _recalled(self, sources: Sequence[Source]) -> dict[int, list[Finding]]:
        asked = {number: source for number, source in enumerate(sources) if source.on_disk}
        documents = self._documents(self._model_to_expect(or_small=True)) if asked else None
        found = documents.get(asked) if documents else {}
        if found and self._model_to_expect() is None:  # they are `small`'s, if `base` stays away
            from csc_core.remembered import small_stands_in

            if any(HAN_CHARACTER.search(asked[number].text) for number in found):
                if not small_stands_in(self._download_progress):
                    return self._recalled(sources)
                self._model_setting = self._model_name = "small"
        return found

    def _model_to_expect(self, *, or_small: bool = False) -> str | None:
        """The model whose results a check would give; None if that hangs on a download."""
        name = self._model_name or (self._remembered and self._remembered.model_at_hand())
        return name or ("small" if or_small and self.settings.model == "auto" else None)

    def _documents(self, model: str | None) -> "Documents | None":
        return self._remembered.documents(model) if self._remembered and model else None

    @cached_property
    def _remembered(self) -> "Remembered | None":
        if self._cache is None:
            return None
        from csc_core.remembered import Remembered

        return Remembered(self._cache, self.settings)

    def _wanted(self, text: str, findings: list[Finding]) -> Iterator[Finding]:
        """Drop what a rule that is off found, and what would change one of the user's words."""
        for finding in findings:
            kept = sparing(self._words, text, finding) if finding.rule not in self._off else None
            if kept and kept.rule != Rule.TERM:  # a spelling that the team asks for is right
                kept = sparing(self._right_terms, text, kept)
            if kept:
                yield replace(kept, severity=self._severities.get(kept.rule, kept.severity))

    @cached_property
    def _rules(self) -> frozenset[Rule]:
        return self.settings.rules

    @cached_property
    def _off(self) -> frozenset[Rule]:
        """A custom checker's own rule is not in the table, and so is never off."""
        return frozenset(Rule) - self._rules

    @cached_property
    def _severities(self) -> dict[Rule, Severity]:
        return {
            rule: Severity(self.settings.severity.get(rule, rule.about.severity)) for rule in Rule
        }

    @cached_property
    def _words(self) -> WordSet:
        return _word_set(self.settings.words)

    @cached_property
    def _right_terms(self) -> WordSet:
        return WordSet(self.settings.replace.values())

    def _model_free_checkers(self) -> list[tuple[str, Callable[[], Checker]]]:
        """Each checker that a rule which is on needs, named after the first such rule."""
        needed: dict[str, Rule] = {}
        for rule in filter(self._rules.__contains__, Rule):
            for checker in rule.about.checkers:
                needed.setdefault(checker, rule)
        return [
            (rule, once(partial(self._checker, checker)))
            for checker, rule in needed.items()
            if checker != CHINESE
        ]

    def _checker(self, name: str) -> Checker:
        return resolve_name(name)(self.settings)

    @cached_property
    def _chinese(self) -> "ChineseChecker":
        from csc_core.chinese.checker import ChineseChecker
        from csc_core.chinese.store.choice import obtain_model

        settings, remembered = self.settings, self._remembered

        def load() -> "Model":
            model = obtain_model(self._model_setting, settings.device, self._download_progress)
            self._model_name = model.name
            return model

        def cache_of(model: "Model") -> "Cache | None":
            return remembered.sentences(model.name) if remembered else None

        return ChineseChecker(
            once(load), settings.sensitivity, self._rules, settings.region, cache_of
        )


def _given(checker: Checker) -> Callable[[], Checker]:
    return lambda: checker


class _Abandoned(BaseException):
    """Carries what `progress` raised past the handlers of a checker's own failures."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason


def _run(make: Callable[[], Checker], texts: list[str], report: Progress) -> list[list[Finding]]:
    return make().check(texts, report)


def _guarded(name: str, run: Callable[[Progress], _T], progress: Progress | None) -> _T:
    """Run one checker, turning a crash into a CscError."""

    def report(done: int, total: int) -> None:
        try:
            if progress:
                progress(done, total)
        except Exception as reason:
            raise _Abandoned(reason) from reason

    try:
        return run(report)
    except CscError:
        raise
    except _Abandoned as abandoned:
        raise abandoned.reason from None
    except Exception as error:
        cause = describe_crash(error)
        raise CscError(_("the {name} checker crashed: {cause}", name=name, cause=cause)) from error


def _without_overlaps(findings: list[Finding], length: int) -> list[Finding]:
    """Where findings overlap, a team's term wins, then a typo over style, then the surer one.

    A stand-in or a date is always sure, but must not hide a typo in the same word.
    """
    taken = bytearray(length)
    kept = []
    ranked = sorted(
        findings,
        key=lambda f: (
            f.rule != Rule.TERM,
            not f.severity.fails,
            f.rule in (Rule.CHARACTER, Rule.DATE),
            -f.confidence,
            f.start,
        ),
    )
    for finding in ranked:
        if not any(taken[finding.start : finding.end]):
            taken[finding.start : finding.end] = b"\1" * (finding.end - finding.start)
            kept.append(finding)
    return sorted(kept, key=lambda finding: finding.start)
