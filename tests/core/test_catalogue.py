from string import Formatter

import pytest
from messages import marked_texts

from csc_core.catalogue import (
    SIMPLIFIED,
    TRADITIONAL,
    language,
    plural,
    set_language,
    translations,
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
