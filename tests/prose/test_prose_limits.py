"""Very long and very deep documents. Their timings are in benchmarks/extractors.py."""

import random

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


BLOCKS = [
    *["正文", "# 标题", "- 列表", "1. 列表", "> 引文", "    缩进", ": 释义", "|甲|\n|-|", "==="],
    *["```", "```{note}", "$$", "<pre>", "</pre>", "<div>", "<svg>", "</svg>", "<!--", "-->"],
    *["[标签]", "[文字][A  b]", "注[^1]：", "!!! note", "", "", ""],
]
DEFINITIONS = "[标签]: a\n\n[a B]: a\n\n[^1]: 脚注\n\n"


def as_read(source, language):
    return [(passage.text, list(passage.offsets)) for passage in extract(source, language)]


@pytest.mark.parametrize("language", ["markdown", "mdx"])
def test_markdown_reads_the_same_in_sections(monkeypatch, language):
    rng = random.Random(0)
    for _ in range(300):
        lines = (
            line + rng.choice(["\n", "\n\n", "\r\n\r\n"]) for line in rng.choices(BLOCKS, k=14)
        )
        source = rng.choice(["", "\ufeff"]) + DEFINITIONS + "".join(lines)
        monkeypatch.setattr(markdown, "_SECTION", 1)
        in_sections = as_read(source, language)
        monkeypatch.setattr(markdown, "_SECTION", len(source))
        assert in_sections == as_read(source, language), source


def test_a_link_label_is_known_however_far_off_its_definition():
    assert as_read("见[己经]\n\n" + "---\n\n" * 2000 + "[己经]: a", "markdown") == [
        ("见\ufffc", [0, -1])
    ]


@pytest.mark.parametrize("language", ["c", "java", "kotlin", "less"])
def test_a_comment_that_is_never_closed_runs_to_the_end(language):
    """Else the lexer searches for a closer again at each opener, in quadratic time."""
    [passage] = extract("/* 问提 " * 3, language)
    assert passage.text.count("问提") == 3


@pytest.mark.parametrize(
    ("language", "unit"),
    [("java", "我们<b>已经"), ("perl", "</"), ("kotlin", "我们"), ("yaml", "`")],
)
def test_what_stalls_a_lexer_is_refused(monkeypatch, language, unit):
    monkeypatch.setattr(comments, "_GRACE_SECONDS", 0.05)
    with pytest.raises(CscError, match="unlike source code"):
        extract(unit * 100_000 + " # 注释", language)
