"""What each format reads, and that fixing it harms nothing else.

In samples/LANGUAGE.txt, 问提 stands in prose and 己经 where nothing may be flagged.
"""

import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from csc_core import Engine, Finding, Rule
from csc_core.prose import comment_syntax, extract, language_of, resolve_language
from csc_core.prose.languages import LANGUAGES

SAMPLES = {
    file.stem: file.read_text("utf-8")
    for file in sorted(Path(__file__).with_name("samples").iterdir())
}
ODD = ["\r\n", "\r", "\n\n", "\t", "\0", "\ufeff", "\u200b", "\u2028", "\u3000", "😀", "𠮷"]


class Replaces:
    def __init__(self, **fixes):
        self.fixes = fixes

    def check(self, texts, progress=None):
        return [
            [
                Finding(*match.span(), Rule.WORD, 0.9, (self.fixes[match[0]],))
                for match in re.finditer("|".join(self.fixes), text)
            ]
            for text in texts
        ]


TYPOS = Engine(checkers=[Replaces(问提="问题", 己经="已经")])
# A replacement, an insertion, a deletion and a swap.
EDITS = Engine(checkers=[Replaces(问提="问题", 正文="正式文", 标题="", 之后="后之")])


def fixed(source, language, engine=TYPOS):
    for finding in reversed(engine.check(source, language)):
        for fix in finding.suggestions[:1]:
            source = source[: finding.start] + fix + source[finding.end :]
    return source


def test_every_markup_has_a_sample():
    assert {name for name, language in LANGUAGES.items() if not language.lexer} <= set(SAMPLES)


@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize("language", SAMPLES)
def test_all_prose_is_read_and_nothing_else(language, bom, line_end):
    source = bom + SAMPLES[language].replace("\n", line_end)
    expected = re.sub("提(?!示)", "题", source)
    assert fixed(source, language).splitlines(True) == expected.splitlines(True)


def half_written(sample):
    """Cuttings of a sample, in any order."""
    cutting = st.builds(
        lambda start, length: sample[start : start + length],
        st.integers(0, len(sample)),
        st.integers(1, 120),
    )
    return st.lists(cutting | st.sampled_from([*ODD, "问", "提"]), max_size=8).map("".join)


@pytest.mark.parametrize("language", SAMPLES)
def test_ranges_hold_their_text_and_fixes_change_nothing_else(language):
    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(half_written(SAMPLES[language]))
    def holds(source):
        done = 0
        for finding in EDITS.check(source, language):
            assert done <= finding.start < finding.end
            text, done = source[finding.start : finding.end], finding.end
            assert any(text in word for word in ("问提", "正文", "标题", "之后"))
        edited = str.maketrans("", "", "问提题正式文标之后")
        assert fixed(source, language, EDITS).translate(edited) == source.translate(edited)

    holds()


@pytest.mark.parametrize(
    "language", [name for name in LANGUAGES if LANGUAGES[name].lexer and name != "po"]
)
def test_comments_are_read_in_every_language(language):
    opener, closer = comment_syntax(language)
    start = "<?php\n" if language == "php" else ""
    passages = extract(
        f'{start}{opener} 这里有问提。 {closer}\n\nx = "己经"\n', language, strings=False
    )
    assert [passage.text for passage in passages] == ["这里有问提。"]


@pytest.mark.parametrize(
    ("language", "source", "passages"),
    [
        ("markdown", "a\nb 和\n中文", ["a b 和中文"]),
        ("markdown", "姓名：张三\n电话：没有", ["姓名：张三", "电话：没有"]),
        ("markdown", "会 *逐渐* 接近`a`的值", ["会逐渐接近\ufffc的值"]),
        ("markdown", "正在写**粗体", ["正在写粗体"]),
        ("markdown", "正在写[链接](a/己经", ["正在写[链接\ufffc"]),
        ("markdown", "前文\n\n```\n己经", ["前文"]),
        ("markdown", "---\ntitle: 标题\nslug: 己经\n", ["标题"]),
        (
            "markdown",
            "+++\ntitle = '甲' # 己经\ntags = ['己经']\n[a]\ntext = \"乙\\n丙\"\n+++",
            ["甲", "乙", "丙"],
        ),
        ("markdown", "```c\n// teh\n```\n<img alt='teh'>", []),
        ("markdown", "和/或，输入/输出", ["和/或，输入/输出"]),
        ("ass", "Format: Start, Text\nDialogue: 0,前文,后文{己经", ["前文,后文"]),
        ("html", '<p>前文<a title="己经', ["前文"]),
        ("html", "<p>前文<code>己经<p>后文", ["前文\ufffc", "后文"]),
        ("latex", "前文$己经\n\n后文", ["前文\ufffc", "后文"]),
        ("latex", "前文\\label{己经\n\n后文", ["前文", "后文"]),
        ("latex", "前文\\footnote{注释}后文", ["前文后文", "注释"]),
        ("typst", "前文#f(己经\n\n后文", ["前文\ufffc", "后文"]),
        ("restructuredtext", "前文 ``己经\n\n后文", ["前文 \ufffc", "后文"]),
        ("plaintext", "床前明月光\n疑是地上霜", ["床前明月光", "疑是地上霜"]),
        ("plaintext", "第一句。\n第二句。", ["第一句。", "第二句。"]),
        ("c", "int a; // 甲的说明\nint b; // 乙的说明。", ["甲的说明", "乙的说明。"]),
    ],
)
def test_passages(language, source, passages):
    assert [passage.text for passage in extract(source, language)] == passages


@pytest.mark.parametrize(
    ("fixes", "source", "expected"),
    [
        ({"神经络": "神经网络"}, "**神经**络", "**神经网**络"),
        ({"的的": "的"}, "我**的**的书", "我**的**书"),
        ({"的": ""}, "我**的**的书", "我**的**书"),
        ({"试测": "测试"}, "单元**试**测", "单元**试**测"),  # no one range can swap these
        ({"问提": "问题"}, "问&#25552;", "问&#25552;"),
    ],
)
def test_a_fix_across_markup_is_narrowed_or_dropped(fixes, source, expected):
    assert fixed(source, "markdown", Engine(checkers=[Replaces(**fixes)])) == expected


def test_a_language_comes_from_its_id_or_else_its_file_name():
    names = ["A.MD", r"C:\文档\a.tex", ".git/COMMIT_EDITMSG", "CMakeLists.txt", "a.png"]
    assert list(map(language_of, names)) == ["markdown", "latex", "git-commit", "cmake", None]
    assert resolve_language("gitcommit") == "git-commit"
    assert resolve_language("markdown", "a.txt") == "markdown"
    assert resolve_language("markdown", "a.mdx") == "mdx"
    assert resolve_language("unheard-of", "a.srt") == "srt"
    assert resolve_language("unheard-of") == "plaintext"


@pytest.mark.parametrize(
    ("language", "comment", "line"),
    [
        ("asciidoc", "// {}", "问提"),
        ("org", "# {}", "问提"),
        ("bibtex", "% {}", "@misc{a, title = {问提}}"),
        ("ass", "; {}", "Dialogue: 0,0,0,,,0,0,0,,问提"),
        ("ass", "Comment: 0,0,0,,,0,0,0,,{}", "Dialogue: 0,0,0,,,0,0,0,,问提"),
    ],
)
def test_directives_count_in_comments(language, comment, line):
    off, on, skip = (comment.format(f"csc:{name}") for name in ("off", "on", "ignore-next-line"))
    source = "\n".join([off, line, on, skip, line, line])
    assert [f.start for f in TYPOS.check(source, language)] == [source.rindex("问提")]


@pytest.mark.parametrize("quoting", [None, "'", '"', "|", ">"])
def test_fixed_front_matter_parses_to_the_same_structure(quoting):
    def page(word):
        text = f"😀 a: '{word}' \"#\" \\ {word}\n\n{word} " * 3
        return {"问提": [{"title": text, "link": "问提"}], "description": [text, word]}

    front = yaml.safe_dump(page("问提"), default_style=quoting, allow_unicode=True, width=30)
    assert yaml.safe_load(fixed(f"---\n{front}---\n", "markdown")[4:-4]) == page("问题")
