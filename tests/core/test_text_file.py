import inspect
import os
import re

import pytest

from csc_core import CscError
from csc_core.text_file import decode

TEXT = "我們已經完成了，請聯絡我們。\r\n"


@pytest.mark.parametrize(
    ("bom", "codec"),
    [
        *(("", codec) for codec in ("utf-8", "utf-16-le", "utf-16-be", "gb18030", "big5")),
        *(("\ufeff", codec) for codec in ("utf-8", "utf-16-le", "utf-16-be", "gb18030")),
    ],
)
def test_one_line_is_read_and_saved_in_its_own_form(bom, codec):
    file = decode((bom + TEXT).encode(codec), "a.txt")
    assert file.text == TEXT
    assert file.edited([(0, 0, TEXT)]) == (bom + TEXT * 2).encode(codec)


@pytest.mark.parametrize(
    ("comment", "codec"), [("如果遇到问提", "gb18030"), (TEXT, "gb18030"), (TEXT, "big5")]
)
def test_a_single_comment_after_much_code(comment, codec):
    source = inspect.getsource(os) * 8 + f"# {comment}"
    assert decode(source.encode(codec), "a.py").text == source


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n" + bytes(40),
        TEXT.encode() + b"\xff" + TEXT.encode(),
        "问提\n".encode() + "你好\n".encode("gbk"),
        "Grüße aus Köln".encode("cp1252"),
    ],
)
def test_what_is_not_known_text_is_refused(data):
    with pytest.raises(CscError, match=r"^a\.txt: "):
        decode(data, "a.txt")


@pytest.mark.parametrize(
    ("text", "codec"),
    [("模型像", "big5"), ("詳細說\n", "big5"), ("這種策", "gbk"), ("为核心应用场", "gbk")],
)
def test_a_few_characters_that_fit_two_encodings_are_not_guessed_at(text, codec):
    data = ("x = 1\n" * 100 + text).encode(codec)
    with pytest.raises(CscError, match=r"too short to tell.*--encoding"):
        decode(data, "a.txt")
    assert decode(data, "a.txt", codec).text.endswith(text)


@pytest.mark.parametrize(
    ("text", "codec"), [("问提\r\n", "gbk"), ("独热\r\n隐状态", "gbk"), ("遇到問提", "big5")]
)
def test_a_few_characters_are_read_if_one_encoding_fits_far_better(text, codec):
    assert decode(text.encode(codec), "a.txt").text == text


@pytest.mark.parametrize(
    ("codec", "odd", "read_as"),
    [
        ("cp950", b"\xa1\xfe\xa2\xa4\xf9\xf9\xa2\xcc\xa4\x51", "／══十十"),
        ("cp950", b"\xa3\xe1\xa1\x45\xa1\xe3", "€‧～"),
        ("big5hkscs", "嘅".encode("big5hkscs") + b"\xa3\xe1\xa2\xa4", "嘅€═"),
        ("gbk", b"\x805 \x80\xa2\xe3\x81\x80\x80", "€5 €€亐€"),
    ],
)
def test_windows_code_pages_are_read_and_untouched_bytes_stay(codec, odd, read_as):
    def saved(text):
        return (text.encode(codec) + odd) * 3

    file = decode(saved(TEXT), "a.txt")
    assert file.text == (TEXT + read_as) * 3
    edits = [(m.start(), m.end(), "連繫上") for m in re.finditer("聯絡", file.text)]
    assert file.edited(edits) == saved(TEXT.replace("聯絡", "連繫上"))
    assert file.edited([(0, len(file.text), file.text + "。")]) == file.data + "。".encode(codec)


@pytest.mark.parametrize(
    ("encoding", "euro"), [("gbk", b"\x80"), ("gb2312", b"\x80"), ("big5", b"\xa3\xe1")]
)
def test_a_named_encoding_has_the_euro_too(encoding, euro):
    assert decode(b"5" + euro, "a.txt", encoding).text == "5€"


@pytest.mark.parametrize("codec", ["utf-8", "gb18030", "cp950"])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_decoding_error_names_the_line(codec, is_named):
    data = (TEXT * 6).encode(codec) + b"\xff " + (TEXT * 2).encode(codec)
    with pytest.raises(CscError, match="line 7 "):
        decode(data, "a.txt", codec if is_named else None)


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        *((text, "gbk") for text in ("系统\r\n", "学习", "模式\n目录\n", "API\n状态")),
        *((text, "utf-8") for text in ("café\n", "Größe", "αβ ±½", "мне", "don\u02bct", "قال")),
    ],
)
def test_bytes_that_are_both_gbk_and_utf8(text, codec):
    assert decode(text.encode(codec), "a.txt").text == text
