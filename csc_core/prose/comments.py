"""Comments and docstrings in source code, as Pygments finds them."""

import re
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Other, String

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.prose.collector import Collector
from csc_core.prose.lines import Span, line_spans
from csc_core.prose.notes import add_notes

_DIRECTIVES = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
_NO_TEXT = (String.Regex, String.Symbol, String.Char, String.Escape, String.Interpol)
_OPENER = re.compile(
    r"\s*+(?:(?P<block>/\*[*!]*+<?|<!--|<#|#=|\{-\|?|--\[=*\[|=begin|[rRuU]{0,2}(?:\"{3}|'{3}))"
    r"|//[/!]*+<?|#++[':]?|--++(?: ?[|^])?|;++|%++|!)? ?"
)
_MARGIN = re.compile(r"[ \t]*+(?:\*++(?!\S)|\*(?!\*))? ?")
_CLOSER = re.compile(r"(?:\*/|-->|#>|=#|-\}|\]=*\]|=end|\"{3}|'{3})$")
_NEXT_LINE = re.compile(r"[ \t]*\n[ \t]*")

# A lexer's time goes by the token. In these languages, a line that has no quote, slash or the like
# cannot open or close a comment or a string, so the lexer is shown one long name in its place.
_SLOW_LEXERS = re.compile(
    "c|cpp|objective-c|csharp|go|java|kotlin|scala|perl|python|ruby|rust|swift"
)
_PLAIN_CODE = re.compile(
    r"^([ \t]*+)\w++[ (.](?:[\w ,.;:=+()\[\]&|!?>*-]|<(?!<))+(?=[\w;,:{)\]]$)",
    re.MULTILINE | re.ASCII,
)
# In a macro, the lexers of C take the // or /* of a string for a comment.
_HAS_MACROS = ("c", "cpp", "objective-c")
_MACRO = re.compile(r"^[ \t]*+#(?:.*\\\n)*+.*", re.MULTILINE)
_IN_MACRO = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|(?P<quote>'\\?"')|"(?:[^"\\\n]|\\[\s\S])*+(?P<closer>")?"""
)
_AFTER_SLASH = re.compile(r"(?<=/)[/*]")
# Some lexers see a comment only if a line end follows it, and search to the end of the source
# again for each /* that is never closed.
_ENDING = "\n*/\n"
# On some nonsense a lexer takes quadratic time. Real code takes at most a tenth of this rate.
_GRACE_SECONDS, _SECONDS_PER_CHARACTER = 5.0, 20e-6

_Token = tuple[int, Any, str]


class Lexed(NamedTuple):
    strings: list[int]  # where the tokens of strings start
    foreign: list[Span]  # what is not in the language, as the page round PHP


def read_comments(out: Collector, lexer_name: str) -> Lexed:
    """Add the comments, and return what else the lexer found."""
    found = Lexed([], [])
    add_comments(out, _comments(out.source, lexer_name, found))
    return found


def add_comments(out: Collector, spans: Iterable[Span]) -> None:
    """Add comments, given in order and with their markers."""
    source = out.source
    block: list[Span] = []
    last_end, last_column, last_alone = 0, 0, False
    line_start = scanned = 0
    for start, end in spans:
        out.comment(start, end)
        line_start = source.rfind("\n", scanned, start) + 1 or line_start
        scanned, column = start, start - line_start
        alone = not source[max(line_start, start - 200) : start].strip()
        # A remark after code goes on in the next line only if that is aligned with it.
        continues = _NEXT_LINE.fullmatch(source, last_end, start) and (
            last_alone or column >= last_column
        )
        if not continues:
            add_notes(out, block)
            block = []
        block += _lines_without_markers(source, start, end)
        last_end, last_column, last_alone = end, column, alone
    add_notes(out, block)


def _comments(source: str, lexer_name: str, found: Lexed) -> Iterator[Span]:
    """The span of each comment, which a lexer may hand over in pieces, without space around it."""
    if _SLOW_LEXERS.fullmatch(lexer_name):
        source = _PLAIN_CODE.sub(lambda match: match[1].ljust(len(match[0]), "x"), source)
    if lexer_name in _HAS_MACROS:
        source = _MACRO.sub(lambda macro: _IN_MACRO.sub(_disarmed, macro[0]), source)
    lexer = get_lexer_by_name(lexer_name)
    start = end = 0
    code = ""
    lexed = source + _ENDING
    for offset, token, value in _unless_stalled(lexer.get_tokens_unprocessed(lexed)):
        if token[:1] == Comment:
            is_comment = token not in _DIRECTIVES
        else:  # a string that opens a line is no docstring if it is an argument or a value
            is_comment = token is String.Doc and not code.endswith(("(", "[", ",", "=", "\\\n"))
        if is_comment and lexed.startswith(value.rstrip(), offset):
            if offset != end or (source[end - 1 : end] == "\n" and token is not Comment.Multiline):
                yield from _stripped(source, start, end)
                start = offset
            end = offset + len(value)
            continue
        if token in String and token not in _NO_TEXT:
            found.strings.append(offset)
        elif token is Comment.Preproc:  # a macro's strings are no tokens of their own
            found.strings.extend(offset + quote.start() for quote in re.finditer('"', value))
        elif token is Other and offset < len(source):
            found.foreign.append((offset, min(offset + len(value), len(source))))
        if token is not String.Affix and not value.isspace():
            code = value
    yield from _stripped(source, start, end)


def _disarmed(token: re.Match[str]) -> str:
    """A token of a macro, without what only looks like the start of a comment or a string."""
    if token["quote"]:
        return "x" * len(token[0])
    return _AFTER_SLASH.sub("x", token[0]) if token["closer"] else token[0]


def stalled(began: float, characters: int) -> bool:
    """Whether this thread has worked longer since `began` than so much code can need."""
    return time.thread_time() > began + _GRACE_SECONDS + characters * _SECONDS_PER_CHARACTER


def _unless_stalled(tokens: Iterable[_Token]) -> Iterator[_Token]:
    began = time.thread_time()
    for count, token in enumerate(tokens):
        if not count % 32 and stalled(began, token[0]):
            raise CscError(_("too unlike source code to find its comments in reasonable time"))
        yield token


def _stripped(source: str, start: int, end: int) -> Iterator[Span]:
    text = source[start:end]
    if text.strip():
        yield start + len(text) - len(text.lstrip()), start + len(text.rstrip())


def _lines_without_markers(source: str, start: int, end: int) -> Iterator[Span]:
    opener = _OPENER.match(source, start, end)
    assert opener  # it can match nothing
    if opener["block"]:
        closer = _CLOSER.search(source, max(opener.end(), end - 8), end)
        end = closer.start() if closer else end
        marker = _MARGIN if opener["block"].startswith("/*") else None
    else:
        marker = _OPENER
    for number, (line_start, line_end) in enumerate(line_spans(source, opener.end(), end)):
        margin = marker.match(source, line_start, line_end) if number and marker else None
        yield margin.end() if margin else line_start, line_end
