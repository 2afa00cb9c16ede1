"""What a finding says, and the pinyin in it."""

import pytest
from lsprotocol.types import MarkupKind

from csc_core import Finding, Rule
from csc_core.catalogue import set_language
from csc_core.chinese.tables.readings import reading
from csc_lsp.lsp.diagnostics import to_hover
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.positions import Counting, Text
from csc_lsp.messages import message, suggestion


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
        ("teh", Rule.SPELLING, (), "zh_CN.UTF-8", "“teh”不在词典中：拼写错误，置信度 90%"),
        ("teh", Rule.SPELLING, (), "zh_TW.UTF-8", "「teh」不在詞典中：拼字錯誤"),
        ("地", Rule.PARTICLE, ("得",), "en", "“地” (de) may be a typo for “得” (de)"),
        ("第", Rule.SOUND, ("地",), "en", "“第” (dì) may be a typo for “地” (dì)"),
        ("a\n{b}", Rule.TERM, ("c",), "de", r"“a\n{b}” is written “c” here: preferred term"),
    ],
)
def test_messages(text, rule, fixes, locale, expected, request):
    request.addfinalizer(lambda: set_language(None))
    set_language(locale)
    assert message(Finding(0, len(text), rule, 0.9, fixes), text).startswith(expected)


def test_a_deletion_is_named_among_suggestions():
    assert list(map(suggestion, ["一个", "", "这个"])) == ["一个", "(delete)", "这个"]


def test_a_hover_keeps_the_other_candidates_as_text():
    document = Document("untitled:1", None, "markdown", 1, Text(Counting()).replaced(0, 0, "问提"))
    finding = Finding(0, 2, Rule.SOUND, 0.9, ("问题", "文体", "![x](command:a)<b>\x1b# y"))
    hover = to_hover(document, finding, MarkupKind.Markdown).contents.value
    assert "文体 wén tǐ" in hover and r"\!\[x\]\(command\:a\)\<b\>\\x1b\# y" in hover
