"""Where typos are thick, as in a learner's essay or scanned text, a doubt is likelier to be one."""

from collections.abc import Iterable, Mapping, Sequence

from csc_core.chinese.edit import Scored, choose

_SURE = 0.5
_CLEAN_SYMBOLS = 500  # added to every text, so that a line or two proves nothing


def density(sentences: Iterable[tuple[str, Sequence[Scored]]]) -> float:
    """Sure typos for each symbol."""
    sure, symbols = 0, _CLEAN_SYMBOLS
    for sentence, scored in sentences:
        symbols += len(sentence)
        sure += len(choose(scored, _SURE)) if scored else 0
    return sure / symbols


def high_threshold(thresholds: Mapping[str, float], own_density: float) -> float:
    """That of `high`, lowered by Bayes' rule for a text with more typos than it was set on."""
    high, usual = thresholds["high"], thresholds.get("density")
    if not usual or own_density <= usual:
        return high
    odds = high / (1 - high) * usual / own_density
    return odds / (1 + odds)
