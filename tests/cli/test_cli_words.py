from pathlib import Path

import pytest

USES = ["模型的{}会更新。", "把{}传给下一层。", "每个{}都是向量。", "这里的{}很稀疏。"]
TEXT = "\n\n".join(use.format("隐状态") for use in USES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_add_keeps_the_encoding_and_adds_once(csc, write, encoding):
    write("docs/a.md", TEXT)
    dictionary = write(".csc-words.txt", "系统\r\n", encoding)
    for printed in ("隐状态\t4\n", ""):
        outcome = csc("words", "docs", "--add", "--counts")
        assert (outcome.status, outcome.out) == (0, printed)
        assert dictionary.read_bytes() == "系统\r\n隐状态\r\n".encode(encoding)


def test_add_starts_a_dictionary_in_the_working_folder(csc, write):
    write("docs/a.md", TEXT)
    assert csc("words", "docs", "--add").status == 0
    assert Path(".csc-words.txt").read_text("utf-8") == "隐状态\n"


def test_add_names_a_term_that_the_encoding_lacks(csc, write):
    write("a.md", TEXT)
    dictionary = write(".csc-words.txt", "軟體工程\n資料庫\n", "big5")
    outcome = csc("words", "a.md", "--add")
    assert outcome.status == 2 and "隐状态 was not added" in outcome.err
    assert dictionary.read_text("big5") == "軟體工程\n資料庫\n"


def test_a_repeated_misspelling_is_not_proposed(csc, write):
    write("a.md", TEXT + "\n\n" + TEXT.replace("隐状态", "奔溃"))
    assert csc("words", "a.md").out == "隐状态\n"
