"""The part of the `extra` rule that needs no model: a stray mark, and what is typed twice."""

import re
from collections.abc import Iterator

import numpy as np

from csc_core.chinese.tables.lexicon import CLASSES, lexicon
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.tables.words import cuts_a_word
from csc_core.chinese.text.symbols import FIRST_HAN, NON_HAN, Ids, alphabet, grams
from csc_core.finding import Finding, Rule
from csc_core.proofreading.counted import code_points, count, log_probabilities, ngrams, windows
from csc_core.proofreading.whole import WholeChecker

# Model-written. Chinese doubles none of these, as it does 研究 or 一个, nor has them as both a verb
# and the head of its object, as in 配置配置文件.
_NEVER_DOUBLED = """
需要 应该 能够 必须 可以 如果 因为 所以 但是 而且 并且 或者 虽然 然后 因此 由于 对于 关于 以及 即使
只要 只有 只能 通过 根据 按照 已经 正在 通常 我们 你们 他们 它们 某些 这些 那些 这种 整个 任意 当前
之后 之前 进行 成为 得到 带有 具有 包含 包括 属于 位于 用于 用来 导致 叫做 称为 分为 改为 找到 看到
给出 提供 防止 指向 返回 使用 表示
"""
_WORDS = frozenset(_NEVER_DOUBLED.split())
_AS_MODIFIER = re.compile("(?:返回|使用|表示)(?![一了这這该該的两兩此其])")  # 返回返回值
_COMMA = NON_HAN.index("，")
_REACH = 5  # symbols of context on each side
_MARKS = code_points("，。；,.")  # not 、, which is right in 中、小学
_FUNCTION_WORDS = "的是在与为有都于被从该也就或及而以"  # never doubled for effect, unlike 年年
_FREE_OF_NEIGHBOURS = re.compile("(?<=[这這那就也都便])是是|的的(?![士确確哥姐卢盧])")
_BEGINS_A_TERM = re.compile("有[向界序理符状狀损損]|在[来來][线線]|以太")  # that the lexicon lacks
_TELLS = re.compile("告诉|告訴|提醒|通知|[问問]")  # 告诉我们我们错了

# A gain is in nats, by which a text is likelier without something. These were chosen on
# dev_documents and a sample of the corpus, by reading the flags.
_MARK_SCORE = 33
_MARK_GAIN, _FUNCTION_WORD_GAIN, _CHARACTER_GAIN, _WORD_GAIN = 7, 7, 15.5, 9
_CUT_WEIGHT = 1.5  # of the lexicon's gain beside the n-grams'
_KNOWN, _COMMON = 200, 2000  # uses of a word in the corpus
_NOUN_LIKE = 0.03  # the share of a verb's uses that follow 的, from which it can head its object
_ADJECTIVE, _ADVERB, _VERB = (list(CLASSES).index(c) + 1 for c in ("adjective", "adverb", "verb"))


class ExtraChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        codes = code_points(document)
        han = (codes >= 0x4E00) & (codes < 0xA000)
        if not han.any():
            return
        between = np.isin(codes[1:-1], _MARKS) & han[:-2] & han[2:]
        twice = (codes[1:] == codes[:-1]) & han[1:]
        again = (codes[2:] == codes[:-2]) & han[2:] & ~twice[1:]
        yield from _stray_marks(document, np.flatnonzero(between) + 1)
        yield from _doubled_characters(document, np.flatnonzero(twice) + 1)
        yield from _doubled_words(document, np.flatnonzero(again[1:] & again[:-1]) + 2)


def _without(rows: Ids, size: int) -> Ids:
    return np.delete(rows, np.s_[_REACH : _REACH + size], 1)


def _gains(rows: Ids, size: int) -> Floats:
    """How much likelier each window is without the `size` symbols at its middle."""
    if not len(rows):
        return np.zeros(0, np.float32)
    shorter = np.concatenate([_without(rows, size), rows[:, :size]], 1)  # filled up, for one call
    without, written = np.split(log_probabilities(np.concatenate([shorter, rows])), 2)
    return without[:, :-size].sum(-1) - written.sum(-1)


def _words_at(ids: Ids, gap: int) -> tuple[Ids, Ids] | None:
    """The words that meet before the symbol at `gap`; None if one word spans it."""
    cuts = lexicon().cut(ids)
    if gap not in cuts:
        return None
    at = cuts.index(gap)
    return ids[cuts[at - 1] : gap], ids[gap : cuts[at + 1]]


def _cut_score(rows: Ids) -> Floats:
    return lexicon().segmentation_scores(lexicon().words_in(rows))[:, -1]


def _stray_marks(document: str, at: Ids) -> Iterator[Finding]:
    rows = windows(document, at, _REACH, _REACH + 1)
    around = rows[:, _REACH - 1 : _REACH + 2]
    joined = ngrams().counts(grams(around[:, ::2], 2))[:, 0]
    likely = (joined >= _KNOWN) & (around[:, 0] != around[:, 2])  # not 好，好的
    at, rows, joined = at[likely], rows[likely], joined[likely]
    gains = _gains(rows, 1)
    likely = gains >= _MARK_GAIN
    if not likely.any():
        return
    at, rows, scores = at[likely], rows[likely], (gains + np.log(joined))[likely]
    mark_alone = _cut_score(rows[:, _REACH : _REACH + 1])
    scores += _CUT_WEIGHT * (_cut_score(_without(rows, 1)) + mark_alone - _cut_score(rows))
    sure = scores >= _MARK_SCORE
    for mark, ids in zip(at[sure].tolist(), rows[sure], strict=True):
        left, right = _words_at(ids, _REACH), _words_at(ids, _REACH + 1)
        first, second = list(alphabet().decode(ids[[_REACH - 1, _REACH + 1]]))
        in_list = document[mark] in (document[mark - 2], document[mark + 2])  # 根，左，右
        in_list |= count(f"{first}、{second}") > 3 + count(first + second) / 1000  # 左，右
        alone = count(f"，{first}，") + count(f"\1{first}，")  # 不，是他
        said_alone = ids[_REACH - 2] < FIRST_HAN and alone > 9
        if (
            left
            and right
            and min(len(left[0]), len(right[1])) == 1
            and not (in_list or said_alone)
            and not _words_at(np.delete(ids, _REACH), _REACH)
        ):
            fix = document[mark - 1] + document[mark + 1]
            yield Finding(mark - 1, mark + 2, Rule.EXTRA, 0.9, (fix,))


def _doubled_characters(document: str, at: Ids) -> Iterator[Finding]:
    """`at` holds the offsets of the second ones."""
    rows = windows(document, at, _REACH, _REACH + 1)
    own, gains = rows[:, _REACH], _gains(rows, 1)
    likely = (gains >= _FUNCTION_WORD_GAIN) & (own >= FIRST_HAN)
    likely &= (rows[:, _REACH - 2] != own) & (rows[:, _REACH + 1] != own)  # 对对对
    for second, ids, gain in zip(at[likely].tolist(), rows[likely], gains[likely], strict=True):
        words = _words_at(ids, _REACH)
        if not words or min(map(len, words)) > 1:  # 慢慢, or 问题就是是否
            continue
        before, after = words
        if len(before) == len(after):
            wrong = alphabet().decode(after) in _FUNCTION_WORDS and ids[_REACH + 1] != _COMMA
            wrong &= not _BEGINS_A_TERM.match(document, second)
        elif len(before) > 1 and document[second] == "的":  # 目的的
            wrong = False
        else:
            word = alphabet().decode(max(words, key=len))
            wrong = bool(_FREE_OF_NEIGHBOURS.match(document, second - 1)) or (
                gain >= _CHARACTER_GAIN and count(word) >= _KNOWN
            )
        if wrong:
            yield Finding(second - 1, second + 1, Rule.EXTRA, 0.9, (document[second],))


def _doubled_words(document: str, at: Ids) -> Iterator[Finding]:
    """`at` holds the offsets of the second ones."""
    if not len(at):
        return
    rows = windows(document, at, _REACH, _REACH + 2)
    for second, ids, gain in zip(at.tolist(), rows, _gains(rows, 2), strict=True):
        start, end, written = second - 2, second + 2, document[second : second + 2]
        if document.endswith(written, 0, start) or document.startswith(written, end):
            continue
        word = alphabet().decode(ids[_REACH : _REACH + 2])
        goes_on = ids[_REACH + 2] >= FIRST_HAN
        if word.endswith("们") and _TELLS.search(document, start - 2, start):
            continue
        if word in _WORDS:
            wrong = goes_on and not _AS_MODIFIER.match(document, second)
        else:
            wrong = gain >= _WORD_GAIN and _is_never_doubled(word, goes_on)
        if wrong and not cuts_a_word(document, start, end):
            yield Finding(start, end, Rule.EXTRA, 0.95, (written,))


def _is_never_doubled(word: str, goes_on: bool) -> bool:
    kind = lexicon().classes[lexicon().find(grams(alphabet().encode(word), 2))[0]]
    uses = count(word)
    if kind in (0, _ADJECTIVE, _ADVERB) or uses < _COMMON or count(word * 2) > 1:
        return False
    if count(word + "一下") > 1 or {"一", "么", "样"} & {*word}:  # 研究研究, 一样一样, 那么那么
        return False
    return kind != _VERB or (goes_on and count("的" + word) < _NOUN_LIKE * uses)
