"""Hands a document to the extractor of its language."""

from pkgutil import resolve_name

from csc_core.catalogue import _
from csc_core.errors import CscError, describe_crash
from csc_core.prose.collector import Collector
from csc_core.prose.languages import LANGUAGES, Language, resolve_language
from csc_core.prose.nesting import refuse_deep_nesting
from csc_core.prose.passage import Prose


def extract(source: str, language: str, strings: bool = True) -> list[Prose]:
    """The passages of a document, in order. An unknown language is read as plain text.

    `strings` takes in the strings of code and the values of resource files.
    Raise CscError if the document is nested absurdly, or stalls or crashes its reader.
    """
    return _read(source, resolve_language(language), strings).finish()


def comments_in(source: str, language: str) -> list[tuple[int, int]]:
    """The spans of a document's comments and docstrings, with their markers, in order."""
    return _read(source, resolve_language(language), strings=False, only_comments=True).comments


def read_as(out: Collector, row: Language, only_comments: bool = False) -> None:
    if reader := (only_comments and row.comment_reader) or row.reader:
        resolve_name(f"csc_core.prose.{reader}")(out)
    else:
        from csc_core.prose.code import read_code

        assert row.lexer
        read_code(out, row.lexer)


def _read(source: str, language: str, strings: bool, only_comments: bool = False) -> Collector:
    out = Collector(source, strings)
    refuse_deep_nesting(out.source, language)
    try:
        read_as(out, LANGUAGES[language], only_comments)
    except CscError:
        raise
    except Exception as error:
        raise CscError(
            _(
                "the {language} reader crashed: {cause}",
                language=language,
                cause=describe_crash(error),
            )
        ) from error
    return out
