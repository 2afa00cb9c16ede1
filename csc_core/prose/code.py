"""Source code: its comments, and the strings that Pygments' tokens point at."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from csc_core.prose.collector import Collector
from csc_core.prose.comments import read_comments
from csc_core.prose.lines import Span
from csc_core.prose.literals import Literal
from csc_core.prose.quoting import Quoting, backslashed, mentions_han
from csc_core.prose.shown import add_shown
from csc_core.prose.usage import Quoted, in_use

_UTF_16 = frozenset(("csharp", "dart", "groovy", "java", "kotlin", "scala"))
_TRIPLE_QUOTES = _UTF_16 | {"elixir", "julia", "python", "swift"}
_RAW_IN_TRIPLE_QUOTES = frozenset(("csharp", "kotlin", "scala"))
_RAW_IN_SINGLE_QUOTES = frozenset(("bash", "docker", "make", "powershell", "sql"))
_RAW = Quoting()
_UNQUOTED = Quoting(reserved=";()[]*?!~")
_DELIMITED = Quoting(reserved="()[]/!")
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_OPENER = re.compile(
    r"""(?P<prefix>u8|[A-Za-z$@]{0,3})(?P<hashes>#*+)(?P<quote>["'`])"""
    r"""|(?:<<<?[-~]?[ \t]*+|(?<=<<)|(?<=<<[-~]))["']?(?P<tag>[A-Za-z_]\w*+).{0,500}+\n"""
    r"""|\[(?P<level>=*+)\[|(?:%[qQ]?|qq?)(?P<bracket>[(\[{<|!/])"""
)
_CPP_RAW = re.compile(r'(?:u8|[LuU])?R"([^\s()\\"]{0,16})\(')
_BRACES = r"\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}"
_PARENTHESES = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_VARIABLE = r"\$[^\W\d]\w*+"  # where its name may go on in Chinese
_HOLES = {
    **dict.fromkeys(("dart", "scala", "terraform"), rf"\${_BRACES}"),
    **dict.fromkeys(("groovy", "kotlin"), rf"\${_BRACES}|{_VARIABLE}"),
    **dict.fromkeys(("elixir", "ruby"), f"#{_BRACES}"),
    **dict.fromkeys(("julia", "powershell"), rf"\${_PARENTHESES}|{_VARIABLE}"),
    "bash": rf"\${_PARENTHESES}",
    "swift": rf"\\#*+{_PARENTHESES}",
    "php": rf"(?=\{{\$){_BRACES}|{_VARIABLE}(?:\[\w++\]|->\w++)?",
}
_INNER = re.compile(r"""(["'])((?:(?!\1)[^\\\n]|\\.)*+)\1""")
_STRUCT_TAG = re.compile(r'`\w++:"')
_ECHO = re.compile(r"(?:^|[;&|]|\bthen)[ \t@]*+echo (?:-\w++ )?([^\n\"'`;|&<>#()\\]++)", re.M)
_MOST_UNCLOSED = 8  # kinds of string; each costs a search to the end
_backslashed = cache(backslashed)  # strings are joined only if their quoting is the same one


def read_code(out: Collector, lexer: str) -> None:
    lexed = read_comments(out, lexer)
    if not out.strings or not mentions_han(out.source):
        return
    strings = [
        (start, end, _outside_comments(out, literal))
        for start, end, literal in _strings(out.source, lexed.strings, lexer)
    ]
    if lexer in ("bash", "make"):
        strings += _echoed(out, strings)
    add_shown(out, in_use(out.source, strings, lexer))
    if lexer == "php":
        from csc_core.prose.components import read_page_around_code

        read_page_around_code(out, lexed.foreign)


def _outside_comments(out: Collector, literal: Literal) -> Literal:
    """In broken code, the lexer may have taken some of a string for a comment."""
    parts = tuple(part and out.before_comments(*part) for part in literal.parts)
    return literal if parts == literal.parts else replace(literal, parts=parts)


def _strings(source: str, tokens: Iterable[int], lexer: str) -> Iterator[Quoted]:
    """A lexer cuts a string into tokens in its own way, so only the first is taken from it."""
    done = 0
    heredoc = range(0)  # other strings may stand between its tag and its text
    unclosed = set()
    for start in tokens:
        if start < done or start in heredoc or not (opened := _open(source, start, lexer)):
            continue
        first, stops, quoting = opened
        if stops in unclosed:
            continue
        parts: list[Span | None] = []
        holes = []
        at = first
        for stop in stops.finditer(source, at):
            if stop.lastgroup:
                parts += [(at, stop.start()), None]
                at = stop.end()
                if stop.lastgroup == "closer":
                    break
                holes.append(stop.span())
        if not stop[0]:  # it would take in the code after it
            unclosed.add(stops)
            if len(unclosed) > _MOST_UNCLOSED:
                return
            continue
        if source[first - 1] == "\n":
            heredoc, start = range(first, at), first
        else:
            done = at
        # Backticks hold a command or a name, except in Go.
        if source[start] != "`" or (lexer == "go" and not _STRUCT_TAG.match(source, start)):
            yield start, at, Literal(tuple(parts[:-1]), quoting)
        for span in holes:
            for inner in _INNER.finditer(source, *span):
                yield *inner.span(), Literal((inner.span(2),), _RAW)


def _open(source: str, start: int, lexer: str) -> tuple[int, re.Pattern[str], Quoting] | None:
    """Where the text of a string begins, what interrupts or ends it, and how it is spelled."""
    hole = _HOLES.get(lexer, "")
    if lexer == "cpp" and (raw := _CPP_RAW.match(source, start)):
        return raw.end(), _stops(re.escape(f'){raw[1]}"')), _DELIMITED
    if not (opener := _OPENER.match(source, start)):
        return None
    if opener["tag"]:
        return opener.end(), _stops(rf"(?<=\n)[ \t]*+{opener['tag']}\b", hole), _RAW
    if opener["level"] is not None:
        return opener.end(), _stops(rf"\]{opener['level']}\]"), _DELIMITED
    if bracket := opener["bracket"]:
        if lexer not in ("perl", "ruby"):
            return None
        closer = re.escape(_PAIRS.get(bracket, bracket))
        return opener.end(), _stops(closer, hole, r"\\[\s\S]"), _DELIMITED
    prefix, quote = opener["prefix"], opener["quote"]
    is_verbatim = "@" in prefix and lexer == "csharp"
    if lexer in _TRIPLE_QUOTES and not is_verbatim:
        quote *= 3 if source.startswith(quote * 3, opener.end() - 1) else 1
    first, closer = opener.end() + len(quote) - 1, re.escape(quote + opener["hashes"])
    if "$" in prefix or (lexer == "python" and "f" in prefix.lower()):
        hole = rf"\{{\{{|{_BRACES}"
    elif quote == "'" and lexer != "dart":
        hole = ""
    if is_verbatim or lexer == "sql":
        return first, _stops(f"{closer}(?!{closer})", hole, closer * 2), _doubled(quote)
    is_raw = (
        "r" in prefix.lower()
        or bool(opener["hashes"])
        or (quote == "'" and lexer in _RAW_IN_SINGLE_QUOTES and "$" not in prefix)
        or (quote == '"""' and lexer in _RAW_IN_TRIPLE_QUOTES)
        or (quote, lexer) in (("`", "go"), ('"', "powershell"))
    )
    skips = not is_raw or lexer == "python"  # even a raw \" closes no string of Python's
    quoting = _RAW if is_raw else _backslashed(quote[0], lexer in _UTF_16)
    return first, _stops(closer, hole, r"\\[\s\S]" * skips), quoting


@cache
def _doubled(quote: str) -> Quoting:
    return Quoting(quote * 2, {quote: quote * 2})


def _stops(closer: str, hole: str = "", skipped: str = "") -> re.Pattern[str]:
    kinds = (rf"(?P<closer>{closer}|\Z)", hole and f"(?P<hole>{hole})", skipped)
    return re.compile("|".join(filter(None, kinds)))


def _echoed(out: Collector, strings: list[Quoted]) -> list[Quoted]:
    """The words after `echo` need no quotes."""
    taken = bytearray(len(out.source))
    for start, end, _ in strings:
        taken[start:end] = b"\1" * (end - start)
    return [
        (*echo.span(1), Literal((echo.span(1),), _UNQUOTED))
        for echo in _ECHO.finditer(out.source)
        if not taken[echo.start(1)] and not out.in_comment(echo.start(1))
    ]
