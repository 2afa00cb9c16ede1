"""Pinyin to show a reader, from a table that takes 10 MB where importing pypinyin takes 55."""

import json
from functools import cache
from pathlib import Path

TABLE = Path(__file__).parents[2] / "data" / "readings.json"
"""Each reading with the characters, or the words read unlike their characters, that have it."""

LONGEST_WORD = 4


def reading(text: str, *, particles: bool = False) -> str:
    """The pinyin, with tones, of the Han characters in `text`; empty if it has none.

    `particles` says that 地 and 得 stand as particles there, and so are read like 的.
    """
    if particles:
        text = text.replace("地", "的").replace("得", "的")
    return "" if text.isascii() else read_with(_readings(), text)


def read_with(readings: dict[str, str], text: str) -> str:
    """Read the longest known word at each place."""
    found, start = [], 0
    while start < len(text):
        words = (text[start : start + size] for size in range(LONGEST_WORD, 1, -1))
        word = next((word for word in words if word in readings), text[start])
        if word in readings:
            found.append(readings[word])
        start += len(word)
    return " ".join(found)


@cache
def _readings() -> dict[str, str]:
    table: dict[str, str] = json.loads(TABLE.read_bytes())
    return {word: pinyin for pinyin, words in table.items() for word in words.split()}
