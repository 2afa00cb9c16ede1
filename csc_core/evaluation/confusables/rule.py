"""The `confusable` rule as users get it: false alarms on correct text, and planted errors found."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from csc_core.confusables.model import TEAM_MODEL
from csc_core.confusables.tokens import Members, Tokeniser, fold
from csc_core.corpora.tagged import TaggedSentence, split
from csc_core.engine import Engine
from csc_core.finding import Finding, Rule
from csc_core.settings import Sensitivity, Settings
from csc_core.training.confusables.team import TeamTrainer

_BREAK = "\n\n"
_RULE_ALONE = Settings(disable=tuple(rule for rule in Rule if rule != Rule.CONFUSABLE))


@dataclass(frozen=True, slots=True)
class Use:
    """A member at [start, end) of a correct text."""

    text: str
    start: int
    end: int


class RuleScore:
    """Counts by set, over all the text that it is shown."""

    def __init__(self, sets: Sequence[Members]) -> None:
        self.sets, self.words = sets, 0
        self.alarms = Counter[Members]()
        self.planted, self.found = Counter[Members](), Counter[Members]()

    def add(
        self, settings: Settings, texts: Sequence[str], uses: dict[str, list[Use]], words: int
    ) -> None:
        """Check the correct `texts`, and then each use with each other member in its place."""
        engine = Engine(settings)
        self.words += words
        for number, finding in _findings(engine, texts):
            pair = {fold(texts[number][finding.start : finding.end]), fold(finding.suggestions[0])}
            self.alarms[next(members for members in self.sets if pair <= set(members))] += 1
        for members in self.sets:
            planted = [
                (_with_error(use, wrong), use.start, right)
                for right in members
                for use in uses[right]
                for wrong in members
                if wrong != right
            ]
            self.planted[members] += len(planted)
            self.found[members] += sum(
                (finding.start, fold(finding.suggestions[0])) == planted[number][1:]
                for number, finding in _findings(engine, [text for text, _, _ in planted])
            )


def _with_error(use: Use, wrong: str) -> str:
    written = use.text[use.start : use.end]
    if wrong == "i" or (written.isupper() and written != "I"):
        wrong = wrong.upper()
    elif written[0].isupper() and (written != "I" or not use.start):
        wrong = wrong.capitalize()
    return use.text[: use.start] + wrong + use.text[use.end :]


def _findings(engine: Engine, texts: Sequence[str]) -> Iterator[tuple[int, Finding]]:
    """Check the texts as paragraphs of one file; give each finding within its numbered text."""
    starts = list(accumulate((len(text) + len(_BREAK) for text in texts), initial=0))
    for found in engine.check(_BREAK.join(texts), "plaintext"):
        number = bisect_right(starts, found.start) - 1
        offset = starts[number]
        yield number, replace(found, start=found.start - offset, end=found.end - offset)


def score_shipped(
    sets: Sequence[Members], texts: Sequence[str], sensitivity: Sensitivity, most_uses: int
) -> RuleScore:
    """Errors are planted at up to `most_uses` uses of a set, spread evenly over the texts."""
    tokeniser = Tokeniser()
    uses: dict[str, list[Use]] = {member: [] for members in sets for member in members}
    for text in texts:
        for start, end in tokeniser.spans(text):
            if (word := fold(text[start:end])) in uses:
                uses[word].append(Use(text, start, end))
    for members in sets:
        step = sum(len(uses[member]) for member in members) // most_uses + 1
        uses |= {member: uses[member][::step] for member in members}
    score, words = RuleScore(sets), sum(len(text.split()) for text in texts)
    score.add(replace(_RULE_ALONE, sensitivity=sensitivity), texts, uses, words)
    return score


def score_team(
    sets: Sequence[Members],
    corpus: Sequence[TaggedSentence],
    sensitivity: Sensitivity,
    seeds: range,
) -> RuleScore:
    """Train on the plain text of four fifths of a Chinese corpus's articles, and check the rest."""
    articles = defaultdict[tuple[str, ...], list[tuple[str, ...]]](list)
    for sentence in corpus:
        articles[tuple(sentence.source.split("-")[:3])].append(sentence.words)
    score = RuleScore(sets)
    for seed in seeds:
        training, held_back = (
            [words for article in part for words in article]
            for part in split(list(articles.values()), seed)
        )
        trainer = TeamTrainer(sets, map("".join, training))
        model = trainer.model([trainer.train(members).model for members in sets])
        with TemporaryDirectory() as root:
            TEAM_MODEL.store(Path(root), model.to_bytes())
            settings = replace(
                _RULE_ALONE,
                sensitivity=sensitivity,
                languages=(),
                confusion_sets=tuple(sets),
                root=Path(root),
            )
            texts, words = list(map("".join, held_back)), sum(map(len, held_back))
            score.add(settings, texts, _segmented_uses(sets, held_back), words)
    return score


def _segmented_uses(
    sets: Sequence[Members], sentences: Sequence[Sequence[str]]
) -> dict[str, list[Use]]:
    uses: dict[str, list[Use]] = {member: [] for members in sets for member in members}
    for words in sentences:
        for word, end in zip(words, accumulate(map(len, words)), strict=True):
            if word in uses:
                uses[word].append(Use("".join(words), end - len(word), end))
    return uses
