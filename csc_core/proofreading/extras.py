"""The part of the `extra` rule that needs no model: a word typed twice."""

import re
from collections.abc import Iterator

from csc_core.chinese.tables.words import cuts_a_word
from csc_core.finding import Finding, Rule
from csc_core.proofreading.whole import WholeChecker
from csc_core.text.characters import HAN

# Model-written. Chinese doubles none of these, as it does 研究 or 一个, nor has them as both a verb
# and the head of its object, as in 配置配置文件.
_NEVER_DOUBLED = """
需要 应该 能够 必须 可以 如果 因为 所以 但是 而且 并且 或者 虽然 然后 因此 由于 对于 关于 以及 即使
只要 只有 只能 通过 根据 按照 已经 正在 通常 我们 你们 他们 它们 某些 这些 那些 这种 整个 任意 当前
之后 之前 进行 成为 得到 带有 具有 包含 包括 属于 位于 用于 用来 导致 叫做 称为 分为 改为 找到 看到
给出 提供 防止 指向 返回 使用 表示 應該 能夠 必須 因為 並且 雖然 然後 由於 對於 關於 通過 根據
已經 我們 他們 這些 這種 進行 成為 屬於 用於 導致
"""
_DOUBLED = re.compile(f"(?<=(..))\\1(?!\\1)(?=[{HAN}])")
_WORDS = frozenset(_NEVER_DOUBLED.split())
_AS_MODIFIER = re.compile("(?:返回|使用|表示)(?![一了这這该該的两兩此其])")  # 返回返回值


class ExtraChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        for match in _DOUBLED.finditer(document):
            word, start, end = match[0], match.start() - 2, match.end()
            if (
                word in _WORDS
                and not document.endswith(word, 0, start)
                and not _AS_MODIFIER.match(document, match.start())
                and not cuts_a_word(document, start, end)
            ):
                yield Finding(start, end, Rule.EXTRA, 0.95, (word,))
