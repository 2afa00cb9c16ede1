import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csc_core.chinese.text.symbols import MAX_SENTENCE, alphabet, fold, sentence_spans
from csc_core.text.characters import HAN_CHARACTER


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("在 Ubuntu 22.04 上，用了 120 秒", "在A上，用了0秒"),
        ("你好,世界!(真的)", "你好，世界！（真的）"),
        ("ＡＰＩ返回１２３", "A返回0"),
        ("问\u200b题", "问题"),
        ("\u3000\u3000开头", "开头"),
        ("你好 我是", "你好，我是"),
        ("「甲」“乙”", '"甲""乙"'),
        ("😀😀好\ufffc", "?好A"),
        ("\x01\x03好", "??好"),  # never the ids of START or MASK
    ],
)
def test_fold(text, symbols):
    assert fold(text)[0] == symbols


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("问题𠮷ab1 。，.\n\u200b😀", max_size=400))
def test_every_han_character_is_in_one_sentence_at_its_offset(text):
    symbols, offsets = fold(text)
    spans = sentence_spans(symbols)
    inside = [offsets[i] for a, b in spans for i in range(a, b) if HAN_CHARACTER.match(symbols[i])]
    assert inside == [match.start() for match in HAN_CHARACTER.finditer(text)]


@pytest.mark.parametrize("symbols", ["字" * 1000, "这是一个分句，" * 150])
def test_long_sentences_are_cut_without_loss(symbols):
    spans = sentence_spans(symbols)
    assert "".join(symbols[a:b] for a, b in spans) == symbols
    assert max(b - a for a, b in spans) <= MAX_SENTENCE


def test_the_alphabet_of_model_format_1_never_changes():
    """Stored models index their rows by it; a new alphabet needs a new format and a migration."""
    assert hashlib.sha256(alphabet().symbols.encode()).hexdigest()[:16] == "5e68b22024a04a04"


def test_radicals_and_compatibility_forms_are_read_as_the_real_characters():
    assert fold("⼀般的⽂件增⻓\uf967快") == ("一般的文件增长不快", list(range(9)))
