"""Very long and very deep documents. Their timings are in benchmarks/extractors.py."""

from pathlib import Path

import pytest

from csc_core import CscError
from csc_core.prose import comments, extract, markdown

NESTINGS = [
    ("markdown", ">", ""),
    ("markdown", "- ", ""),
    ("markdown", "**", "**"),
    ("markdown", "![", "](a)"),
    ("latex", "\\emph{", "}"),
    ("typst", "#f[", "]"),
]


@pytest.mark.parametrize(
    ("language", "opener", "closer"),
    [*NESTINGS, ("html", "<div>", "</div>"), ("restructuredtext", "- ", "")],
)
def test_nesting_beyond_the_recursion_limit_is_read(language, opener, closer):
    passages = extract(opener * 3000 + "问提" + closer * 3000, language)
    assert [passage.text for passage in passages] == ["问提"]


@pytest.mark.parametrize(("language", "opener", "closer"), NESTINGS)
def test_absurd_nesting_is_refused(language, opener, closer):
    with pytest.raises(CscError, match="nested too deeply"):
        extract(opener * 200_000 + "问提" + closer * 200_000, language)


@pytest.mark.parametrize("window", [1, 30, 200])
def test_markdown_reads_the_same_in_windows(monkeypatch, window):
    sample = (Path(__file__).with_name("samples") / "markdown.txt").read_text("utf-8")
    source = sample.replace("[己经]:", "")  # a window does not see another's link definitions
    whole = extract(source, "markdown")
    monkeypatch.setattr(markdown, "_WINDOW", window)
    assert extract(source, "markdown") == whole


@pytest.mark.parametrize("language", ["c", "java", "kotlin", "less"])
def test_a_comment_that_is_never_closed_runs_to_the_end(language):
    """Else the lexer searches for a closer again at each opener, in quadratic time."""
    [passage] = extract("/* 问提 " * 3, language)
    assert passage.text.count("问提") == 3


@pytest.mark.parametrize(("language", "unit"), [("java", "我们<b>已经"), ("perl", "</")])
def test_what_stalls_a_lexer_is_refused(monkeypatch, language, unit):
    monkeypatch.setattr(comments, "_GRACE_SECONDS", 0.05)
    with pytest.raises(CscError, match="unlike source code"):
        extract(unit * 100_000, language)
