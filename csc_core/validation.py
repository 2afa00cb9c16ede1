"""Checking a setting's value against its type, with messages for people who write TOML."""

import re
from enum import EnumType
from typing import Any, Literal, get_args, get_origin

from csc_core.catalogue import N_, _

_REFUSAL = re.compile(r"Invalid enum value (?P<stray>.*?)(?: - at (?P<key>`key`)?[^-]*)?$")
_NOT_TEXT = N_("expected one line of text, not {value!r}")
_EXPECTED = {
    "Expected `array`": N_("expected a list in [brackets], not {value!r}"),
    "Expected `object`": N_("expected a table, not {value!r}"),
    "Expected `bool`": N_("expected true or false, not {value!r}"),
}


def validated(value: object, kind: Any) -> Any:
    """`value` as a `kind`, with its texts trimmed. Raise ValueError if it is not one."""
    import msgspec

    try:
        return _trimmed(msgspec.convert(value, kind))
    except msgspec.ValidationError as error:
        raise ValueError(_explained(str(error), value, kind)) from error


def choices(kind: Any, *, of_keys: bool = False) -> list[str]:
    """What a type, its items or its keys may be; empty if that is not a fixed list."""
    if isinstance(kind, EnumType):
        return list(kind)
    inner = get_args(kind)
    if get_origin(kind) is Literal:
        return list(inner)
    return choices(inner[0 if of_keys or inner[-1] is ... else -1]) if inner else []


def _explained(error: str, value: object, kind: Any) -> str:
    if shape := _EXPECTED.get(error.partition(",")[0]):
        return _(shape, value=value)
    refusal = _REFUSAL.match(error)
    if allowed := choices(kind, of_keys=bool(refusal and refusal["key"])):
        stray = refusal["stray"] if refusal else repr(value)
        return _("{value} is not one of {choices}", value=stray, choices=", ".join(allowed))
    return _(_NOT_TEXT, value=value)


def _trimmed(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_trimmed, value))
    if isinstance(value, dict):
        return {_trimmed(key): _trimmed(item) for key, item in value.items()}
    if type(value) is not str:
        return value
    if not value.strip() or re.search("[\r\n\0]", value):
        raise ValueError(_(_NOT_TEXT, value=value))
    return value.strip()
