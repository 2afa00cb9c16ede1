"""A user's words: their files, and the findings that they rule out."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from csc_core.errors import CscError
from csc_core.finding import Finding, shared_ends
from csc_core.lines import LINE_END, line_end_of
from csc_core.text_file import decode_with_hint, read_bytes, update_text
from csc_core.word_set import WordSet

DICTIONARY_FILE = ".csc-words.txt"


def read_words(file: Path, encoding: str | None = None) -> tuple[str, ...]:
    return _decode_words(read_bytes(file), str(file), encoding)


@lru_cache(maxsize=16)
def _decode_words(data: bytes, name: str, encoding: str | None) -> tuple[str, ...]:
    return _words_in(decode_with_hint(data, name, encoding).text)


def _words_in(text: str) -> tuple[str, ...]:
    lines = (line.strip() for line in LINE_END.split(text))
    return tuple(line for line in lines if line and not line.startswith("#"))


def add_word(file: Path, word: str, encoding: str | None = None) -> None:
    """Append `word` unless it is there, creating the file if need be."""
    if _words_in(word) != (word,):
        raise CscError(f"{file}: an entry is one line, which is not empty and not a # comment")

    def appended(text: str) -> str:
        if word in _words_in(text):
            return text
        line_end = line_end_of(text)
        is_open = text and not text.endswith(("\n", "\r"))
        return text + (line_end if is_open else "") + word + line_end

    update_text(file, appended, encoding)


def sparing(words: WordSet, text: str, finding: Finding) -> Finding | None:
    """Keep the suggestions that leave `words` whole in `text`; None if the best one does not."""
    spans = [span[:2] for span in words.occurrences(text, finding.start, finding.end)]
    if not spans:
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
