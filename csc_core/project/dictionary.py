"""A user's words: their files, and the findings that they rule out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.finding import Finding, shared_ends
from csc_core.rules import CHINESE_RULES, Rule
from csc_core.text.encoding import decoded_or_none
from csc_core.text.lines import LINE_END, line_end_of
from csc_core.text.word_set import WordSet
from csc_core.text_file import decode_with_hint, read_bytes, update_text

DICTIONARY_FILE = ".csc-words.txt"
_NOTE = re.compile(r"(?:^|(?<=[\s\u3400-\u9fff]))[#＃].*")  # but C# is a word
_SEPARATOR = re.compile(r"[\t，、]|(?<![0-9]),|,(?![0-9])")  # but 1,2-丙二醇 is one too
_LONE_HAN = re.compile(r"[\u3400-\u9fff]")
_SURE = 0.9


def read_words(file: Path, encoding: str | None = None) -> tuple[str, ...]:
    return _decode_words(read_bytes(file), str(file), encoding)


@lru_cache(maxsize=16)
def _decode_words(data: bytes, name: str, encoding: str | None) -> tuple[str, ...]:
    if line := _first_appended_utf16_line(data):
        raise CscError(
            _(
                "{file}: turns into UTF-16 at line {line}, as after PowerShell's >>; delete "
                "the lines from there on, and use `csc-lsp words --add`",
                file=name,
                line=line,
            )
        )
    return _words_in(decode_with_hint(data, name, encoding).text)


def _first_appended_utf16_line(data: bytes) -> int | None:
    """Where UTF-16 follows lines of UTF-8, a mixture that could pass for UTF-16 as a whole."""
    head, line_end, _rest = data.partition("\r\n".encode("utf-16-le"))
    if not line_end or head.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\n" not in head[2:]:
        return None
    lines = [decoded_or_none(line.strip(), "utf-8") for line in head.split(b"\n")[:-1]]
    whole = list(takewhile(lambda line: line is not None and "\0" not in line, lines))
    return max((number + 1 for number, line in enumerate(whole, 1) if line), default=None)


def _words_in(text: str) -> tuple[str, ...]:
    return tuple(word for line in LINE_END.split(text) for word in _words_on(line))


def _words_on(line: str) -> Iterator[str]:
    line = _NOTE.sub("", line).strip()
    fields = [field.strip() for field in _SEPARATOR.split(line)]
    words = [field for i, field in enumerate(fields) if field and not (i and field.isdecimal())]
    if len(words) > 1 and any(map(_LONE_HAN.fullmatch, words)):
        # It may be a phrase, and a lone character out of it would hide typos everywhere.
        words = [line, *(word for word in words if not _LONE_HAN.fullmatch(word))]
    yield from words


def add_word(file: Path, word: str, encoding: str | None = None) -> None:
    add_words(file, [word], encoding)


def add_words(file: Path, words: Iterable[str], encoding: str | None = None) -> None:
    """Append those of `words` that are not there, creating the file if need be."""
    entries = dict.fromkeys(words)
    if any(_words_in(word) != (word,) for word in entries):
        raise CscError(
            _("{file}: an entry is one line, and is not empty, a list or a # comment", file=file)
        )

    def appended(text: str) -> str:
        known, line_end = set(read_words(file, encoding) if text else ()), line_end_of(text)
        lines = "".join(word + line_end for word in entries if word not in known)
        is_open = lines and text and not text.endswith(("\n", "\r"))
        return text + (line_end if is_open else "") + lines

    update_text(file, appended, encoding)


def sparing(words: WordSet, text: str, finding: Finding) -> Finding | None:
    """Keep the suggestions that leave `words` whole in `text`; None if the best one does not.

    A sure finding stays if it is about how a word is used: if it takes in more than the word, as
    登陆页面 does, or if the word is still there after the fix, as in 数据据.
    """
    spans = [span[:2] for span in words.occurrences(text, finding.start, finding.end)]
    if not spans:
        return finding
    if finding.confidence >= _SURE and all(_is_around(finding, text, *span) for span in spans):
        return finding
    if any(start <= finding.start and finding.end <= end for start, end in spans):
        return None

    def spares(suggestion: str) -> bool:
        head, tail = shared_ends([text[finding.start : finding.end], suggestion])
        first, last = finding.start + head, finding.end - tail
        return not any(start < last and first < end for start, end in spans)

    if finding.suggestions and not spares(finding.suggestions[0]):
        return None
    return replace(finding, suggestions=tuple(filter(spares, finding.suggestions)))


def _is_around(finding: Finding, text: str, start: int, end: int) -> bool:
    size = end - start
    if finding.rule == Rule.EXTRA:
        before = text[max(start - size, 0) : finding.start]
        after = text[finding.end : end + size]
        return any(text[start:end] in before + fix + after for fix in finding.suggestions[:1])
    is_inside = finding.start <= start and end <= finding.end and size < finding.end - finding.start
    return is_inside and finding.rule in {Rule.MISSPELLING, *CHINESE_RULES}
