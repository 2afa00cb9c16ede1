"""Rebuild data/readings.json from pypinyin (MIT): python -m csc_core.training.chinese.readings"""

import json
from collections import defaultdict

from opencc import OpenCC
from pypinyin.constants import PHRASES_DICT, PINYIN_DICT

from csc_core.chinese.tables.readings import LONGEST_WORD, TABLE, read_with


def derive() -> dict[str, str]:
    """The main reading of each character, and each word that shorter entries would misread."""
    readings = {chr(code): every.partition(",")[0] for code, every in PINYIN_DICT.items()}
    words = {word: " ".join(each[0] for each in pinyin) for word, pinyin in PHRASES_DICT.items()}
    to_traditional = OpenCC("s2tw").convert
    words = {to_traditional(word): pinyin for word, pinyin in words.items()} | words
    for word in sorted(words, key=len):
        if len(word) <= LONGEST_WORD and read_with(readings, word) != words[word]:
            readings[word] = words[word]
    return readings


def main() -> None:
    table = defaultdict(list)
    for word, pinyin in sorted(derive().items()):
        table[pinyin].append(word)
    rows = {pinyin: " ".join(words) for pinyin, words in table.items()}
    TABLE.write_bytes(json.dumps(rows, ensure_ascii=False, indent=0).encode() + b"\n")


if __name__ == "__main__":
    main()
