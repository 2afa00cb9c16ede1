"""A fix in a string keeps the file's structure, as each format's own parser sees it."""

import ast
import json
import re
import tomllib
from pathlib import Path
from xml.sax.saxutils import escape

import javaproperties
import polib
import pytest
import tomlkit
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from csc_core import Engine, Finding, Rule
from csc_core.project.selection import why_unread
from csc_core.prose import extract
from csc_core.prose.faults import fault_in
from csc_core.settings import Settings


class Suggests:
    def __init__(self, fix, pattern="问提"):
        self.fix, self.pattern = fix, pattern

    def check(self, texts, progress=None):
        return [
            [
                Finding(*m.span(), Rule.WORD, 0.9, (self.fix,))
                for m in re.finditer(self.pattern, text)
            ]
            for text in texts
        ]


def po(data):
    file = polib.POFile(wrapwidth=0)
    file.extend(polib.POEntry(msgid=key, msgstr=value) for key, value in data.items())
    return str(file)


def in_xml(frame):
    return (
        "xml",
        lambda data: frame.format(*map(escape, *data.items())),
        lambda source: dict([[e.text for e in etree.fromstring(source).iter() if e.text]]),
    )


FORMATS = {
    "json": ("json", lambda data: json.dumps(data, ensure_ascii=False), json.loads),
    "escaped json": ("json", json.dumps, json.loads),
    "yaml": ("yaml", lambda data: yaml.safe_dump(data, allow_unicode=True), yaml.safe_load),
    "escaped yaml": ("yaml", lambda data: yaml.safe_dump(data, width=999), yaml.safe_load),
    "toml": ("toml", tomlkit.dumps, tomllib.loads),
    "properties": (
        "properties",
        lambda data: javaproperties.dumps(data, timestamp=False),
        javaproperties.loads,
    ),
    "po": ("po", po, lambda source: {e.msgid: e.msgstr for e in polib.pofile(source)}),
    "python": ("python", repr, ast.literal_eval),
    "escaped python": ("python", ascii, ast.literal_eval),
    "javascript": ("javascript", lambda data: f"a={json.dumps(data)}", lambda s: json.loads(s[2:])),
    "xliff": in_xml("<xliff><source>{}</source><target>{}</target></xliff>"),
    "qt": (
        "typescript",
        *in_xml("<TS><source>{}</source><translation>{}</translation></TS>")[1:],
    ),
    "resx": in_xml('<root><data name="a"><comment>{}</comment><value>{}</value></data></root>'),
}
PIECES = st.lists(st.sampled_from([*"\"'\\#:=&,😀𠮷\n", " a "]), max_size=5).map("".join)


@pytest.mark.parametrize("name", FORMATS)
def test_a_fix_changes_the_value_and_nothing_else(name):
    language, dump, load = FORMATS[name]

    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(PIECES, PIECES, st.sampled_from(["问题", "𠮷", "", "问'题", '问"', "\\", ": #", "<&"]))
    def holds(before, after, fix):
        value = f"{before}有问提了。{after}"
        source = dump({"问提": value})
        [finding] = Engine(checkers=[Suggests(fix)]).check(source, language)
        assert finding.suggestions or fix not in ("问题", "𠮷", "")
        for spelled in finding.suggestions:
            fixed = source[: finding.start] + spelled + source[finding.end :]
            assert load(fixed) == {"问提": value.replace("问提", fix)}
            assert fixed.isascii() == source.isascii()
        assert fault_in(source, language) is None

    holds()


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("json", '{"a": "有问提",\n"b": "写到一半'),
        ("yaml", 'a: 有问提\nb: "写到一半'),
        ("toml", 'a = "有问提"\nb = "写到一半'),
        ("xml", "<resources><string>有问提</string>\n<string>写到一半"),
        ("po", 'msgstr "有问提"\nmsgstr "写到一半'),
        ("strings", '"a" = "有问提";\n"b" = "写到一半'),
    ],
)
def test_a_half_written_file_is_read_but_is_not_clean(language, source):
    assert [passage.text for passage in extract(source, language)] == ["有问提", "写到一半"]
    assert "line 2" in fault_in(source, language)
    assert Engine({"strings": False}, checkers=[Suggests("")]).check(source, language) == []


SNIPPETS = re.findall(
    r"(?ms)^== (\S+)\n(.*?)(?=^== |\Z)", Path(__file__).with_name("strings.txt").read_text("utf-8")
)


@pytest.mark.parametrize(("language", "source"), SNIPPETS, ids=[name for name, _ in SNIPPETS])
def test_what_is_shown_is_read_and_what_is_looked_up_is_never_changed(language, source):
    """问提 is shown, 己经 is a key or a pattern, and 按装 is shown but may be a key too."""
    engine = Engine(checkers=[Suggests("题", "(?<=问)提|(?<=己)经|(?<=按)装")])
    for saved in (source, "\ufeff" + source.replace("\n", "\r\n")):
        found = [(f.start, f.suggestions, f.withheld) for f in engine.check(saved, language)]
        keys = r"""(?<!== ["']已)(?<!df\[")(?<!\{)"""
        assert found == [
            (m.end() - 1, ("题",), None) if m[0] == "提" else (m.end() - 1, (), "题")
            for m in re.finditer(f"提|{keys}按装", saved)
        ]


@pytest.mark.parametrize(
    ("source", "mark", "fix", "offered"),
    [
        ("a = 苹果,香蕉", ",", "，", False),
        ("a = 你好,世界。", ",", "，", True),
        ('a = "你好，世界。"', '"', "“", False),
    ],
)
def test_a_mark_that_may_be_syntax_is_not_taken_away(source, mark, fix, offered):
    found = Engine(checkers=[Suggests(fix, mark)]).check(source, "ini")
    assert {(f.suggestions, f.withheld) for f in found} == {
        ((fix,), None) if offered else ((), fix)
    }


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("toml", "a\n'''\n# 有问提。"),
        ("cpp", 'a = "有问提\nb; // 注释问提\nc = "'),
        ("objective-c", 'a("有问提\n// 注释问提\nb("'),
    ],
)
def test_what_follows_an_open_quote_is_read_once(language, source):
    assert "".join(p.text for p in extract(source, language)).count("提") == source.count("提")


def test_japanese_labels_are_not_read():
    assert extract('{"a": "確認", "b": "保存しました", "c": "設定変更"}', "json") == []


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("zh.json", "{}", None),
        ("package-lock.json", "{}", "lock"),
        ("a.js", "a();" * 1000, "minified"),
        ("a.go", "// Code generated by a. DO NOT EDIT.\n", "generated"),
        ("b.json", " " * 2_000_001, "large data"),
        ("a.png", "", ".png"),
        ("a.tpl", "", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_a_walk_skips(tmp_path, name, text, kind):
    (tmp_path / name).write_text(text)
    assert why_unread(tmp_path / name, Settings(include=("*.tpl",), root=tmp_path)) == kind
