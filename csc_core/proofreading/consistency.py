"""The `consistency` rule: the rare spelling of a term that is written another way elsewhere.

Elsewhere is the same document and the user's words, so that no other file changes the findings.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.symbols import TABLES
from csc_core.finding import Finding, Rule
from csc_core.proofreading.homophones import Homophones
from csc_core.proofreading.whole import WholeChecker, is_slip, sentence_around
from csc_core.text.characters import HAN, HAN_CHARACTER

SPELLINGS_FILE = TABLES / "spellings.txt"
"""On each line two spellings of one word, with `=` if both are standard, or `>` if the first is."""

_SURE = 0.9
_LEAST_USES = 2  # of the usual spelling

_LATIN = re.compile(r"[A-Za-z][A-Za-z0-9]{2,}")
_SETS_OFF = f"[{HAN}，。、；：？！\0]"
_BEFORE_NAME = re.compile(f"{_SETS_OFF} ?$")
_AFTER_NAME = re.compile(f" ?{_SETS_OFF}")
# In lower case a name is also its command, folder or package.
_OF_CODE = re.compile(
    "命令|指令|目[录錄]|文件|[档檔]|包|模[块組]|用[户戶]|[进進]程|服[务務]|[参參][数數]|[变變]量|變數|字段"
    "|[属屬]性|方法|函[数數式]|[对對]象|[标標][签籤]|[库庫]|[镜鏡]像|容器|前[缀綴]|[后後][缀綴]|名|[输輸]入|[执執运運]行"
    "|安[装裝]|模式|配置|[设設]定|工具|任[务務]|(?<![A-Za-z])[a-z]{2}"
)


class ConsistencyChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        if HAN_CHARACTER.search(document):
            yield from self._capitals(document)
            yield from self._spellings(document)
            for start, end, word in self._homophones.misspelt_in(document):
                yield Finding(start, end, Rule.CONSISTENCY, _SURE, (word,))

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset((*self.settings.words, *self.settings.replace.values()))

    @cached_property
    def _homophones(self) -> Homophones:
        return Homophones(self.settings.words)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The user's Latin words that have capitals, by their lower case."""
        return {
            w.lower(): w for w in sorted(self._words) if _LATIN.fullmatch(w) and not w.islower()
        }

    def _capitals(self, document: str) -> Iterator[Finding]:
        """Github among GitHub."""
        forms = defaultdict[str, dict[str, int]](dict)
        for form, uses in Counter(_LATIN.findall(document)).items():
            forms[form.lower()][form] = uses
        usual: dict[str, str] = {}
        for name, uses_of in forms.items():
            if listed := self._names.get(name):
                usual |= {form: listed for form in uses_of if form not in self._words}
            elif len(uses_of) > 1:
                usual |= _rare_capitals(uses_of)
        for match in _LATIN.finditer(document) if usual else ():
            if match[0] in usual and _is_name(document, match):
                yield Finding(*match.span(), Rule.CONSISTENCY, _SURE, (usual[match[0]],))

    def _spellings(self, document: str) -> Iterator[Finding]:
        """帐号 among 账号."""
        others, standard, pattern = _spellings()
        uses = Counter(pattern.findall(document))
        for rare in uses:
            usual = others[rare]
            is_commoner = uses[usual] >= max(2 * uses[rare], _LEAST_USES)
            if usual in self._words or (is_commoner and usual in standard):
                for match in re.finditer(rare, document):
                    if _is_word(document, match, usual):
                        yield Finding(*match.span(), Rule.CONSISTENCY, _SURE, (usual,))


def _rare_capitals(uses_of: dict[str, int]) -> dict[str, str]:
    """Map the rare forms of a name to the usual one.

    Only capitals inside a word show that it is a name and that somebody took care over it: set
    and Set, or Select and SELECT, may each be right, and a GitHub among Github is no slip.
    """
    careful = [form for form in uses_of if not form[1:].islower()]
    if not careful:
        return {}
    usual = max(careful, key=uses_of.__getitem__)
    return {
        form: usual for form in uses_of if _is_careless(form, usual, uses_of[form], uses_of[usual])
    }


def _is_careless(form: str, usual: str, uses: int, usual_uses: int) -> bool:
    if form.isupper() or form[1:] == usual[1:]:  # ThreadLocal is a class, and threadLocal one of it
        return False
    if form.islower():  # ssh is the command for SSH, and a form that recurs is one too
        return uses == 1 and is_slip(uses, usual_uses) and not usual.isupper()
    # Uri is a class and URIs a plural, but HTMl is Shift let go too soon.
    if usual.isupper() and not (form[:-1].isupper() and form[-1] != "s"):
        return False
    return usual_uses >= max(_LEAST_USES, uses + 1)


def _is_name(document: str, match: re.Match[str]) -> bool:
    """Whether a word stands by itself in Chinese, outside any identifier or English phrase."""
    before, after = sentence_around(document, *match.span(), reach=12)
    start, end = match.span()
    return bool(
        _BEFORE_NAME.search(document, max(start - 2, 0), start)
        and _AFTER_NAME.match(document, end)
        and HAN_CHARACTER.search(before + after)
        and not (match[0][0].islower() and _OF_CODE.search(before[-4:] + " " + after[:8]))
    )


def _is_word(document: str, match: re.Match[str], usual: str) -> bool:
    """Whether the spelling is no accident of two words, as in 蚊帐号称, and is not being quoted."""
    before, after = sentence_around(document, *match.span(), reach=8)
    if before.endswith(("“", "「")) and after.startswith(("”", "」")):
        return False
    if before.rfind("《") > before.rfind("》") or after.find("》") > after.find("《"):
        return False
    start, end = len(before), len(before) + len(usual)
    return all(
        not (first < start < last < end or start < first < end < last)
        for form in (match[0], usual)
        for first, last in word_spans(before + form + after)
    )


@cache
def _spellings() -> tuple[dict[str, str], set[str], re.Pattern[str]]:
    """Each spelling's other one, those that are standard, and a pattern for them all."""
    rows = [line.split() for line in SPELLINGS_FILE.read_text(encoding="utf-8").splitlines()]
    others = {row[side]: row[2 - side] for row in rows for side in (0, 2)}
    standard = others.keys() - {row[2] for row in rows if row[1] == ">"}
    return others, standard, re.compile("|".join(others))
