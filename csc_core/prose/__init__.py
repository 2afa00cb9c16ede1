"""The prose of a document, without its markup, and the way back to the source."""

from csc_core.prose.formats import comments_in, extract
from csc_core.prose.languages import comment_syntax, language_of, resolve_language
from csc_core.prose.passage import Prose

__all__ = ["Prose", "comment_syntax", "comments_in", "extract", "language_of", "resolve_language"]
