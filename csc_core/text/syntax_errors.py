"""The usual complaints of Python's TOML and JSON parsers, which it ships no translation of."""

import re

from csc_core.catalogue import N_, _

_COMPLAINTS = frozenset(
    (
        N_("Invalid value"),
        N_("Invalid statement"),
        N_("Invalid hex value"),
        N_("Invalid initial character for a key part"),
        N_("Cannot overwrite a value"),
        N_("Expected '=' after a key in a key/value pair"),
        N_("Expected ']' at the end of a table declaration"),
        N_("Expected newline or end of document after a statement"),
        N_("Illegal character '\\n'"),
        N_("Unclosed array"),
        N_("Unclosed inline table"),
        N_("Unescaped '\\' in a string"),
        N_("Unterminated string"),
        N_("Expecting value"),
        N_("Expecting property name enclosed in double quotes"),
        N_("Expecting ',' delimiter"),
        N_("Expecting ':' delimiter"),
        N_("Extra data"),
        N_("Invalid \\escape"),
        N_("Invalid control character"),
    )
)
_PLACED = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)")


def syntax_cause(message: object) -> str:
    """A parser's message in the reader's language, as far as it is known."""
    text = str(message).removesuffix(" at").removesuffix(" starting")  # JSON's place follows
    if not (placed := _PLACED.fullmatch(text)):
        return _(text) if text in _COMPLAINTS else text
    cause, line, column = syntax_cause(placed[1]), placed[2], placed[3]
    if line is None:
        return _("{cause} (at end of document)", cause=cause)
    return _("{cause} (at line {line}, column {column})", cause=cause, line=line, column=column)
