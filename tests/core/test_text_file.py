import errno
import inspect
import os

import pytest

from csc_core import CscError
from csc_core.text_file import decode, read_text, write_text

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
    assert file.encode(TEXT * 2) == (bom + TEXT * 2).encode(codec)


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


def test_a_full_disk_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.txt"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CscError, match=r"a\.txt.*No space"):
        write_text(path, read_text(path), "new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_file_that_would_not_survive_saving_is_refused():
    file = decode(TEXT.encode("big5") + b"\xa2\xcc", "a.txt", "cp950")  # Big5 has 十 twice
    with pytest.raises(CscError, match="alter"):
        file.encode(file.text)
