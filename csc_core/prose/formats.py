"""Hands a document to the extractor of its language."""

from pkgutil import resolve_name

from csc_core.errors import CscError, describe_crash
from csc_core.prose.collector import Collector
from csc_core.prose.languages import LANGUAGES, resolve_language
from csc_core.prose.nesting import refuse_deep_nesting
from csc_core.prose.passage import Prose

# By name, so that only the parsers in use are imported.
_READERS = {
    "plaintext": "lines:read_plain_text",
    "markdown": "markdown:read_markdown",
    "mdx": "markdown:read_mdx",
    "html": "html:read_html",
    "latex": "latex:read_latex",
    "typst": "typst:read_typst",
    "restructuredtext": "rst:read_rst",
    "git-commit": "commit:read_commit_message",
    "srt": "subtitles:read_subtitles",
    "vtt": "subtitles:read_subtitles",
}
_COMMENT_READERS = _READERS | {
    "markdown": "markdown:read_comments",
    "mdx": "markdown:read_mdx_comments",
}


def extract(source: str, language: str) -> list[Prose]:
    """The passages of a document, in order. An unknown language is read as plain text.

    Raise CscError if the document is nested absurdly, or stalls or crashes its reader.
    """
    return _read(source, resolve_language(language), _READERS).finish()


def comments_in(source: str, language: str) -> list[tuple[int, int]]:
    """The spans of a document's comments and docstrings, with their markers, in order."""
    return _read(source, resolve_language(language), _COMMENT_READERS).comments


def _read(source: str, language: str, readers: dict[str, str]) -> Collector:
    out = Collector(source)
    refuse_deep_nesting(out.source, language)
    try:
        if lexer := LANGUAGES[language].lexer:
            from csc_core.prose.comments import read_comments

            read_comments(out, lexer)
        else:
            resolve_name(f"csc_core.prose.{readers[language]}")(out)
    except CscError:
        raise
    except Exception as error:
        raise CscError(f"the {language} reader crashed: {describe_crash(error)}") from error
    return out
