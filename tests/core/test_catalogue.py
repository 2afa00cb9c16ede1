import ast
import re
from string import Formatter

import pytest
from messages import ROOT, marked_texts

from csc_core.catalogue import (
    SIMPLIFIED,
    TRADITIONAL,
    language,
    plural,
    set_language,
    translations,
)

SHOWS_ITS_ARGUMENTS = (
    r"(Csc|Model|Git|TooLittleText|ArgumentType)Error$|^(notify|Bar|tqdm)$"
    r"|(fail|\.tell|\.tell_once|\.warning|_refusal|_malformed|problems\.append)$"
)


@pytest.fixture(autouse=True)
def system_language():
    yield
    set_language(None)


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_every_marked_text_is_translated_with_its_fields():
    marked = marked_texts()
    for chinese in (SIMPLIFIED, TRADITIONAL):
        assert set(translations(chinese)) == marked, "run tools/messages.py"
        assert [en for en, zh in translations(chinese).items() if fields(en) != fields(zh)] == []


def unmarked(node):
    """The literal texts in an expression that have words and do not go through the catalogue."""
    if isinstance(node, ast.Constant) and re.search(r"[a-z],? [a-z]|^[a-z]{4,}$", str(node.value)):
        yield node
    elif isinstance(node, (ast.JoinedStr, ast.BinOp, ast.BoolOp, ast.IfExp, ast.FormattedValue)):
        for part in ast.iter_child_nodes(node):
            yield from unmarked(part)


def shown(node):
    """What a piece of code puts before a user."""
    if isinstance(node, ast.Call):
        if re.search(SHOWS_ITS_ARGUMENTS, ast.unparse(node.func)):
            yield from node.args
        yield from (k.value for k in node.keywords if k.arg in ("help", "desc", "epilog"))
    elif isinstance(node, ast.Assign) and getattr(node.targets[0], "attr", "") == "epilog":
        yield node.value


def slips(source):
    nodes = list(ast.walk(ast.parse(source)))
    yield from (text for node in nodes for part in shown(node) for text in unmarked(part))
    if any(isinstance(node, ast.alias) and node.name == "_" for node in nodes):
        yield from (n for n in nodes if isinstance(n, ast.arg) and n.arg == "_")
        names = (n for n in nodes if isinstance(n, ast.Name) and n.id == "_")
        yield from (name for name in names if isinstance(name.ctx, ast.Store))


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ('raise CscError(f"{file}: not a notebook")', 1),
        ('raise ModelError("no model" if gone else _("a bad model"))', 1),
        ('add("--all", action="store_true", help="check it all")', 1),
        ('notify(_("wrote {file}", file=file) + "; commit it")', 1),
        ("from csc_core.catalogue import _\nhead, _ = pair", 1),
        ('raise CscError(f"{file}: {_(cause)}")', 0),
    ],
)
def test_an_unmarked_message_is_noticed(source, count):
    assert len(list(slips(source))) == count


def test_every_message_is_marked_and_nothing_hides_the_mark():
    files = (file for folder in ("csc_core", "server") for file in (ROOT / folder).rglob("*.py"))
    assert [f"{file}:{slip.lineno}" for file in files for slip in slips(file.read_bytes())] == []


@pytest.mark.parametrize(
    ("expected", "locales"),
    [
        ("zh_Hans", "zh zh-cn zh_CN.GBK zh_SG zh-Hans zh-Hans-HK"),
        ("zh_Hant", "zh-tw zh_TW.UTF-8 zh-HK zh_MO zh-Hant zh-Hant-CN zh_CHT"),
        ("en", "en en_HK.UTF-8 C de zha"),
    ],
)
def test_the_editors_locale_beats_the_systems(expected, locales, monkeypatch):
    for locale in locales.split():
        monkeypatch.setenv("LC_ALL", locale)
        set_language(None)
        assert language() == expected
        monkeypatch.setenv("LC_ALL", "zh_CN" if expected == "en" else "C")
        set_language(locale)
        assert language() == expected


def test_english_counts():
    set_language("en")
    assert [plural("{count} ox", "{count} oxen", n) for n in (1, 2)] == ["1 ox", "2 oxen"]
