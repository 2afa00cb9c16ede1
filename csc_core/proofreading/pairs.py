"""Quotation marks and brackets that lack their partner, for the `punctuation` rule."""

import re
from collections.abc import Iterator
from itertools import islice

from csc_core.finding import Finding, Rule
from csc_core.proofreading.whole import BREAK, is_slip, sentence_around
from csc_core.text.characters import HAN_CHARACTER

_PAIRS = ("“”", "「」", "『』", "《》", "（）", "【】")
_HALF_WIDTH = {"“”": '""', "（）": "()"}  # these pair with the full-width marks, wrongly
_MARKS = {pair: re.compile(f"[{pair}{_HALF_WIDTH.get(pair, '')}]") for pair in _PAIRS}
_REACH = 40  # passages that a quotation may run over
_FRAGMENT = 6  # characters at an end of a string that a program joins to others: "（共" + n
_COUNTLESS = 1000  # so many lone marks are no slips, and slow to examine
_SURE = 0.9

# 1）, a）, 一）, :）, and 5” for inches.
_CLOSES_NOTHING = re.compile(
    rf"(?:(?:[\W{BREAK}]|\d)[A-Za-z]|\d|\W[ivxIVX]+|\W[一二三四五六七八九十]+|[:：;；-])[.、 ]?$"
)
_INTERVAL = re.compile(
    r"（[^（）]{1,20}[,，][^（）]{1,20}[\]］】]|[\[［【][^（）]{1,20}[,，][^（）]{1,20}[）)]"
)
_PHRASE = re.compile("(?![，。、；])[^。；，]{0,29}[^，：、]")
_TEX_QUOTE = re.compile("``|''")
_QUOTES = "“”‘’「」\"'"


def unpaired(document: str) -> Iterator[Finding]:
    for pair in _PAIRS:
        if uses := document.count(pair[0]) + document.count(pair[1]):
            suspects = list(islice(_unpaired(document, pair), _COUNTLESS))
            found = [f for f in suspects if _is_in_prose(document, f.start)]
            if len(suspects) < _COUNTLESS and (len(found) <= 3 or is_slip(len(found), uses // 2)):
                yield from found


def _unpaired(document: str, pair: str) -> Iterator[Finding]:
    opener, closer = pair[0], pair[1]
    waiting: list[int] = []  # openers that their own passage did not close
    for places in _by_passage(document, _MARKS[pair]):
        marks = "".join([document[at] for at in places])
        if marks == pair * (len(marks) // 2):
            continue
        if pair == "“”" and (turned := _turned(document, places, marks)) is not None:
            yield from turned
            continue
        opened: list[int] = []
        for at, mark in zip(places, marks, strict=True):
            if mark in (opener, "("):
                opened.append(at)
            elif mark == '"':
                if opened:
                    opened.pop()
            elif opened:
                yield from _mismatched(document, opened.pop(), at)
            elif waiting and document.count(BREAK, waiting[-1], at) <= _REACH:
                waiting.pop()
            elif mark == closer and '"' not in marks and not _stands_alone(document, at):
                yield Finding(at, at + 1, Rule.PUNCTUATION, _SURE, ())
        waiting += opened
    for at in waiting if len(waiting) < _COUNTLESS else ():
        if document[at] == opener and not _may_go_on(document, at):
            yield Finding(at, at + 1, Rule.PUNCTUATION, _SURE, ())


def _by_passage(document: str, marks: re.Pattern[str]) -> Iterator[list[int]]:
    """The offsets of the marks, for each passage that has some."""
    end = 0
    while first := marks.search(document, end):
        end = document.index(BREAK, first.start())
        yield [mark.start() for mark in marks.finditer(document, first.start(), end)]


def _turned(document: str, places: list[int], marks: str) -> list[Finding] | None:
    """Mend ”甲“, “甲“ and “甲". None unless the marks pair off in order, round short phrases."""
    if len(marks) % 2:
        return None
    found = []
    for first, last in zip(places[::2], places[1::2], strict=True):
        written, phrase = document[first] + document[last], document[first + 1 : last]
        if written not in ("“”", '""'):
            if not _PHRASE.fullmatch(phrase):
                return None
            found += [
                Finding(at, at + 1, Rule.PUNCTUATION, _SURE, (right,))
                for at, right in ((first, "“"), (last, "”"))
                if document[at] != right
            ]
    # Marks that nest as they stand are right.
    return [] if _nests(marks) else found


def _nests(marks: str) -> bool:
    depth = 0
    for mark in marks:
        depth += {"“": 1, "”": -1}.get(mark, 0)
        if depth < 0:
            return False
    return depth == 0


def _mismatched(document: str, first: int, last: int) -> Iterator[Finding]:
    """（甲) and (甲）, unless the half-width mark belongs to code or a list inside."""
    written = document[first] + document[last]
    if written in ("（)", "(）") and not re.search("[()（）]", document[first + 1 : last]):
        at, right = (last, "）") if written == "（)" else (first, "（")
        before, after = sentence_around(document, first, last + 1)
        if (before + after).count("（") == (before + after).count("）"):
            yield Finding(at, at + 1, Rule.PUNCTUATION, _SURE, (right,))


def _stands_alone(document: str, at: int) -> bool:
    """Whether a closing mark needs no partner, or ends what a piece of code put before it."""
    before = document[max(at - _FRAGMENT, 0) : at]
    return BREAK in before or bool(document[at] in "）”" and _CLOSES_NOTHING.search(before))


def _may_go_on(document: str, at: int) -> bool:
    """Whether the passage is cut short, or the next one opens the same quotation again."""
    end = document.index(BREAK, at)
    is_fragment = end - at <= _FRAGMENT and document[end - 1] not in "。！？"
    if is_fragment or document.endswith(("…", "...", "：", ":"), at, end):
        return True
    mark = document[at]
    return mark in "“「『" and mark in (
        document[end + 1 : end + 2],
        _paragraph_opener(document, at),
    )


def _paragraph_opener(document: str, at: int) -> str:
    """The mark at `at`, if it opens a passage after one that left the same mark open."""
    if document[at - 1] != BREAK or at < 2:
        return ""
    previous = document[document.rindex(BREAK, 0, at - 1) : at]
    closer = next(pair[1] for pair in _PAIRS if pair[0] == document[at])
    return document[at] if previous.rfind(document[at]) > previous.rfind(closer) else ""


def _is_in_prose(document: str, at: int) -> bool:
    """Whether the mark is used in Chinese, and is neither quoted itself nor an interval's."""
    before, after = sentence_around(document, at, at + 1)
    if before[-1:] and after[:1] and before[-1] in _QUOTES and after[0] in _QUOTES:
        return False
    near = document[max(at - 40, 0) : at + 40]
    if document[at] in "（）【】()" and _INTERVAL.search(near):
        return False
    start, end = document.rindex(BREAK, 0, at), document.index(BREAK, at)
    has_tex_quotes = document[at] in "“”" and _TEX_QUOTE.search(document, start, end)
    return bool(HAN_CHARACTER.search(document, start, end)) and not has_tex_quotes
