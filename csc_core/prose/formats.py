"""Hands a document to the extractor of its language."""

from pkgutil import resolve_name

from csc_core.errors import CscError, describe_crash
from csc_core.prose.collector import Collector
from csc_core.prose.languages import LANGUAGES, resolve_language
from csc_core.prose.nesting import refuse_deep_nesting
from csc_core.prose.passage import Prose


def extract(source: str, language: str) -> list[Prose]:
    """The passages of a document, in order. An unknown language is read as plain text.

    Raise CscError if the document is nested absurdly, or stalls or crashes its reader.
    """
    return _read(source, resolve_language(language)).finish()


def comments_in(source: str, language: str) -> list[tuple[int, int]]:
    """The spans of a document's comments and docstrings, with their markers, in order."""
    return _read(source, resolve_language(language), only_comments=True).comments


def _read(source: str, language: str, *, only_comments: bool = False) -> Collector:
    out = Collector(source)
    refuse_deep_nesting(out.source, language)
    row = LANGUAGES[language]
    try:
        if row.lexer:
            from csc_core.prose.comments import read_comments

            read_comments(out, row.lexer)
        else:
            reader = (only_comments and row.comment_reader) or row.reader
            resolve_name(f"csc_core.prose.{reader}")(out)
    except CscError:
        raise
    except Exception as error:
        raise CscError(f"the {language} reader crashed: {describe_crash(error)}") from error
    return out
