"""The `confusable` rule: the shipped English sets and a team's own."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from csc_core.context.detector import Detector
from csc_core.context.model import SHIPPED, Model, SetModel, team_model_path
from csc_core.context.sets import set_name, team_sets
from csc_core.context.tokens import Members
from csc_core.context.verdict import finding_of
from csc_core.errors import CscError
from csc_core.finding import Finding, Progress
from csc_core.settings import Settings

_BATCH = 500  # passages
_TWO_LATIN_WORDS = re.compile(r"[A-Za-z]\s\W{0,4}[A-Za-z]")


@lru_cache(maxsize=8)
def _load(path: Path, modified: int) -> Model:
    return Model.load(path)


def shipped_model() -> Model:
    return _load(SHIPPED, 0)


def shipped_set_with(members: Members) -> SetModel | None:
    """The shipped set that holds all these words, so that a team need not train them."""
    return next((s for s in shipped_model().sets if set(members) <= set(s.members)), None)


class ConfusableChecker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        configured = team_sets(self._settings.confusion_sets)
        team = self._team_model(configured)  # each time, so that a server notices new training
        asked_for = _left_to_shipped(configured, team)
        sensitivity = self._settings.sensitivity
        passes = []
        if team:
            passes.append((Detector(team, sensitivity, english_only=False), texts))
        english = [text if _TWO_LATIN_WORDS.search(text) else "" for text in texts]
        if any(english) and (shipped := self._shipped_sets(asked_for, team)):
            passes.append((Detector(shipped, sensitivity, english_only=True), english))

        found: list[list[Finding]] = [[] for _ in texts]
        for first in range(0, len(texts), _BATCH):
            if progress and first:
                progress(first, len(texts))
            for detector, passages in passes:
                for doubt in detector.doubts(passages[first : first + _BATCH]):
                    number = first + doubt.passage
                    spellings = configured.get(doubt.members, doubt.members)
                    found[number].append(finding_of(doubt, texts[number], spellings))
        return list(map(_without_overlaps, found))

    def _team_model(self, configured: dict[Members, Members]) -> Model | None:
        """The part of the team's model that its settings still name."""
        root = self._settings.root
        if not configured or not root or not (path := team_model_path(root)).is_file():
            return None
        return _load(path, path.stat().st_mtime_ns).only(lambda s: s.members in configured)

    def _shipped_sets(self, asked_for: set[Members], team: Model | None) -> Model | None:
        english, high = "en" in self._settings.languages, self._settings.sensitivity == "high"
        retrained = [set(s.members) for s in team.sets] if team else []
        return shipped_model().only(
            lambda s: (
                (s.members in asked_for or (english and (s.quiet or high)))
                and not any(set(s.members) <= members for members in retrained)
            )
        )


def _left_to_shipped(configured: dict[Members, Members], team: Model | None) -> set[Members]:
    """The shipped sets that stand in for a team's untrained ones; the others are an error."""
    trained = {s.members for s in team.sets} if team else set()
    stand_ins = {members: shipped_set_with(members) for members in configured.keys() - trained}
    if missing := sorted(set_name(configured[m]) for m, model in stand_ins.items() if not model):
        raise CscError(
            f"confusion_sets: no model is trained for {', '.join(missing)}. "
            "Run `csc-lsp train sets PATH...` on correct text that uses these words"
        )
    return {model.members for model in stand_ins.values() if model}


def _without_overlaps(findings: list[Finding]) -> list[Finding]:
    """In the order of the text; of two that overlap, the more confident stays."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: finding.start):
        if not kept or kept[-1].end <= finding.start:
            kept.append(finding)
        elif finding.confidence > kept[-1].confidence:
            kept[-1] = finding
    return kept
