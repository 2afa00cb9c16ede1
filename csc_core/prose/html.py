"""HTML, as a document or embedded in Markdown."""

import re
from collections.abc import Callable
from html.parser import HTMLParser

from csc_core.prose.collector import TEMPLATE_COMMENT, Collector
from csc_core.prose.metadata import read_attributes

INLINE = frozenset(
    "a abbr b bdi bdo big cite data del dfn em font i ins mark nobr q rb ruby s small span "  # noqa: SIM905
    "strike strong time u wbr".split()
)
_UNREAD_INLINE = frozenset(["code", "kbd", "samp", "tt", "var", "sub", "sup"])
_UNREAD_BLOCKS = frozenset(["pre", "script", "style", "textarea", "svg", "math", "xmp"])
UNREAD = _UNREAD_INLINE | _UNREAD_BLOCKS
_RAW = frozenset(("textarea", "xmp"))  # what looks like a comment in them is shown
_READINGS = frozenset(("rt", "rp", "rtc"))  # ruby glosses stand inside the word that they explain
_OBJECTS = _UNREAD_INLINE | {"img", "input", "svg", "math"}
_WITHIN_A_LINE = INLINE | _READINGS | _OBJECTS


class HtmlReader(HTMLParser):
    """Reads fragments of HTML, and remembers between them which element hides its text."""

    def __init__(self, out: Collector, add_tag: Callable[[int, int], None] | None = None) -> None:
        """`add_tag` reads the attributes in the span of a start tag, if they are not HTML's own."""
        super().__init__()
        self._add_tag = add_tag or (lambda *span: out.embed(read_attributes, [span]))
        self.hidden_by: str | None = None
        self._out = out
        self._fragment = ""
        self._start = 0
        self._line, self._line_start = 1, 0

    def read(self, fragment: str, start: int) -> None:
        """Read a fragment that stands at `start` in the source."""
        self.reset()
        self._fragment, self._start = fragment, start
        self._line, self._line_start = 1, 0
        # Decoding entities would shift the offsets, and the parser raises on a malformed `<![`.
        # There is no close(): all that it would add is an unfinished tag, as text.
        self.feed(fragment.replace("&", "_").replace("<![", "<!_"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._pass(tag)
        if self.hidden_by in _READINGS and (tag == "rb" or tag in _READINGS):
            self.hidden_by = None  # a reading's end tag may be left out
        if self.hidden_by:
            return
        if attrs:
            start = self._position()
            self._add_tag(start, start + len(self.get_starttag_text() or ""))
        if tag in _OBJECTS:
            self._out.stand_in()
        if tag in UNREAD or tag in _READINGS:
            self.hidden_by = tag

    def handle_endtag(self, tag: str) -> None:
        self._pass(tag)
        if tag == self.hidden_by or (tag in ("ruby", "rtc") and self.hidden_by in _READINGS):
            self.hidden_by = None

    def handle_data(self, data: str) -> None:
        if self.hidden_by:
            return
        start = self._position()
        self._out.text_with_entities(start, start + len(data))
        for comment in re.finditer(TEMPLATE_COMMENT, data):
            self._out.comment(start + comment.start(), start + comment.end())

    def handle_comment(self, data: str) -> None:
        start = self._position()
        if self._fragment.startswith("<!--", start - self._start) and self.hidden_by not in _RAW:
            self._out.comment(start, start + len(f"<!--{data}-->"))

    def _position(self) -> int:
        line, column = self.getpos()
        for _ in range(line - self._line):
            self._line_start = self._fragment.index("\n", self._line_start) + 1
        self._line = line
        return self._start + self._line_start + column

    def _pass(self, tag: str) -> None:
        """A block's edge ends the passage, and any inline element that was left open."""
        if self.hidden_by not in _UNREAD_BLOCKS and tag not in _WITHIN_A_LINE:
            self._out.end()
            self.hidden_by = None
