"""Hands a document to the extractor of its language."""

from collections.abc import Callable

from csc_core.prose.collector import Collector
from csc_core.prose.html import read_html
from csc_core.prose.languages import resolve_language
from csc_core.prose.lines import read_plain_text
from csc_core.prose.markdown import read_markdown, read_mdx
from csc_core.prose.passage import Prose

_READERS: dict[str, Callable[[Collector], None]] = {
    "plaintext": read_plain_text,
    "markdown": read_markdown,
    "mdx": read_mdx,
    "html": read_html,
}


def extract(source: str, language: str) -> list[Prose]:
    """The passages of a document, in order. An unknown language is read as plain text."""
    out = Collector(source)
    _READERS.get(resolve_language(language), read_plain_text)(out)
    return out.finish()
