import pytest
from wcwidth import wcswidth


@pytest.mark.parametrize(("locale", "word"), [("zh_CN.UTF-8", "选项"), ("zh_TW.UTF-8", "選項")])
@pytest.mark.parametrize("command", ["check", "fix", "baseline", "words"])
def test_chinese_help_fits_the_terminal(csc, monkeypatch, locale, word, command):
    monkeypatch.setenv("LC_ALL", locale)
    monkeypatch.setenv("COLUMNS", "70")
    shown = csc(command, "--help").out
    assert word in shown
    assert max(map(wcswidth, shown.splitlines())) <= 70


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".csc.toml", "model = small\n", "不是有效的 TOML：值无效（第 1 行第 9 列）"),
        ("a.ipynb", '{"cells": "', "不是有效的 JSON：第 1 行：字符串缺少结尾的引号"),
        ("a.docx", "text", "不是 Word 文件"),
    ],
)
def test_a_broken_file_is_explained_in_chinese(csc, write, monkeypatch, name, text, cause):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    write("a.md", "你好。")
    write(name, text)
    outcome = csc("check", ".", "--model", "small")
    assert outcome.status == 2
    assert cause in outcome.err
