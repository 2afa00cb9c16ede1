"""What the product says, in the reader's language: English, Simplified or Traditional Chinese.

Code marks its English text, and the translations are the PO files in data/messages/.
"""

import locale
import os
import re
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "data" / "messages"
ENGLISH, SIMPLIFIED, TRADITIONAL = "en", "zh_Hans", "zh_Hant"

_chosen: str | None = None  # a process has one reader


def _(english: str, /, **fields: object) -> str:
    """Translate a text, and fill its `str.format` fields if any are given."""
    text = translations(language()).get(english, english)
    return text.format(**fields) if fields else text


def N_(english: str) -> str:
    """Mark a text in a table or a constant. `_` translates it when it is shown."""
    return english


def plural(one: str, many: str, count: int, /, **fields: object) -> str:
    """Like `_`, for a text with a `{count}`. Chinese has one form, so only `many` is translated."""
    return _(one if count == 1 and language() == ENGLISH else many, count=count, **fields)


def set_language(locale_name: str | None) -> None:
    """Follow an editor's locale from now on. Without one, follow the system's."""
    global _chosen
    _chosen = locale_name


def language() -> str:
    """The language of messages, for locales such as `zh-cn`, `zh_TW.UTF-8` and `zh-Hant`."""
    first, *rest = re.split(r"[-_.@]", (_chosen or _system_locale()).lower())
    if first != "zh":
        return ENGLISH
    traditional = "hans" not in rest and {"hant", "cht", "tw", "hk", "mo"} & set(rest)
    return TRADITIONAL if traditional else SIMPLIFIED


@cache
def translations(language: str) -> Mapping[str, str]:
    if language == ENGLISH:
        return {}
    import polib

    entries = polib.pofile(str(FOLDER / f"{language}.po"), encoding="utf-8")
    return {entry.msgid: entry.msgstr for entry in entries.translated_entries()}


def _system_locale() -> str:
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not named:
        from ctypes import windll

        return locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
    return named
