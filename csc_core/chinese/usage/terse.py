"""Words of one character that stand for a longer one, such as 如 for 如果."""

from csc_core.chinese.tables.words import cuts_a_word
from csc_core.chinese.text.edit import Edit

# Model-written: each is as right without its second character.
_SHORTENED = """
如果 可以 需要 应该 应当 能够 已经 曾经 但是 或者 并且 虽然 那么 因为 仅仅 将要 时候
选择 存储 删除 查看 查询 建立 改变 减少 发送 读取 写入 等待 帮助 学习
"""
_LONG_FORMS = frozenset(_SHORTENED.split())


def spells_out(sentence: str, edit: Edit) -> bool:
    """Whether the edit only lengthens such a word."""
    start = edit.start - 1
    return (
        edit.start == edit.end > 0
        and sentence[start] + edit.new in _LONG_FORMS
        and not cuts_a_word(sentence, start, edit.end)
    )
