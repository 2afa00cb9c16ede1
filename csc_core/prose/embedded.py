"""What a document holds in another language: front matter and listings."""

import re
from collections.abc import Sequence
from functools import partial

from csc_core.prose.collector import Collector
from csc_core.prose.formats import read_as
from csc_core.prose.languages import LANGUAGES, Language, resolve_language
from csc_core.prose.lines import Span
from csc_core.prose.metadata import is_shown

_LANGUAGE = re.compile(r"(?:\{code[a-z-]*\} *|\{\.?|\.)?([\w+#-]*)")
_CELL_OPTION = re.compile(r"^(?:#|//|--|%%)\| ?(.*\n?)", re.MULTILINE)  # of Quarto and knitr


def read_front_matter(out: Collector, toml: bool = False) -> None:
    from csc_core.prose.literals import add_literals
    from csc_core.prose.values import toml_values, yaml_values

    values = (toml_values if toml else yaml_values)(out.source)
    add_literals(out, (value for keys, value in values if is_shown(keys, value.text(out.source))))


def add_listing(out: Collector, info: str, spans: Sequence[Span]) -> None:
    """Read the comments of a listing, if `info` begins with the name of a language of code."""
    name = match[1] if (match := _LANGUAGE.match(info)) else ""
    language = LANGUAGES[resolve_language(name, f"a.{name}")]
    if language.lexer:
        out.embed(partial(_read_listing, language=language), spans)


def _read_listing(out: Collector, language: Language) -> None:
    out.embed(read_front_matter, [option.span(1) for option in _CELL_OPTION.finditer(out.source)])
    out.source = _CELL_OPTION.sub(lambda option: "\n" * len(option[0]), out.source)
    read_as(out, language)
