"""What a finding says, and the pinyin in it."""

import pytest

from csc_core import Finding, Rule
from csc_core.chinese.tables.readings import reading
from csc_lsp.messages import message


@pytest.mark.parametrize(
    ("text", "pinyin"),
    [
        ("问提", "wèn tí"),
        ("行走", "xíng zǒu"),
        ("去银行", "qù yín háng"),
        ("銀行", "yín háng"),
        ("重新", "chóng xīn"),
        ("a😀好", "hǎo"),
        ("größer", ""),
    ],
)
def test_a_character_is_read_as_its_word_has_it(text, pinyin):
    assert reading(text) == pinyin


@pytest.mark.parametrize(
    ("text", "rule", "fixes", "locale", "expected"),
    [
        ("的", Rule.EXTRA, ("",), None, "“的” (de) may be one too many: extra character, 90% sure"),
        ("teh", Rule.SPELLING, (), "zh_TW.UTF-8", "“teh”不在词典中：拼写错误，置信度 90%"),
        ("a\n{b}", Rule.TERM, ("c",), "de", r"“a\n{b}” is written “c” here: preferred term"),
    ],
)
def test_messages(text, rule, fixes, locale, expected):
    assert message(Finding(0, len(text), rule, 0.9, fixes), text, locale).startswith(expected)
