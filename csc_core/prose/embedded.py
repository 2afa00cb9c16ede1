"""What a document holds in another language: front matter and listings."""

import re
from collections.abc import Sequence
from functools import partial

from csc_core.prose.collector import Collector
from csc_core.prose.languages import LANGUAGES, resolve_language
from csc_core.prose.lines import Span
from csc_core.prose.metadata import is_shown

_LANGUAGE = re.compile(r"(?:\{code[a-z-]*\} *|\{\.?|\.)?([\w+#-]*)")
_CELL_OPTION = re.compile(r"^(?:#|//|--|%%)\| ?(.*\n?)", re.MULTILINE)  # of Quarto and knitr


def read_front_matter(out: Collector, toml: bool = False) -> None:
    from csc_core.prose.values import read_toml_values, read_yaml_values

    (read_toml_values if toml else read_yaml_values)(out, is_shown)


def add_listing(out: Collector, info: str, spans: Sequence[Span]) -> None:
    """Read a listing as a file of the language that `info` begins with, if that is source code."""
    name = match[1] if (match := _LANGUAGE.match(info)) else ""
    if lexer := LANGUAGES[resolve_language(name, f"a.{name}")].lexer:
        out.embed(partial(_read_listing, lexer=lexer), spans)


def _read_listing(out: Collector, lexer: str) -> None:
    from csc_core.prose.comments import read_comments

    out.embed(read_front_matter, [option.span(1) for option in _CELL_OPTION.finditer(out.source)])
    out.source = _CELL_OPTION.sub(lambda option: "\n" * len(option[0]), out.source)
    read_comments(out, lexer)
