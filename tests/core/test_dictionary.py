import pytest

from csc_core import CscError
from csc_core.project.dictionary import add_word, read_words


@pytest.fixture
def file(tmp_path):
    return tmp_path / ".csc-words.txt"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("隐状态\t14", ["隐状态"]),
        ("独热 # 编码, 向量", ["独热"]),
        ("独热＃编码", ["独热"]),
        (
            "独热, 隐状态，词元、softmax,relu,\t3 # 术语",
            ["独热", "隐状态", "词元", "softmax", "relu"],
        ),
        ("C# # a language", ["C#"]),
        ("Windows 10", ["Windows 10"]),
        ("1,2-丙二醇", ["1,2-丙二醇"]),
        ("噫，微斯人", ["噫，微斯人", "微斯人"]),
        ("噫\t3", ["噫"]),
        ("  # 独热", []),
    ],
)
def test_a_line_is_read_as_it_was_meant(file, line, words):
    file.write_text(line + "\n", "utf-8")
    assert list(read_words(file)) == words


@pytest.mark.parametrize("first", ["系统", "学习", "模式"])
def test_a_short_gbk_dictionary_stays_gbk(file, first):
    file.write_bytes(f"{first}\r\n".encode("gbk"))
    add_word(file, "隐状态")
    assert file.read_bytes().decode("gbk") == f"{first}\r\n隐状态\r\n"


@pytest.mark.parametrize("word", ["帳號", "這種策", "饕餮", "耄耋"])
def test_a_dictionary_can_be_read_after_any_addition(file, word):
    file.write_bytes("系统\n".encode("gbk"))
    add_word(file, word)
    assert read_words(file) == ("系统", word)


@pytest.mark.parametrize("head", ["独热\n", "独热\r\n", "\ufeff独热\r\n", "a1\n"])
@pytest.mark.parametrize("tail", ["隐状态\r\n", "上下文\r\n词元\r\n" * 9, "\ufeff词元\r\n"])
def test_appended_utf16_is_named_and_not_added_to(file, head, tail):
    file.write_bytes(data := head.encode() + tail.encode("utf-16-le"))
    with pytest.raises(CscError, match="UTF-16 at line 2"):
        read_words(file)
    with pytest.raises(CscError):
        add_word(file, "张量")
    assert file.read_bytes() == data
