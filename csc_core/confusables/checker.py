"""The `confusable` rule: the shipped English sets and a team's own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from csc_core.catalogue import _
from csc_core.confusables.detector import Detector
from csc_core.confusables.model import TEAM_MODEL, Model, shipped_model, shipped_set_with
from csc_core.confusables.sets import set_name, team_sets
from csc_core.confusables.tokens import Members, visible
from csc_core.confusables.verdict import finding_of, over_invisible, usual_apostrophe
from csc_core.errors import CscError, PartialError
from csc_core.finding import Finding, Progress
from csc_core.settings import Settings

_BATCH = 500  # passages
_TWO_LATIN_WORDS = re.compile(r"[A-Za-z]\s\W{0,4}[A-Za-z]")


class ConfusableChecker:
    """It remembers the passages of the last document, so an edit costs one passage."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sets = _Sets(settings, None)
        self._known: dict[str, tuple[Finding, ...]] = {}

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        problems = self._reload()
        known = self._known = {text: self._known[text] for text in texts if text in self._known}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for first in range(0, len(new), _BATCH):
            if progress and first:
                progress(first, len(new))
            batch = new[first : first + _BATCH]
            known.update(zip(batch, self._sets.findings(batch), strict=True))
        found = [list(known[text]) for text in texts]
        if problems:
            raise PartialError(problems, found)
        return found

    def _reload(self) -> list[str]:
        """Notice new training, as a server must. Return why any set cannot be checked."""
        trained, problems = None, []
        try:
            if self._settings.confusion_sets:
                trained = TEAM_MODEL.load(self._settings.root)
        except CscError as error:
            problems.append(str(error))
        if trained is not self._sets.trained:
            self._sets, self._known = _Sets(self._settings, trained), {}
        return problems or self._sets.problems


class _Sets:
    """The sets that are on under some settings, given the model that the team has trained."""

    def __init__(self, settings: Settings, trained: Model | None) -> None:
        self._settings, self.trained = settings, trained
        self.problems: list[str] = []
        self._spellings: dict[Members, Members] = {}
        for written in settings.confusion_sets:
            try:
                self._spellings |= team_sets([written])
            except CscError as error:
                self.problems.append(str(error))
        team = trained.only(lambda s: s.members in self._spellings) if trained else None
        self._team = Detector(team, settings.sensitivity, english_only=False) if team else None
        self._retrained = {s.members for s in team.sets} if team else set()
        stand_ins = {m: shipped_set_with(m) for m in self._spellings.keys() - self._retrained}
        self._stand_ins = {model.members for model in stand_ins.values() if model}
        if untrained := sorted(set_name(self._spellings[m]) for m in stand_ins if not stand_ins[m]):
            self.problems.append(
                _(
                    "confusion_sets: no model is trained for {sets}. Run `csc-lsp train sets "
                    "PATH...` on correct text that uses these words",
                    sets=", ".join(untrained),
                )
            )

    def findings(self, passages: Sequence[str]) -> list[tuple[Finding, ...]]:
        """Those of each passage. Two sets may doubt one word; the engine keeps the surer."""
        texts = list(map(visible, passages))
        doubts = list(self._team.doubts(texts)) if self._team else []
        english = [text if _TWO_LATIN_WORDS.search(text) else "" for text in texts]
        if any(english) and self._shipped:
            doubts += self._shipped.doubts(english)
        apostrophe_of = cache(usual_apostrophe)
        found = defaultdict[int, list[Finding]](list)
        for doubt in doubts:
            spellings = self._spellings.get(doubt.members, doubt.members)
            apostrophe = apostrophe_of(texts[doubt.passage])
            found[doubt.passage].append(finding_of(doubt, spellings, apostrophe))
        return [
            over_invisible(found[number], passage) if number in found else ()
            for number, passage in enumerate(passages)
        ]

    @cached_property
    def _shipped(self) -> Detector | None:
        english, sensitivity = "en" in self._settings.languages, self._settings.sensitivity
        model = shipped_model().only(
            lambda s: (
                (s.members in self._stand_ins or (english and (s.quiet or sensitivity == "high")))
                and not any(map(set(s.members).issubset, self._retrained))
            )
        )
        return Detector(model, sensitivity, english_only=True) if model else None
