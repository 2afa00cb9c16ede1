"""The Chinese checker: from passages to sentences, through the model, to findings."""

from collections.abc import Callable, Container, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from csc_core.chinese.findings import findings_in
from csc_core.chinese.text.edit import Scored
from csc_core.chinese.text.sentences import Sentence, chinese_sentences
from csc_core.chinese.text.symbols import fold
from csc_core.finding import Finding, Progress, Rule

if TYPE_CHECKING:
    from csc_core.chinese.model import Model
    from csc_core.chinese.suspects import Store


class ChineseChecker:
    def __init__(
        self,
        load: Callable[[], "Model"],
        sensitivity: str,
        rules: frozenset[Rule],
        region: str = "auto",
        cache_of: Callable[["Model"], "Store | None"] = lambda model: None,
    ) -> None:
        self._load, self._sensitivity, self._rules = load, sensitivity, rules
        self._region, self._cache_of = region, cache_of

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        return self.check_many([texts], progress)[0]

    def check_many(
        self,
        documents: Sequence[Sequence[str]],
        progress: Progress | None = None,
        on_disk: Container[int] = (),
    ) -> list[list[list[Finding]]]:
        """Read in shared batches. The cache keeps the documents whose numbers are `on_disk`."""
        sentences = list(map(chinese_sentences, documents))
        if not any(sentences):
            return [[[] for _ in texts] for texts in documents]
        model = self._load()
        scores = model.score_many(
            [[sentence.simplified for sentence in own] for own in sentences],
            progress,
            skim=self._sensitivity != "high",
            cache=self._cache_of(model),
            on_disk=on_disk,
        )
        threshold = model.thresholds[self._sensitivity]
        return [
            self._findings(*document, threshold)
            for document in zip(documents, sentences, scores, strict=True)
        ]

    def _findings(
        self,
        texts: Sequence[str],
        sentences: list[Sentence],
        scored: dict[str, list[Scored]],
        threshold: float,
    ) -> list[list[Finding]]:
        findings: list[list[Finding]] = [[] for _ in texts]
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
