"""Why a resource file cannot be parsed, in the words of its format's own parser.

The readers go on after an error, but may then miss values, so such a file is never clean.
"""

import json
import re
from collections.abc import Callable

from csc_core.catalogue import _
from csc_core.prose.collector import Collector
from csc_core.prose.formats import comments_in
from csc_core.prose.quoting import mentions_han
from csc_core.text.syntax_errors import syntax_cause

_Fault = tuple[int, str] | None  # a line's number, and what is wrong there
_TRAILING_COMMA = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|(,)(?=\s*+[]}])')


def fault_in(source: str, language: str) -> str | None:
    """Say what is wrong with a file's syntax, if it has Chinese that may go unread for that."""
    if language not in _PARSERS or not mentions_han(source):
        return None
    source = Collector(source).source
    name, parse = _PARSERS[language]
    fault = parse(source)
    if fault is None or not mentions_han(_without_comments(source, language)):
        return None
    return _(
        "not valid {format}, so it may not be read in full: line {line}: {cause}",
        format=name,
        line=fault[0],
        cause=fault[1],
    )


def _without_comments(source: str, language: str) -> str:
    pieces, done = [], 0
    for start, end in comments_in(source, language):
        pieces += [source[done:start], "\n" * source.count("\n", start, end)]
        done = end
    return "".join(pieces) + source[done:]


def _json(source: str) -> _Fault:
    """Comments and trailing commas are allowed: tsconfig.json and its like do not say `.jsonc`."""
    bare = _without_comments(source, "json")
    try:
        json.loads(_TRAILING_COMMA.sub(lambda m: "" if m[1] else m[0], bare), parse_int=str)
    except json.JSONDecodeError as error:
        return error.lineno, syntax_cause(error.msg)
    except RecursionError:
        return 1, _("nested too deeply")
    return None


def _yaml(source: str) -> _Fault:
    import yaml

    from csc_core.prose.values import yaml_events

    try:
        for _event in yaml_events(source):
            pass
    except yaml.MarkedYAMLError as error:
        return (error.problem_mark.line + 1 if error.problem_mark else 1), str(error.problem)
    except yaml.reader.ReaderError as error:
        return source.count("\n", 0, source.find(chr(error.character))) + 1, error.reason
    return None


def _toml(source: str) -> _Fault:
    import tomlkit.exceptions

    try:
        tomlkit.parse(source)
    except tomlkit.exceptions.ParseError as error:
        return error.line, str(error).rpartition(" at line")[0]
    except tomlkit.exceptions.TOMLKitError:  # a key stands twice, and both values are read
        pass
    return None


def _xml(source: str) -> _Fault:
    from xml.parsers import expat

    parser = expat.ParserCreate("utf-8")
    parser.UseForeignDTD(True)  # so an unknown entity is no error; none is fetched
    parser.DefaultHandler = len  # with such a handler, none is expanded either
    try:
        parser.Parse(source, True)
    except expat.ExpatError as error:
        return error.lineno, expat.ErrorString(error.code)
    return None


def _typescript(source: str) -> _Fault:
    from csc_core.prose.script import is_qt_linguist

    return _xml(source) if is_qt_linguist(source) else None


def _first_stray(source: str, entries: str, cause: str) -> _Fault:
    """For a format that is only a row of `entries`."""
    valid = re.match(f"(?:{entries})*+", source)
    end = valid.end() if valid else 0
    return None if end == len(source) else (source.count("\n", 0, end) + 1, cause)


def _po(source: str) -> _Fault:
    """polib accepts a string that is never closed."""
    line = r'\s++|#.*|(?:msg(?:ctxt|id|id_plural|str(?:\[\d++\])?)[ \t]*+)?"(?:[^"\\\n]|\\.)*+"'
    return _first_stray(source, line, _("expected a keyword and a string in quotes"))


def _apple_strings(source: str) -> _Fault:
    string = r'(?:"(?:[^"\\]|\\[\s\S])*+"|[\w.$:/-]++)'
    entry = rf"\s++|{string}\s*+(?:=\s*+{string}\s*+)?;"
    return _first_stray(_without_comments(source, "strings"), entry, _('expected "key" = "value";'))


_PARSERS: dict[str, tuple[str, Callable[[str], _Fault]]] = {
    "json": ("JSON", _json),
    "yaml": ("YAML", _yaml),
    "toml": ("TOML", _toml),
    "xml": ("XML", _xml),
    "typescript": ("XML", _typescript),
    "po": ("PO", _po),
    "strings": (".strings", _apple_strings),
}
