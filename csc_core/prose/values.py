"""The string values of YAML and TOML, never their keys."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import yaml

from csc_core.errors import CscError
from csc_core.prose.collector import CODE_SPAN, TEMPLATE_TAG, Collector
from csc_core.prose.lines import add_lines, line_spans
from csc_core.prose.passage import OBJECT

Wanted = Callable[[tuple[str, ...], str], bool]
"""Whether to read a value, given the keys that lead to it and its text."""

_INLINE = rf"(?P<drop>\*\*)|{CODE_SPAN}|{TEMPLATE_TAG}|</?[A-Za-z][^<>]*+>|\]\([^()\s]*+\)"
_ESCAPE = re.compile(r"\\(?:x\w{2}|u\w{4}|U\w{8}|(?s:.))")
_DOUBLED_QUOTE = re.compile("''")

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# Each top-level entry is parsed alone, so that a half-written one hides no other.
_ENTRY = re.compile(r"^(?=[\w-]++:(?:\s|\Z))|\Z", re.MULTILINE)
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++)*+")  # an anchor and a tag
_DEEPEST = 100  # the parser's time for a token grows with the depth

_TOML = re.compile(
    r"#.*|^[ \t]*+\[\[?(?P<table>[^][\n,]++)\]\]?[ \t]*+(?=#|$)"
    r"""|(?<![\w.-])(?P<key>[\w.-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+="""
    r'''|(?P<quote>"""|")(?P<basic>(?:[^\\]|\\[\s\S])*?)(?:(?P=quote)|\Z)'''
    r"""|(?P<mark>'''|')(?P<literal>[\s\S]*?)(?:(?P=mark)|\Z)""",
    re.MULTILINE,
)


def read_yaml_values(out: Collector, wanted: Wanted) -> None:
    out.mask(_INLINE)
    entry = 0
    for following in _ENTRY.finditer(out.source):
        with suppress(yaml.YAMLError):
            for keys, scalar in _scalars(out.source[entry : following.start()]):
                if wanted(keys, scalar.value):
                    _add_scalar(out, scalar, entry)
        entry = following.start()


def read_toml_values(out: Collector, wanted: Wanted) -> None:
    """No TOML library keeps positions, so the strings are found here."""
    out.mask(_INLINE)
    table = key = ""
    for token in _TOML.finditer(out.source):
        table, key = token["table"] or table, token["key"] or key
        if (kind := token.lastgroup) in ("basic", "literal"):
            keys = tuple(name.strip("\"' ") for name in f"{table}.{key}".split(".") if name)
            if wanted(keys, token[kind]):
                _add_quoted(out, *token.span(kind), _ESCAPE if kind == "basic" else None)


@dataclass(slots=True)
class _Collection:
    is_mapping: bool
    key: str | None = None  # None while a key is awaited


def _scalars(text: str) -> Iterator[tuple[tuple[str, ...], yaml.ScalarEvent]]:
    """Each scalar that is a value, with the keys that lead to it."""
    stack: list[_Collection] = []
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(_Collection(isinstance(event, yaml.MappingStartEvent)))
            if len(stack) > _DEEPEST:
                raise CscError(f"YAML nested too deeply: the limit is {_DEEPEST} levels")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            stack.pop()
        elif not isinstance(event, yaml.NodeEvent):
            continue
        keys = tuple(open_.key for open_ in stack if open_.is_mapping)
        if isinstance(event, yaml.ScalarEvent) and None not in keys:
            yield tuple(filter(None, keys)), event
        if stack and stack[-1].is_mapping:
            stack[-1].key = getattr(event, "value", "") if stack[-1].key is None else None


def _add_scalar(out: Collector, scalar: yaml.ScalarEvent, shift: int) -> None:
    assert scalar.start_mark and scalar.end_mark
    start, end = shift + scalar.start_mark.index, shift + scalar.end_mark.index
    if properties := _PROPERTIES.match(out.source, start, end):
        start = properties.end()
    if scalar.style in ("|", ">"):
        add_lines(out, list(line_spans(out.source, start, end))[1:])
    elif scalar.style:
        _add_quoted(out, start + 1, end - 1, _ESCAPE if scalar.style == '"' else _DOUBLED_QUOTE)
    else:
        _add_quoted(out, start, end, None)


def _add_quoted(out: Collector, start: int, end: int, escapes: re.Pattern[str] | None) -> None:
    for escape in escapes.finditer(out.source, start, end) if escapes else ():
        out.text(start, escape.start())
        if escape[0] == "\\n":
            out.end()
        elif escape[0] == "\\\n":
            out.wrap()
        else:
            out.stand_in(escape[0][-1] if escape[0][-1] in "\"'\\" else OBJECT)
        start = escape.end()
    out.text(start, end)
    out.end()
