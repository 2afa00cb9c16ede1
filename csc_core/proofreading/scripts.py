"""The `script` rule: characters and strings of the other script, and wrong conversions."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from csc_core.chinese.tables.lexicon import PERSON
from csc_core.chinese.tables.words import log_count, name_kind, word_spans
from csc_core.chinese.text.region import Habits
from csc_core.chinese.text.script import is_japanese, to_simplified
from csc_core.finding import Finding, Progress, Rule
from csc_core.proofreading.conversions import LEFTOVERS, conversions, leftover_words
from csc_core.proofreading.script_tables import characters
from csc_core.proofreading.whole import BREAK, Texts, WholeChecker, sentence_around
from csc_core.text.characters import HAN

_PASSAGE = re.compile(f"(?<={BREAK})[^{BREAK}]*")
_STRETCH = re.compile(f"[{HAN}]+(?:[，,][{HAN}]+)*")  # a name or a quotation fills one, or is in it
_PHRASE = re.compile(f"[{HAN}]+(?:[，、。；：！？][{HAN}]+)*")
_QUOTED = re.compile(
    "|".join(f"{a}[^{a}{b}]*{b}" for a, b in ("“”", "‘’", "「」", "『』", "《》", "〈〉", '""'))
)
_ON_SCRIPTS = re.compile(
    "[简簡繁正异異][体體]字|[简簡]化字|[简簡]繁|繁[简簡]|[简簡][转轉]繁|繁[转轉][简簡]|[新旧舊]字[体體形]"
)
_ON_WRITING = re.compile(
    "[简簡繁正][体體]|[写寫][作成为為法]|[误誤][作写寫转轉]|[错錯][写寫别別字]|[俗本古汉漢]字|[日韩韓][文语語]"
    "|[古旧舊原又亦也或][作称稱名]|原文|→|=>|->"
)
_NAMES_A_LANGUAGE = re.compile(
    "^.{1,4}[语語文](?:$| ?[（(])|^(?:[台臺][灣湾]|中[國国]|香港|澳[門门])"
)
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_NAME_FOLLOWS = re.compile("先生|女士|小姐|[老律医醫][师師生]|教授|博士|同[学學]")
_ENDS_A_NAME = re.compile(
    ".{0,4}(?:公司|大[学學]|[学學书書]院|[银銀]行|集[团團]|出版社|[书書]局|[协協][会會]|[日时時][报報])"
)
_REGIONS = ("tw", "hk")
_MENTION_EVERY = 2000  # characters: a page that names the scripts more often is about them
_COMMON_WORD = 8.0  # the log count from which a character alone is more likely a word than a name
_LONG = 4  # so many in a row of the other script's characters are a name or a quotation
_TWINS = 0.15  # the share of strings that two translations word alike, at the least
_CONTEXT = 8  # characters on each side that settle words and their forms


class ScriptChecker(WholeChecker):
    _are_strings: Sequence[bool] = ()

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        self._are_strings = texts.are_strings if isinstance(texts, Texts) else [False] * len(texts)
        return super().check(texts, progress)

    def find(self, document: str) -> Iterator[Finding]:
        used, region = set(document), self.settings.region
        if not used.isdisjoint(characters().traditional) or (
            region in _REGIONS
            if used.isdisjoint(characters().simplified)
            else any(leftover_words(document))
        ):
            yield from _Page(document, region).findings(self._are_strings)


def _counts(text: str) -> tuple[int, int]:
    """How many characters are Simplified only, and how many Traditional only: index by script."""
    simplified, traditional = characters().simplified, characters().traditional
    return sum(map(simplified.__contains__, text)), sum(map(traditional.__contains__, text))


def _prevailing(counts: Sequence[tuple[int, int]]) -> bool | None:
    """Whether that script is Traditional; None if neither has twice the other's count."""
    simplified, traditional = (sum(count[i] for count in counts) for i in (0, 1))
    if max(simplified, traditional) >= 2 * min(simplified, traditional):
        return traditional >= simplified
    return None


def _hold_two_translations(strings: list[str], votes: list[tuple[bool, bool]]) -> bool:
    """Whether many strings of the rarer script stand in the other one too: 确定 and 確定."""
    simplified, traditional = (
        {characters().fold(string) for string, vote in zip(strings, votes, strict=True) if vote[i]}
        for i in (0, 1)
    )
    twins = len(simplified & traditional)
    return twins > 0 and twins >= _TWINS * min(len(simplified), len(traditional))


class _Page:
    def __init__(self, document: str, region: str) -> None:
        self._text, self._region = document, region
        self._habits = Habits(document.split(BREAK))

    def findings(self, are_strings: Sequence[bool]) -> Iterator[Finding]:
        passages = [
            (passage, is_string, _counts(_QUOTED.sub("", passage[0])))
            for passage, is_string in zip(_PASSAGE.finditer(self._text), are_strings, strict=False)
            if not _is_japanese(passage[0])
        ]
        of_prose = _prevailing([count for _passage, is_string, count in passages if not is_string])
        # Strings have a script of their own, whatever the comments have, and one vote each.
        votes = [(s > t, t > s) for _passage, is_string, (s, t) in passages if is_string]
        strings = [passage[0] for passage, is_string, _count in passages if is_string]
        of_strings = None if _hold_two_translations(strings, votes) else _prevailing(votes)
        compares = len(_ON_SCRIPTS.findall(self._text)) > 1 + len(self._text) // _MENTION_EVERY
        for passage, is_string, count in passages:
            script = of_strings if is_string else of_prose
            if script is None:
                script = None if count[0] == count[1] else count[1] > count[0]
            if script is None:
                continue
            own, other = count[script], count[not script]
            if is_string and other > own:
                yield from self._whole_string(passage, script)
            elif not compares and (other < _LONG or other <= 2 * own):
                yield from self._in_passage(passage, script)

    def _whole_string(self, passage: re.Match[str], traditional: bool) -> Iterator[Finding]:
        """A menu names each language in its own script."""
        if _ON_WRITING.search(passage[0]) or _NAMES_A_LANGUAGE.search(passage[0]):
            return
        for phrase in _PHRASE.finditer(self._text, *passage.span()):
            if _counts(phrase[0])[not traditional] and not self._is_person(*phrase.span()):
                yield from self._converted(*phrase.span(), traditional)

    def _is_person(self, start: int, end: int) -> bool:
        name = to_simplified(self._text[start:end])
        return (
            len(name) in (2, 3)
            and name[0] in characters().surnames
            and (name_kind(name) == PERSON or all(b - a == 1 for a, b in word_spans(name)))
        )

    def _in_passage(self, passage: re.Match[str], traditional: bool) -> Iterator[Finding]:
        foreign = characters().simplified if traditional else characters().traditional
        quoted = [match.span() for match in _QUOTED.finditer(self._text, *passage.span())]
        found: list[Finding] = []
        if not foreign.isdisjoint(passage[0]):
            for stretch in _STRETCH.finditer(self._text, *passage.span()):
                is_quoted = any(start < stretch.start() < end for start, end in quoted)
                if not foreign.isdisjoint(stretch[0]):
                    found += self._strays(stretch, traditional, is_quoted)
        found += (self._wrong_conversions if traditional else self._leftovers)(passage, quoted)
        for finding in found:
            sentence = "".join(sentence_around(self._text, finding.start, finding.end))
            if not (_ON_WRITING.search(sentence) or _is_japanese(sentence)):
                yield finding

    def _wrong_conversions(
        self, passage: re.Match[str], quoted: list[tuple[int, int]]
    ) -> Iterator[Finding]:
        for first, last, right in conversions().wrong_words(passage[0]):
            start, end = passage.start() + first, passage.start() + last
            simplified, traditional = _counts("".join(sentence_around(self._text, start, start)))
            cited = any(a < start < b <= a + len(right) + 2 + _LONG for a, b in quoted)
            if not cited and simplified <= traditional and not _counts(self._text[start:end])[0]:
                if "裡" in right and self._writes_old_li:
                    right = right.replace("裡", "裏")
                yield Finding(start, end, Rule.SCRIPT, 0.95, (right,))

    def _leftovers(
        self, passage: re.Match[str], quoted: list[tuple[int, int]]
    ) -> Iterator[Finding]:
        for first, last, right in leftover_words(passage[0]):
            start, end = passage.start() + first, passage.start() + last
            simplified, traditional = _counts("".join(sentence_around(self._text, start, start)))
            if simplified >= 2 * traditional and not any(a < start < b for a, b in quoted):
                yield Finding(start, end, Rule.SCRIPT, 0.95, (right,))

    @cached_property
    def _writes_old_li(self) -> bool:
        return self._habits.to_traditional("这里", self._standard)[1] == "裏"

    @cached_property
    def _standard(self) -> str:
        return self._region if self._region in _REGIONS else self._habits.region

    def _strays(self, stretch: re.Match[str], traditional: bool, quoted: bool) -> Iterator[Finding]:
        text, shift = stretch[0], stretch.start()
        other, own = _counts(text)[:: 1 if traditional else -1]
        set_apart = self._text[shift - 1] in "（(：:" or self._text[stretch.end()] in "（("
        if (quoted and own < 2 * other) or (not own and (other > 1 or set_apart or len(text) < 2)):
            return
        foreign = characters().simplified if traditional else characters().traditional
        native = characters().traditional if traditional else characters().simplified
        spans = word_spans(text)
        for run in re.finditer(
            "f(?:-*f)*", "".join("-fn"[(c in foreign) - (c in native)] for c in text)
        ):
            if run[0].count("f") >= _LONG or _ENDS_A_NAME.match(text, run.start()):
                continue
            for start, end in spans:
                strays = "f" in run[0][max(start - run.start(), 0) : max(end - run.start(), 0)]
                if strays and not _may_be_a_name(text, spans, start, end):
                    yield from self._converted(shift + start, shift + end, traditional)

    def _converted(self, start: int, end: int, traditional: bool) -> Iterator[Finding]:
        low = max(start - _CONTEXT, 0)
        around, written = self._text[low : end + _CONTEXT], self._text[start:end]
        if traditional:
            whole = self._habits.to_traditional(to_simplified(around), self._standard)
        else:
            whole = to_simplified(around)
        fix = "".join(
            new if _must_change(old, new, traditional) else old
            for old, new in zip(written, whole[start - low : end - low], strict=True)
        )
        # Out of a word, 发 may be 發 or 髮, and only the writer can choose.
        others = [pair[1] for pair in characters().mix_ups if traditional and pair[0] == fix]
        if fix != written:
            yield Finding(start, end, Rule.SCRIPT, 0.95, (fix, *sorted(others)))


def _must_change(old: str, new: str, traditional: bool) -> bool:
    """What is right already stays, such as 台 and 裏."""
    if not traditional:
        return old in characters().traditional or LEFTOVERS.get(old) == new
    is_foreign = old in characters().simplified and bool(new.encode("big5hkscs", "ignore"))
    return is_foreign or old + new in characters().mix_ups


def _is_japanese(text: str) -> bool:
    return len(_KANA.findall(text)) > 1 and is_japanese(text)


def _may_be_a_name(text: str, spans: list[tuple[int, int]], start: int, end: int) -> bool:
    """People keep the script of their names: 張三, 李國強."""
    word, surnames = to_simplified(text[start:end]), characters().surnames
    if len(word) > 1 and name_kind(word) == PERSON and word[0] in surnames:
        return True
    if len(word) == 1 and log_count(word) < _COMMON_WORD:
        return True
    if len(word) > 2:
        return False
    alone = {a: to_simplified(text[a]) for a, b in spans if b - a == 1}
    return any(
        at in alone
        and alone[at] in surnames
        and all(between in alone for between in range(at, start))
        and (len(word) == 1 or log_count(word) < _COMMON_WORD - 1)
        and (log_count(word) < _COMMON_WORD + 2 or bool(_NAME_FOLLOWS.match(text, end)))
        for at in range(end - 3, start + 1)
    )
