"""The `date` rule: days that do not exist, and weekdays that are not their date's."""

import calendar
import re
from collections.abc import Iterator

from csc_core.finding import Finding, Rule
from csc_core.proofreading.whole import WholeChecker, sentence_around
from csc_core.text.characters import HAN_CHARACTER

_DIGITS = str.maketrans("〇零○一二三四五六七八九", "000123456789")
_DIGIT = r"\d〇零○一二三四五六七八九"
_NUMERAL = f"{_DIGIT}十"
_NUMBER = r"\d{1,2}|[二三四]?十[一二三四五六七八九]?|[一二三四五六七八九]"
# The look-ahead lets most characters fail at the first step.
_WRITTEN = re.compile(
    rf"(?=[{_NUMERAL}])(?<![{_NUMERAL}A-Za-z.第])"
    rf"(?:(?P<year>[{_DIGIT}]{{4}}|(?:(?<=民[国國])|(?<=民[国國] ))\d{{2,3}}) ?年 ?)?"
    rf"(?P<month>{_NUMBER}) ?月(?: ?(?P<day>{_NUMBER}) ?[日号號])?"
)
_NUMERIC = re.compile(
    r"(?P<year>[12](?<![0-9A-Za-z_./#-].)[09]\d\d)(?P<mark>[-/])"
    r"(?P<month>0?[1-9]|1[0-2])(?P=mark)(?P<day>3[01]|[12]\d|0?[1-9])(?![0-9A-Za-z_./-])"
)
_WEEKDAY = re.compile(
    r"(?:[ ，,]{0,2}[（(]? ?|[是为為])(?P<name>(?P<week>星期|[周週]|礼拜|禮拜)"
    r"(?P<day>[一二三四五六日天]))"
    r"(?![至到~～、—–-]|[一二三四五六七八九十个個年次度]|[均线線])"
)
_WEEKDAYS = "一二三四五六日"

_LUNAR = re.compile(
    "[农農阴陰旧舊夏藏回][历曆歷]|[闰閏正腊臘]月|[闰閏] ?$|初[一二三四五六七八九十]|廿"
)
_OTHER_YEAR = re.compile("(?<![今去明前后後每同当當次本该該翌来來])年 ?$")  # as of a reign
_KNOWN_WRONG = re.compile(
    "不存在|[没沒]有 ?(?:$|这|這)|哪有|[无無]效|非法|不合[法理]|[错錯][误誤]|[报報出][错錯]|溢出"
    "|[校检檢][验驗]|[闰閏平]年|[日历曆]期(?:是否|不)|[历曆]法"
)
_POINTS_AT_A_MONTH = re.compile("(?:[今去明]年|[定将將][在于於]|[截直]至|截止到?|[于於在]) ?$")
_LENGTH_OF_TIME = re.compile(" ?(?:[龄齡大内內后後前薪时時的以之左至到~～-]|[1-9])")
_NUMBERED_THING = re.compile("[线線楼樓文令院馆館房床机機车車]|公告|均")

_FIRST_YEAR = 1912  # earlier dates in Chinese text are often lunar or Julian
_LEAP_YEAR = 2000
_LONGEST_LUNAR_MONTH = 30


class DateChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        written = _WRITTEN.finditer(document) if "月" in document else ()
        for date in (*written, *_NUMERIC.finditer(document)):
            if finding := _judge(document, date):
                before, after = sentence_around(document, *date.span())
                is_chinese = date.re is _WRITTEN or HAN_CHARACTER.search(before + after)
                if is_chinese and not (_KNOWN_WRONG.search(before) or _KNOWN_WRONG.search(after)):
                    yield finding


def _judge(document: str, date: re.Match[str]) -> Finding | None:
    year, month, day = (_number(date[part] or "0") for part in ("year", "month", "day"))
    if date["year"] and len(date["year"]) < 4:
        year += _FIRST_YEAR - 1
    if not month or (month <= 12 and not day):
        return None
    if month <= 12 and day <= calendar.monthrange(year or _LEAP_YEAR, month)[1]:
        return _wrong_weekday(document, date, year, month, day) if year >= _FIRST_YEAR else None
    before, after = sentence_around(document, *date.span())
    if month > 12:
        is_date = day or (
            (year or _POINTS_AT_A_MONTH.search(before)) and not _LENGTH_OF_TIME.match(after)
        )
    elif day <= _LONGEST_LUNAR_MONTH:
        is_date = year >= _FIRST_YEAR or (
            not year and date["day"].isdecimal() and not _OTHER_YEAR.search(before)
        )
    else:
        is_date = year or day < 40
    is_lunar = _LUNAR.search(before) and month <= 13 and day <= _LONGEST_LUNAR_MONTH
    if not is_date or is_lunar or (day and _NUMBERED_THING.match(after)):
        return None
    return Finding(*date.span(), Rule.DATE, 1.0, ())


def _wrong_weekday(
    document: str, date: re.Match[str], year: int, month: int, day: int
) -> Finding | None:
    written = _WEEKDAY.match(document, date.end())
    right = _WEEKDAYS[calendar.weekday(year, month, day)]
    if not written or written["day"].replace("天", "日") == right:
        return None
    if _LUNAR.search(sentence_around(document, *date.span())[0]):
        return None
    return Finding(*written.span("name"), Rule.DATE, 1.0, (written["week"] + right,))


def _number(written: str) -> int:
    tens, ten, units = written.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(tens)
