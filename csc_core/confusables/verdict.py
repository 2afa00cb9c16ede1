"""A doubt as a finding: suggestions in the writer's style, and the words that decided it."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from csc_core.confusables.detector import Doubt
from csc_core.confusables.model import probabilities
from csc_core.confusables.tokens import APOSTROPHES, INVISIBLE, REACH, Members, is_chinese
from csc_core.finding import Finding, Rule

_MOST_EVIDENCE = 2  # words, or twice as many Han characters


def usual_apostrophe(passage: str) -> str:
    return "’" if "'" not in passage and any(mark in passage for mark in "’“") else "'"


def finding_of(doubt: Doubt, spellings: Members, apostrophe: str) -> Finding:
    """`spellings` are the set's members as one writes them."""
    shares = probabilities(doubt.scores)
    better = [int(rival) for rival in np.argsort(-shares) if shares[rival] > shares[doubt.written]]
    return Finding(
        doubt.start,
        doubt.end,
        Rule.CONFUSABLE,
        float(shares[better[0]]),
        tuple(_styled(spellings[rival], doubt.window, apostrophe) for rival in better),
        _evidence(doubt, better[0]),
    )


def over_invisible(findings: Iterable[Finding], passage: str) -> tuple[Finding, ...]:
    """Move findings in the `visible` text of a passage to the passage itself."""
    gaps = [match.start() - n for n, match in enumerate(INVISIBLE.finditer(passage))]
    return tuple(
        replace(
            f,
            start=f.start + bisect_right(gaps, f.start),
            end=f.end + bisect_right(gaps, f.end - 1),
        )
        for f in findings
    )


def _styled(member: str, window: list[str], usual: str) -> str:
    """A member in the written word's letter case, and with its apostrophe or the usual one."""
    written = window[REACH]
    member = member.replace("'", next((mark for mark in written if mark in APOSTROPHES), usual))
    if member == "i":
        return "I"
    if written == "I" and window[REACH - 1]:
        return member
    if written.isupper() and len(written) > 1:
        return member.upper()
    return member[0].upper() + member[1:] if written[0].isupper() else member


def _evidence(doubt: Doubt, rival: int) -> tuple[str, ...]:
    """The nearby words that speak most for the rival, in the order of the text."""
    window = doubt.window
    credit = doubt.credit[:, rival] - doubt.credit[:, doubt.written]
    telling = [i for i in np.argsort(-credit) if credit[i] > 0 and window[i][:1].isalnum()]
    if not is_chinese(doubt.members):
        return tuple(dict.fromkeys(window[i] for i in sorted(telling[:_MOST_EVIDENCE])))
    chosen = telling[: 2 * _MOST_EVIDENCE]
    return tuple("".join(token if i in chosen else " " for i, token in enumerate(window)).split())
