"""The Chinese checker: from passages to sentences, through the model, to findings."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from csc_core.chinese.findings import findings_in
from csc_core.chinese.text.sentences import chinese_sentences
from csc_core.chinese.text.symbols import fold
from csc_core.finding import Finding, Progress, Rule

if TYPE_CHECKING:
    from csc_core.chinese.model import Model


class ChineseChecker:
    def __init__(
        self,
        load: Callable[[], "Model"],
        sensitivity: str,
        rules: frozenset[Rule],
        region: str = "auto",
    ) -> None:
        self._load, self._sensitivity, self._rules = load, sensitivity, rules
        self._region = region

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        findings: list[list[Finding]] = [[] for _ in texts]
        sentences = chinese_sentences(texts)
        if not sentences:
            return findings
        model = self._load()
        simplified = [sentence.simplified for sentence in sentences]
        scored = model.score(simplified, progress, skim=self._sensitivity != "high")
        threshold = model.thresholds[self._sensitivity]
        flagged = (
            s for s in sentences if any(c >= threshold for c, _ in scored.get(s.simplified, ()))
        )
        for passage, group in groupby(flagged, lambda sentence: sentence.passage):
            offsets = fold(texts[passage])[1]
            for sentence in group:
                own = offsets[sentence.start : sentence.start + len(sentence.written)]
                findings[passage] += findings_in(
                    texts[passage],
                    own,
                    sentence,
                    scored[sentence.simplified],
                    threshold,
                    self._rules,
                    self._region,
                )
        return findings
