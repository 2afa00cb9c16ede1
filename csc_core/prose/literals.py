"""Strings in code and resource files, as their readers hand them over to become passages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from csc_core.prose.collector import CODE_SPAN, Collector
from csc_core.prose.lines import Span, goes_on
from csc_core.prose.passage import OBJECT
from csc_core.prose.quoting import Quoting, meaning

_MARKUP = "|".join(
    (
        r"(?P<drop>\*\*|</?(?:a|b|em|font|i|mark|span|strong|u)\b[^<>]*+>|\((?:&|_|~)[A-Za-z0-9]\))",
        r"<(?P<tag>code|kbd|pre|script|style)\b[^<>]*+>[^<]*+</(?P=tag)>|</?[A-Za-z0-9!][^<>]*+>",
        CODE_SPAN,
        r"\]\([^()\s]*+\)|&#?[A-Za-z0-9]{2,8};",
        r'[{,]\s*+"[^"]{0,40}+"\s*+:',  # a key of JSON
        r"[$#%@]?\{(?!\s*+\")(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}",  # {name}, {{ x }}
        r"%(?:\d++\$|\(\w++\))?[-+#0]?\d*+(?:\.\d++)?(?:ll?|z|h)?[A-Za-z@]|%L?\d++|%%",
        r"\$t?\([^()]*+\)|\$[A-Za-z0-9_]++\$?|@:[A-Za-z0-9_.]++|\\[A-Za-z]++",
        r"(?<![A-Za-z0-9:]):[a-z_]++",  # Laravel's
    )
)
_CHOICE = re.compile(r"\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal)\s*+,")  # ICU's
_CHOICE_SYNTAX = re.compile("[{}#]")
_LINE_BREAK = r"\n|<br ?/?>|</?(?:p|li|div|td|th|h[1-6])>"


@dataclass(frozen=True, slots=True)
class Literal:
    """One string, without its quotes."""

    parts: tuple[Span | None, ...]  # None stands for a value that is put in
    quoting: Quoting
    slot: str | None = None  # the same for all strings in one column of a table
    key: str = ""  # the name that it goes by
    is_key: bool = False  # whether the code looks it up or compares it, and does not show it

    def frozen(self) -> "Literal":
        """The same, for a text that is shown but may be looked up too, so no fix may change it."""
        return replace(self, quoting=replace(self.quoting, is_frozen=True))

    def shifted(self, by: int) -> "Literal":
        parts = tuple(part and (part[0] + by, part[1] + by) for part in self.parts)
        return replace(self, parts=parts)

    def text(self, source: str) -> str:
        """As it reads, with its placeholders."""
        text = "".join([source[slice(*part)] if part else OBJECT for part in self.parts])
        if not self.quoting.escape:
            return text
        return re.sub(self.quoting.escape, lambda escape: meaning(escape[0]), text)


def add_literals(out: Collector, literals: Iterable[Literal]) -> None:
    out.end()
    out.mask(_MARKUP)
    for literal in literals:
        out.quoting = literal.quoting
        for part in _without_choices(out.source, literal.parts):
            if part:
                _add_part(out, *part, literal.quoting)
            else:
                out.stand_in()
        out.end()
    out.quoting = None


def _add_part(out: Collector, start: int, end: int, quoting: Quoting) -> None:
    source = out.source
    special = re.compile("|".join(filter(None, (quoting.escape, _LINE_BREAK))))
    for match in special.finditer(source, start, end):
        if match[0] == "\n" and quoting.folds:
            continue
        out.text(start, match.start())
        line, start = source[start : match.start()], match.end()
        if match[0] == "\n":
            following = source[start : min(end, start + 200)].partition("\n")[0]
            (out.wrap if goes_on(line, following) else out.end)()
        elif match[0].startswith("<") or (text := meaning(match[0])) in ("\n", "\t"):
            out.end()
        elif match[0][1] in "uU#" and text.isprintable() and not text.isascii():
            out.escaped(text, *match.span())
        elif not match[0].startswith("\\\n"):
            out.stand_in(text if text.isprintable() and text else OBJECT)
    out.text(start, end)


def _without_choices(source: str, parts: tuple[Span | None, ...]) -> Iterator[Span | None]:
    """Leave the branches of `{n, plural, one {…} other {…}}`, and make objects of the rest."""
    if not any(part and _CHOICE.search(source, *part) for part in parts):
        yield from parts
        return
    depth = 0  # odd in an argument, even in a message
    for start, end in filter(None, parts):
        for mark in _CHOICE_SYNTAX.finditer(source, start, end):
            if not depth % 2:
                yield from ((start, mark.start()), None)
            depth = max(depth + {"{": 1, "}": -1, "#": 0}[mark[0]], 0)
            start = mark.end()
        if not depth % 2:
            yield start, end
