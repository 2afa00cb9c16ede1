"""The `punctuation` rule: doubled marks, and half-width ones against the document's habit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from csc_core.finding import Finding, Rule
from csc_core.proofreading.pairs import unpaired
from csc_core.proofreading.whole import BREAK, WholeChecker, is_slip, sentence_around
from csc_core.prose.passage import OBJECT
from csc_core.text.characters import HAN, HAN_CHARACTER

_FULL_WIDTH = dict(zip(",.;:?!", "，。；：？！", strict=True))
_SURE = 0.95

_RUN = re.compile("[，。、；：,.;:][，。、；：,.;:]+")
_BEFORE_RUN = re.compile(f"[{HAN}A-Za-z0-9）”》」{OBJECT}]")
_AFTER_RUN = re.compile(f"[{HAN}A-Za-z0-9（“《「{OBJECT} {BREAK}]")

# Each begins with the mark, which a search skips to far faster than to a look-behind.
# A passage's last colon is often syntax, as before a block of code.
_HALF_WIDTH = re.compile(
    f"[,.;:?!](?:(?<=[{HAN}].) ?(?=[{HAN}])|(?<=[{HAN}][^:])(?={BREAK})"
    f"|(?<=[{HAN}],) ?(?=[A-Za-z{OBJECT}])|(?<=[A-Za-z{OBJECT}）”》],) ?(?=[{HAN}]))"
)
_OPEN_NOTATION = re.compile(r"[(\[{<][^)\]}>]*$|[=|]")
_OPEN_QUOTE = re.compile("[“「《][^”」》]{0,8}$")
_NAMES_A_MARK = (  # what comes before a mark that is being talked about, and what after
    re.compile(
        "(?:加上|(?<![增参參附])加|(?<![可所])以|[与與或]|一[个個]|除了|[符逗句冒分问問叹嘆][号號])$"
    ),
    re.compile(
        "之[外前后後间間]|[号號符]|[操运運][作算][符子]|[来來]?(?:分[隔割]|隔[开開]|[连連]接符)|[开開][头頭]|[结結]尾"
    ),
)
_ASKS = re.compile(r"[吗嗎呢吧么麼何哪谁誰怎几幾否啥]|多[少久]|(.)[不没沒]\1")
_FIELDS = re.compile(rf"{BREAK}(?:\w{{1,6}},)+\w{{1,6}}{BREAK}")  # 用户名称,联系电话
_KANA = re.compile("[\u3041-\u30fa]")
_CLAUSE = re.compile(f"[{HAN}]{{4}}")


class PunctuationChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        if HAN_CHARACTER.search(document):
            yield from _doubled(document)
            yield from _half_width(document)
            yield from unpaired(document)


def _doubled(document: str) -> Iterator[Finding]:
    runs = list(_RUN.finditer(document))
    # Who trails off with 。。。 does so with 。。 too.
    trails_off = {run[0][:2] for run in runs if len(run[0]) > 2}
    uses = Counter(run[0] for run in runs)
    slips = {
        run: fixes
        for run, count in uses.items()
        if len(run) == 2
        and not run.isascii()
        and run not in trails_off
        and (fixes := tuple(dict.fromkeys(mark for mark in run if not mark.isascii())))
        and (count <= 2 or count * 10 <= document.count(fixes[0]))
    }
    for run in runs:
        start, end = run.span()
        before, after = document[start - 1], document[end]
        if (
            run[0] in slips
            and _BEFORE_RUN.match(before)
            and _AFTER_RUN.match(after)
            # These belong to what they touch: etc.，, C:。 and ，.NET.
            and (not run[0][0].isascii() or HAN_CHARACTER.match(before))
            and (not run[0][1].isascii() or after == BREAK or HAN_CHARACTER.match(after))
            and not (run[0][0] in "：、" and run[0][1].isascii())  # a list of marks
            and run[0][1] != ":"  # as reStructuredText has before code
        ):
            yield Finding(start, end, Rule.PUNCTUATION, _SURE, slips[run[0]])


def _half_width(document: str) -> Iterator[Finding]:
    by_mark = defaultdict[str, list[re.Match[str]]](list)
    for match in _HALF_WIDTH.finditer(document):
        by_mark[match[0][0]].append(match)
    if not by_mark:
        return
    usual = {mark: document.count(full) for mark, full in _FULL_WIDTH.items()}
    mostly_full = sum(usual.values()) >= 2 * sum(map(len, by_mark.values()))
    for mark, matches in by_mark.items():
        uses = len(matches)
        # A mark that the document seldom needs goes by the others.
        follows_others = mostly_full and uses <= 2 and (mark != "," or usual[mark] >= uses)
        if not (follows_others or is_slip(uses, usual[mark])):
            continue
        for match in matches:
            if _is_prose(document, match):
                # The mark alone is the finding where the space after it is a line break.
                for end in dict.fromkeys((match.end(), match.start() + 1)):
                    yield Finding(match.start(), end, Rule.PUNCTUATION, _SURE, (_FULL_WIDTH[mark],))


def _is_prose(document: str, match: re.Match[str]) -> bool:
    """Whether a mark is a sentence's, and no part of notation: (行,列), 时:分 or 对象.方法."""
    before, after = sentence_around(document, *match.span())
    if _OPEN_NOTATION.search(before) or _OPEN_QUOTE.search(before) or _KANA.search(before + after):
        return False
    if _NAMES_A_MARK[0].search(before) or _NAMES_A_MARK[1].match(after):
        return False
    mark, is_tight = match[0][0], len(match[0]) == 1 and bool(after)
    if mark == ".":
        if is_tight:
            return bool("，" in before and _CLAUSE.fullmatch(before[-4:]) and _CLAUSE.match(after))
        return bool(_CLAUSE.search(before))  # and so no label, as 第一题. is
    if mark == ":" and is_tight:
        return ":" not in before + after and bool(_CLAUSE.match(after))
    if mark == "?" and is_tight:  # or else it is a character that some conversion lost
        return bool(_ASKS.search(before))
    if mark == "," and is_tight and _FIELDS.match(document, match.start() - len(before) - 1):
        return False
    return mark != "," or bool(_CLAUSE.search(before) or _CLAUSE.search(after))
