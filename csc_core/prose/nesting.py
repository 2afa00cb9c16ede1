"""Refusing documents whose nesting alone would cost minutes and gigabytes."""

import re

from csc_core.catalogue import _
from csc_core.errors import CscError

MAX_DEPTH = 100_000  # this deep still takes under a second
_STRIDE = 10_000
_DEEP_MARKDOWN = re.compile(
    rf"^(?:[ \t]*+(?:>|(?:[-*+]|\d{{1,9}}[.)])[ \t])){{{MAX_DEPTH}}}+"
    rf"|(?<![*_])[*_]{{{2 * MAX_DEPTH}}}",
    re.MULTILINE,
)


def refuse_deep_nesting(source: str, language: str) -> None:
    if len(source) < MAX_DEPTH or language == "plaintext":
        return
    if _has_deep_brackets(source) or (
        language in ("markdown", "mdx") and _DEEP_MARKDOWN.search(source)
    ):
        raise CscError(_("nested too deeply: the limit is {most:,} levels", most=MAX_DEPTH))


def _has_deep_brackets(source: str) -> bool:
    depth = 0
    for start in range(0, len(source), _STRIDE):
        count = source[start : start + _STRIDE].count
        depth += sum(map(count, "([{")) - sum(map(count, ")]}"))
        if depth > MAX_DEPTH:
            return True
    return False
