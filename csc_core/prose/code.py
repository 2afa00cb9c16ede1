"""Source code: its comments, and the strings that Pygments' tokens point at."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from csc_core.prose.collector import Collector
from csc_core.prose.comments import read_comments
from csc_core.prose.lines import Span
from csc_core.prose.literals import Literal
from csc_core.prose.quoting import Quoting, backslashed, mentions_han
from csc_core.prose.shown import add_shown
from csc_core.prose.usage import Quoted, in_use

_UTF_16 = frozenset(("csharp", "dart", "groovy", "java", "kotlin", "scala"))
_ADJACENT_JOIN = frozenset(("c", "cpp", "dart", "objective-c", "python"))
_RAW_IN_SINGLE_QUOTES = frozenset(("bash", "docker", "make", "powershell", "sql"))
_RAW = Quoting()
_OPENER = re.compile(
    r"""(?P<prefix>[A-Za-z$@]{0,3}|u8R?)(?P<hashes>#*+)(?P<quote>"{3}|'{3}|["'`])"""
    r"""|<<<?[-~]?[ \t]*+["']?(?P<tag>[A-Za-z_]\w*+).*\n|\[(?P<level>=*+)\["""
)
_BRACES = r"\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}"
_PARENTHESES = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_HOLES = {
    **dict.fromkeys(("dart", "groovy", "kotlin", "scala", "terraform"), rf"\${_BRACES}"),
    **dict.fromkeys(("elixir", "ruby"), f"#{_BRACES}"),
    **dict.fromkeys(("bash", "julia", "powershell"), rf"\${_PARENTHESES}"),
    "swift": rf"\\{_PARENTHESES}",
    "php": rf"(?=\{{\$){_BRACES}",
}
_INNER = re.compile(r"""(["'])((?:(?!\1)[^\\\n]|\\.)*+)\1""")
_backslashed = cache(backslashed)  # strings are joined only if their quoting is the same one


def read_code(out: Collector, lexer: str) -> None:
    tokens = read_comments(out, lexer)
    if out.strings and mentions_han(out.source):
        strings = _strings(out.source, tokens, lexer)
        add_shown(out, in_use(out.source, strings, lexer in _ADJACENT_JOIN))


def _strings(source: str, tokens: Iterable[int], lexer: str) -> Iterator[Quoted]:
    """A lexer cuts a string into tokens in its own way, so only the first is taken from it."""
    done = 0
    for start in tokens:
        if start < done or not (opener := _OPENER.match(source, start)):
            continue
        if opener["quote"]:
            closer, prefix = opener["quote"] + opener["hashes"], opener["prefix"]
            is_raw = (
                "r" in prefix.lower()
                or bool(opener["hashes"])
                or ("@" in prefix and lexer == "csharp")
                or (closer == "'" and lexer in _RAW_IN_SINGLE_QUOTES)
                or (closer, lexer) in (("`", "go"), ('"""', "kotlin"), ('"', "powershell"))
            )
            formats = "$" in prefix or (lexer == "python" and "f" in prefix.lower())
            hole = rf"\{{\{{|{_BRACES}" if formats else _HOLES.get(lexer, "") * (closer != "'")
            skips = not is_raw or lexer == "python"  # even a raw \" closes no string of Python's
            stops = _stops(re.escape(closer), hole, skips)
            quoting = _RAW if is_raw else _backslashed(closer[0], lexer in _UTF_16)
        else:
            closer = rf"\n[ \t]*+{opener['tag']}\b" if opener["tag"] else rf"\]{opener['level']}\]"
            stops, quoting = _stops(closer, "", False), _RAW
        parts: list[Span | None] = []
        holes = []
        at = opener.end()
        for stop in stops.finditer(source, at):
            if stop.lastgroup:
                parts += [(at, stop.start()), None]
                at = done = stop.end()
                if stop.lastgroup == "closer":
                    break
                holes.append(stop.span())
        if stop[0]:  # one that is never closed would take in the code after it
            if not (opener["quote"] == "`" and lexer != "go"):  # a command or a name
                yield start, done, Literal(tuple(parts[:-1]), quoting)
            for span in holes:
                for inner in _INNER.finditer(source, *span):
                    yield *inner.span(), Literal((inner.span(2),), _RAW)


def _stops(closer: str, hole: str, skips_escapes: bool) -> re.Pattern[str]:
    holes = f"|(?P<hole>{hole})" if hole else ""
    return re.compile(rf"(?P<closer>{closer}|\Z){holes}" + r"|\\[\s\S]" * skips_escapes)
