"""Files of settings and messages: their comments and values."""

import re
from collections.abc import Callable, Iterable, Iterator

from csc_core.prose.collector import Collector
from csc_core.prose.comments import add_comments, read_comments
from csc_core.prose.lines import Span
from csc_core.prose.literals import Literal
from csc_core.prose.quoting import BACKSLASHES, Quoting, backslashed, mentions_han
from csc_core.prose.shown import add_shown
from csc_core.prose.usage import column_of
from csc_core.prose.values import (
    JSON_TOKEN,
    TOML_TOKEN,
    Value,
    json_values,
    toml_values,
    yaml_values,
)

_JAPANESE_KEY = re.compile(r"(?i:j[ap](?:[-_]jp)?)")
_PROPERTY = re.compile(
    r"^[ \t\f]*+(?:(?P<comment>[#!].*)|(?P<key>(?:[^\s:=\\]|\\\n[ \t]*+|\\.|[^\0-~])*+)"
    r"[ \t\f]*+[:=]?[ \t\f]*+(?P<value>(?:[^\\\n]|\\[\s\S])*+))",
    re.MULTILINE,
)
_PROPERTIES = Quoting(BACKSLASHES, {"\\": "\\\\", '"': '"'}, surrogates=True)
_INI = re.compile(  # an indented line with no key goes on with a value
    r"^(?P<key>[ \t]*+[^\s;#\[=](?:(?!\s[;#])[^=\n])*+(?==)"
    r"|[ \t]*+[^\s;#\[=](?:(?!\s[;#])[^:\n])*+(?=:)|[ \t]++(?![;#\[]))"
    r"[=:]?[ \t]*+(?P<value>(?:(?!\s[;#]|(?<=\s)[;#]).)*+)|(?P<comment>(?<!\S)[;#].*)",
    re.MULTILINE,
)
_PO_LINE = re.compile(
    r'^[ \t]*+(?:(?P<comment>#.*)|(?P<keyword>msg\w++(?:\[\d++\])?)?[ \t]*+"'
    r'(?P<string>(?:[^"\\\n]|\\.)*+))',
    re.MULTILINE,
)
_PO = backslashed('"')
APPLE_TOKEN = re.compile(
    r'(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))|"(?P<string>(?:[^"\\]|\\[\s\S])*?)'
    r'(?:"|(?=\n"[^\n]*=)|\Z)|[=;]'
)
_APPLE = backslashed('"', surrogates=True)


def read_json(out: Collector) -> None:
    if "//" in out.source or "/*" in out.source:
        add_comments(out, _comments(JSON_TOKEN.finditer(out.source)))
    _add_values(out, json_values)


def read_yaml(out: Collector) -> None:
    if "#" in out.source:
        read_comments(out, "yaml")
    _add_values(out, yaml_values)


def read_toml(out: Collector) -> None:
    add_comments(out, _comments(TOML_TOKEN.finditer(out.source)))
    _add_values(out, toml_values)


def read_properties(out: Collector) -> None:
    add_comments(out, _comments(_PROPERTY.finditer(out.source)))
    _add_values(out, lambda source: _entries(_PROPERTY.finditer(source), _PROPERTIES))


def read_ini(out: Collector) -> None:
    add_comments(out, _comments(_INI.finditer(out.source)))
    _add_values(out, lambda source: _entries(_INI.finditer(source), Quoting(reserved=";")))


def read_po(out: Collector) -> None:
    """Its comments are copied from the code, so they count only for their directives."""
    for span in _comments(_PO_LINE.finditer(out.source)):
        out.comment(*span)
    _add_values(out, _translations)


def read_apple_strings(out: Collector) -> None:
    add_comments(out, _comments(APPLE_TOKEN.finditer(out.source)))
    _add_values(out, _apple_values)


def _comments(tokens: Iterable[re.Match[str]]) -> Iterator[Span]:
    return (token.span("comment") for token in tokens if token["comment"])


def _add_values(out: Collector, find: Callable[[str], Iterable[Value]]) -> None:
    if out.strings and mentions_han(out.source):
        values = find(out.source)
        add_shown(out, (v for keys, v in values if not any(map(_JAPANESE_KEY.fullmatch, keys))))


def _entries(entries: Iterable[re.Match[str]], quoting: Quoting) -> Iterator[Value]:
    for entry in entries:
        if entry["value"]:
            key = entry["key"].strip()
            yield (), Literal((entry.span("value"),), quoting, column_of(key), key.split(".")[-1])


def _translations(source: str) -> Iterator[Value]:
    fields: list[tuple[str, list[Span]]] = []
    for line in _PO_LINE.finditer(source):
        if line["keyword"]:
            fields.append((line["keyword"], []))
        if line["string"] and fields:
            fields[-1][1].append(line.span("string"))
    is_header = False
    for keyword, spans in fields:
        if keyword == "msgid":
            is_header = not spans
        elif keyword.startswith("msgstr") and not is_header:
            yield (), Literal(tuple(spans), _PO)


def _apple_values(source: str) -> Iterator[Value]:
    last = ""
    for token in APPLE_TOKEN.finditer(source):
        if token["string"] and last == "=":
            yield (), Literal((token.span("string"),), _APPLE)
        last = last if token["comment"] else token[0]
