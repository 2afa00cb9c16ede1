"""A user's words: their files, and the findings that they rule out."""

from dataclasses import replace
from functools import lru_cache
from os.path import commonprefix
from pathlib import Path

from csc_core.errors import CscError
from csc_core.finding import Finding
from csc_core.lines import LINE_END, line_end_of
from csc_core.text_file import decode, read_bytes, update_text
from csc_core.word_set import WordSet

DICTIONARY_FILE = ".csc-words.txt"


def read_words(file: Path) -> tuple[str, ...]:
    return _decode_words(read_bytes(file), str(file))


@lru_cache(maxsize=16)
def _decode_words(data: bytes, name: str) -> tuple[str, ...]:
    return _words_in(decode(data, name).text)


def _words_in(text: str) -> tuple[str, ...]:
    lines = (line.strip() for line in LINE_END.split(text))
    return tuple(line for line in lines if line and not line.startswith("#"))


def add_word(file: Path, word: str) -> None:
    """Append `word` unless it is there, creating the file if need be."""
    if _words_in(word) != (word,):
        raise CscError(f"{file}: an entry is one line, which is not empty and not a # comment")

    def appended(text: str) -> str:
        if word in _words_in(text):
            return text
        line_end = line_end_of(text)
        is_open = text and not text.endswith(("\n", "\r"))
        return text + (line_end if is_open else "") + word + line_end

    update_text(file, appended)


def sparing(words: WordSet, text: str, finding: Finding) -> Finding | None:
    """Keep the suggestions that leave `words` whole in `text`; None if the best one does not."""
    spans = [span[:2] for span in words.occurrences(text, finding.start, finding.end)]
    if not spans:
        return finding
    if any(start <= finding.start and finding.end <= end for start, end in spans):
        return None

    def spares(suggestion: str) -> bool:
        written = text[finding.start : finding.end]
        before = len(commonprefix([written, suggestion]))  # noqa: RUF071
        ends = [written[before:][::-1], suggestion[before:][::-1]]
        after = len(commonprefix(ends))  # noqa: RUF071
        first, last = finding.start + before, finding.end - after
        return not any(start < last and first < end for start, end in spans)

    if finding.suggestions and not spares(finding.suggestions[0]):
        return None
    return replace(finding, suggestions=tuple(filter(spares, finding.suggestions)))
