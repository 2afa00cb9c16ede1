"""The string values of JSON, YAML and TOML, never their keys. Half-written text is normal input."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.prose.lines import Span
from csc_core.prose.literals import Literal
from csc_core.prose.quoting import BACKSLASHES, Quoting, backslashed, mentions_han
from csc_core.prose.usage import column_of

Value = tuple[tuple[str, ...], Literal]
"""A string that may hold Chinese, after the keys that lead to it."""

_DEEPEST = 100  # the YAML parser's time for a token grows with the depth

JSON_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\\n]|\\.)*+)"?(?P<colon>\s*+:)?|[][{},]'
    r"|(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))"
)
_JSON = backslashed('"', surrogates=True)

_YAML_STYLES = {
    '"': backslashed('"', folds=True),
    "'": Quoting("''", {"'": "''", '"': '"'}, folds=True),
    ">": Quoting(spellings={"'": "'", '"': '"'}, folds=True),
    "|": Quoting(spellings={"'": "'", '"': '"'}),
    "": Quoting(reserved=":,[]*!?-", folds=True),
}
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++)*+")  # an anchor and a tag
_TEMPLATE_LINE = re.compile(r"^[ \t]*+(?:\{\{[^{}\n]*+\}\}|\{%[^{}\n]*%\})[ \t]*+$", re.MULTILINE)
_TEMPLATE_TAG = re.compile(r"(?<=[:-] )\{\{[^{}\n]*+\}\}")
_INDENT = re.compile(r"^ *+(?=[^\s#])", re.MULTILINE)
_FIRST_KEY = re.compile(r"[ -]*+([\w.-]++):")
_MOST_SPLITS = 12

TOML_TOKEN = re.compile(
    r"(?P<comment>#.*)|^[ \t]*+\[\[?(?P<table>[^][\n,]++)\]\]?[ \t]*+(?=#|$)"
    r"|(?<![\w.-])(?=\S)"
    r"""(?P<key>(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+'|[ \t]*+\.[ \t]*+){1,40}+)[ \t]*+="""
    r'''|"""(?P<long>(?:[^\\]|\\[\s\S])*?)(?:"""(?!")|\Z)|"(?P<basic>(?:[^"\\\n]|\\.)*+)"?'''
    r"""|\'''(?P<long_raw>[\s\S]*?)(?:\'''(?!')|\Z)|'(?P<raw>[^'\n]*+)'?|[][]""",
    re.MULTILINE,
)
_TOML_BASIC = replace(backslashed('"'), escape=rf"\\\n\s*+|{BACKSLASHES}")
_TOML_RAW = Quoting(spellings={'"': '"'})


@dataclass(slots=True)
class _Collection:
    start: int
    is_mapping: bool
    key: str | None = None  # None while a key is awaited


@dataclass(slots=True)
class _Place:
    """The collections that are open."""

    outer: tuple[str, ...] = ()
    stack: list[_Collection] = field(default_factory=list)

    def open(self, start: int, is_mapping: bool) -> None:
        self.stack.append(_Collection(start, is_mapping))
        if len(self.stack) > _DEEPEST:
            raise CscError(_("nested too deeply: the limit is {most:,} levels", most=_DEEPEST))

    @property
    def in_key(self) -> bool:
        return any(open_.is_mapping and open_.key is None for open_ in self.stack)

    def value(self, span: Span, quoting: Quoting) -> Value:
        keys = (*self.outer, *(open_.key for open_ in self.stack if open_.key))
        if self.stack and not self.stack[-1].is_mapping:
            outermost = next(o for o in self.stack[-2:] if not o.is_mapping)  # rows may be lists
            return keys, Literal((span,), quoting, str(outermost.start))
        key = keys[-1] if keys else ""
        in_rows = column_of(key) == "#" or not all(open_.is_mapping for open_ in self.stack)
        in_rows = in_rows or any(column_of(outer) == "#" for outer in keys[1:][-2:])
        return keys, Literal((span,), quoting, column_of(key) if in_rows else None, key)


def json_values(source: str) -> Iterator[Value]:
    """No JSON library keeps positions and goes on after an error, so the strings are found here."""
    place = _Place()
    stack = place.stack
    for token in JSON_TOKEN.finditer(source):
        mark = token[0]
        if mark in "[{":
            place.open(token.start(), mark == "{")
        elif mark in "]}":
            del stack[-1:]
        elif mark == "," or token["colon"]:
            if stack and stack[-1].is_mapping:
                stack[-1].key = token["string"]
        elif token["string"] and mentions_han(mark):
            awaits_key = stack and stack[-1].is_mapping and stack[-1].key is None
            if not awaits_key:
                yield place.value(token.span("string"), _JSON)


def toml_values(source: str) -> Iterator[Value]:
    """No TOML library keeps positions, so the strings are found here."""
    table = key = ""
    place = _Place()
    in_rows = False
    at = 0
    while token := TOML_TOKEN.search(source, at):
        kind, at = token.lastgroup, token.end()
        if kind == "table" and place.stack:  # a row of an array
            at = source.index("[", token.start()) + 1
            place.open(at - 1, False)
        elif kind == "table":
            table, in_rows = token[kind], "[[" in token[0]
        elif kind == "key":
            key = token[kind]
        elif token[0] == "[":
            place.open(token.start(), False)
        elif token[0] == "]":
            del place.stack[-1:]
        elif kind and kind != "comment" and mentions_han(token[0]):
            place.outer = tuple(name.strip("\"' ") for name in f"{table}.{key}".split(".") if name)
            keys, literal = place.value(
                token.span(kind), _TOML_RAW if "raw" in kind else _TOML_BASIC
            )
            yield keys, replace(literal, slot=literal.slot or key) if in_rows else literal


def yaml_events(source: str) -> Iterator[Any]:
    """PyYAML's events. The tags of Helm and Jinja, which are no YAML, pass for blanks and words."""
    import yaml

    source = _TEMPLATE_LINE.sub(lambda line: " " * len(line[0]), source)
    source = _TEMPLATE_TAG.sub(lambda tag: "x" * len(tag[0]), source)
    depth = 0
    for event in yaml.parse(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            raise CscError(_("YAML nested too deeply: the limit is {most} levels", most=_DEEPEST))
        yield event


def yaml_values(source: str, outer: tuple[str, ...] = (), splits: int = 0) -> Iterator[Value]:
    """What cannot be parsed is cut into entries, and those again: an error hides no other."""
    import yaml

    if not mentions_han(source):
        return
    is_one_line = "\n" not in source.rstrip()
    for closer in ("", '"', "'", "]", "}") if is_one_line else ("",):
        try:
            values = list(_yaml_values(source.rstrip() + closer if closer else source, outer))
        except yaml.YAMLError:
            continue
        yield from values
        return
    if is_one_line or splits > _MOST_SPLITS:
        return
    lines = [(len(indent[0]), indent.start()) for indent in _INDENT.finditer(source)]
    least = min(lines, default=(0, 0))[0]
    starts = [start for indent, start in lines if indent == least or start == lines[0][1]]
    is_one_entry = len(starts) == 1
    if is_one_entry:  # its first line, and what is under it
        starts += [start for _indent, start in lines[1:2]]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], len(source)], strict=False)):
        key = _FIRST_KEY.match(source, starts[0]) if is_one_entry and number else None
        for keys, literal in yaml_values(
            source[start:end], (*outer, *key.groups()) if key else outer, splits + 1
        ):
            yield keys, literal.shifted(start)


def _yaml_values(source: str, outer: tuple[str, ...]) -> Iterator[Value]:
    import yaml

    place = _Place(outer)
    stack = place.stack
    for event in yaml_events(source):
        if isinstance(event, yaml.CollectionStartEvent):
            assert event.start_mark
            place.open(event.start_mark.index, isinstance(event, yaml.MappingStartEvent))
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            stack.pop()
        elif not isinstance(event, yaml.NodeEvent):
            continue
        if isinstance(event, yaml.ScalarEvent) and mentions_han(event.value) and not place.in_key:
            yield place.value(_inside(source, event), _YAML_STYLES[event.style or ""])
        if stack and stack[-1].is_mapping:
            stack[-1].key = getattr(event, "value", "") if stack[-1].key is None else None


def _inside(source: str, scalar: Any) -> Span:
    start, end = scalar.start_mark.index, scalar.end_mark.index
    if properties := _PROPERTIES.match(source, start, end):
        start = properties.end()
    if scalar.style in ("|", ">"):
        return source.index("\n", start) + 1, end
    return (start + 1, end - 1) if scalar.style else (start, end)
