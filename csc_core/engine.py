"""Source -> prose -> checkers -> the user's words and directives -> findings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from pkgutil import resolve_name

from csc_core.errors import CheckError, CscError, PartialError, describe_crash
from csc_core.finding import Checker, Finding, Progress
from csc_core.project.dictionary import sparing
from csc_core.prose.directives import without_ignored
from csc_core.rules import CHINESE, Rule, Severity
from csc_core.settings import Settings
from csc_core.text.word_set import WordSet

Section = tuple[int, int, str]  # the start and end of a part of a source, and its language

_word_set = lru_cache(maxsize=8)(WordSet)


class Engine:
    """Checks documents. Making one is cheap: a checker is loaded when it is first needed."""

    def __init__(
        self,
        settings: Settings | Mapping[str, object] | None = None,
        *,
        download_progress: Progress | None = None,
        checkers: Sequence[Checker] | None = None,
    ) -> None:
        """`download_progress` counts the bytes of a model; `checkers` replace the built-in ones."""
        self.settings = (
            settings if isinstance(settings, Settings) else Settings.parse(settings or {})
        )
        self._download_progress = download_progress
        self._checkers: list[tuple[str, Callable[[], Checker]]] = (
            self._built_in_checkers()
            if checkers is None
            else [(f"{type(c).__name__} {i}", _given(c)) for i, c in enumerate(checkers, 1)]
        )

    def check(self, source: str, language: str, progress: Progress | None = None) -> list[Finding]:
        """Return the findings in `source`, sorted and never overlapping.

        `language` is an LSP language id. If a checker fails, raise CheckError with the findings
        of the others. Whatever `progress` raises passes through.
        """
        return self.check_sections(source, [(0, len(source), language)], progress)

    def check_sections(
        self, source: str, sections: Sequence[Section], progress: Progress | None = None
    ) -> list[Finding]:
        """Like `check`, for one document whose parts are read apart, as a notebook's cells are.

        A directive reaches no further than its section. Findings count in `source`.
        """
        from csc_core.prose import extract

        passages = [
            (section, passage)
            for section in sections
            for passage in extract(source[section[0] : section[1]], section[2])
        ]
        texts = [passage.text for _, passage in passages]
        in_section = defaultdict[Section, list[Finding]](list)
        failures: list[CscError] = []
        for name, make in self._checkers:
            try:
                results = _run(name, make, texts, progress)
            except PartialError as error:
                failures.append(error)
                results = error.found
            except CscError as error:
                failures.append(error)
                continue
            except _Abandoned as abandoned:
                raise abandoned.reason from None
            for (section, passage), found in zip(passages, results, strict=True):
                if found:
                    placed = map(passage.to_source, self._wanted(passage.text, found))
                    in_section[section].extend(finding for finding in placed if finding)
        findings = [
            replace(finding, start=start + finding.start, end=start + finding.end)
            for (start, end, language), found in in_section.items()
            for finding in without_ignored(source[start:end], language, found)
        ]
        findings = _without_overlaps(findings, len(source))
        if failures:
            raise CheckError(failures, findings) from failures[0]
        return findings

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

    def _built_in_checkers(self) -> list[tuple[str, Callable[[], Checker]]]:
        """Each checker that a rule which is on needs, named after the first such rule."""
        needed: dict[str, Rule] = {}
        for rule in filter(self._rules.__contains__, Rule):
            for checker in rule.about.checkers:
                needed.setdefault(checker, rule)
        return [
            (CHINESE, cache(self._chinese_checker))
            if checker == CHINESE
            else (rule, cache(partial(self._checker, checker)))
            for checker, rule in needed.items()
        ]

    def _checker(self, name: str) -> Checker:
        return resolve_name(name)(self.settings)

    def _chinese_checker(self) -> Checker:
        from csc_core.chinese.checker import ChineseChecker
        from csc_core.chinese.store.choice import obtain_model

        settings = self.settings
        load = cache(lambda: obtain_model(settings.model, settings.device, self._download_progress))
        return ChineseChecker(load, settings.sensitivity, self._rules, settings.region)


def _given(checker: Checker) -> Callable[[], Checker]:
    return lambda: checker


class _Abandoned(BaseException):
    """Carries what `progress` raised past the handlers of a checker's own failures."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason


def _run(
    name: str, make: Callable[[], Checker], texts: list[str], progress: Progress | None
) -> list[list[Finding]]:
    """Run one checker, turning a crash into a CscError."""

    def report(done: int, total: int) -> None:
        try:
            if progress:
                progress(done, total)
        except Exception as reason:
            raise _Abandoned(reason) from reason

    try:
        return make().check(texts, report) if texts else []
    except CscError:
        raise
    except Exception as error:
        raise CscError(f"the {name} checker crashed: {describe_crash(error)}") from error


def _without_overlaps(findings: list[Finding], length: int) -> list[Finding]:
    """Where findings overlap, a team's term wins, then a typo over style, then the surer one."""
    taken = bytearray(length)
    kept = []
    ranked = sorted(
        findings, key=lambda f: (f.rule != Rule.TERM, not f.severity.fails, -f.confidence, f.start)
    )
    for finding in ranked:
        if not any(taken[finding.start : finding.end]):
            taken[finding.start : finding.end] = b"\1" * (finding.end - finding.start)
            kept.append(finding)
    return sorted(kept, key=lambda finding: finding.start)
