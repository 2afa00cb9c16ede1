"""Gathers what an extractor finds into passages."""

import html
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from csc_core.prose.addresses import ADDRESS
from csc_core.prose.passage import OBJECT, STAND_IN, Prose
from csc_core.prose.quoting import Quoting, mentions_han
from csc_core.text.characters import HAN_CHARACTER, ZERO_WIDTH

# Scripts written without spaces, their punctuation, and characters with no width.
UNSPACED = (
    "\u2e80-\u312f\u31a0-\u9fff\uf900-\ufaff\ufe00-\ufe6f\uff00-\uff9f\U00020000-\U000323af"
    f"“”‘’…—·{ZERO_WIDTH}"
)
_UNSPACED_PAIR = re.compile(f"[{UNSPACED}]{{2}}")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_LETTER = re.compile(r"[^\W\d_]")
_LINE_BREAK = re.compile(r"\n(\s*\n)?")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7};?|#[xX][0-9a-fA-F]{1,6};?|[A-Za-z][A-Za-z0-9]{1,31};?)")

CODE_SPAN = r"(?<!`)(?P<ticks>`++)[^`]++(?:(?P=ticks)|`++[^`]++(?P=ticks))"
TEMPLATE_TAG = r"\{\{[^{}`]*+\}\}\}?|\{%[^{}`]*%\}"
TEMPLATE_COMMENT = r"\{#\s[^{}]*#\}|\{\{-? ?/\*[^{}]*\}\}|\{\{![^{}]*\}\}"
TEX_MATH = r"\\\((?:[^\\`\n]|\\[^()\n])*+\\\)|\$\$[^$`\n]++\$\$"


@cache
def _mask(inline: str) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, (inline, ADDRESS, f"{OBJECT}+"))))


class Collector:
    """Extractors read `source` and report its pieces in order, by offsets into it.

    `source` has LF line ends and no BOM; the passages get offsets into the original. An extractor
    may overwrite parts of `source`, keeping its length: such a part is never taken for prose.
    """

    def __init__(self, original: str, strings: bool = True) -> None:
        self.strings = strings  # whether string literals and the values of resources are wanted
        self.quoting: Quoting | None = None  # of the string that is being read
        self._escapes: dict[int, str] = {}  # by where they start in the original
        self._original = original
        body = original.lstrip("\ufeff")
        self._bom = len(original) - len(body)
        self._crlf_ends = array(
            "i", (match.end() - n for n, match in enumerate(re.finditer("\r\n", body), 1))
        )
        body = body.replace("\r\n", "\n").replace("\r", "\n")
        self.source = self._as_written = _NOT_TEXT.sub(OBJECT, body)
        self._mask = _mask("")
        self._pieces: list[tuple[str, int]] = []  # text, and where it starts or STAND_IN
        self._wrapped = False
        self._interrupted: list[tuple[list[tuple[str, int]], bool]] = []
        self._passages: list[tuple[int, Prose]] = []  # each with where it begins
        self.comments: list[tuple[int, int]] = []  # in the original, with their markers

    def mask(self, inline: str) -> None:
        """Make an object of whatever matches in a passage, or nothing of its group `drop`."""
        self._mask = _mask(inline)

    def text(self, start: int, end: int) -> None:
        """Add source text. A line break in it is a wrap, and a blank line ends the passage."""
        while match := _LINE_BREAK.search(self.source, start, end):
            self._add_line(start, match.start())
            if match[1]:
                self.end()
            else:
                self.wrap()
            start = match.end()
        self._add_line(start, end)

    def text_with_entities(self, start: int, end: int) -> None:
        """Add source text in which HTML's character references count."""
        for match in _ENTITY.finditer(self.source, start, end):
            if (meaning := html.unescape(match[0])) != match[0]:
                self.text(start, match.start())
                self.stand_in(meaning)
                start = match.end()
        self.text(start, end)

    def stand_in(self, text: str = OBJECT) -> None:
        """Add text that gives context but can never be changed."""
        self._add(text, STAND_IN)

    def escaped(self, character: str, start: int, end: int) -> None:
        """Add a character that a string spells by its number."""
        self._escapes[self._original_offset(start)] = self.source[start:end]
        self._add(character, start)

    def comment(self, start: int, end: int) -> None:
        """Note a comment."""
        self.comments.append((self._original_offset(start), self._original_offset(end)))

    def in_comment(self, offset: int) -> bool:
        """Whether a place lies in one of the comments, if those were noted in order."""
        offset = self._original_offset(offset)
        last = bisect_right(self.comments, offset, key=lambda span: span[0])
        return last > 0 and offset < self.comments[last - 1][1]

    def before_comments(self, start: int, end: int) -> tuple[int, int]:
        """The span, cut short at the first comment in it, if those were noted in order."""
        after = bisect_right(self.comments, self._original_offset(start), key=lambda span: span[1])
        if after == len(self.comments):
            return start, end
        limit = self.comments[after][0]
        return start, start + bisect_left(range(start, end), limit, key=self._original_offset)

    def wrap(self) -> None:
        """Go on with the passage on another line."""
        self._strip_end()
        self._wrapped = True

    def begin_aside(self) -> None:
        """Interrupt the passage for others, such as a footnote's, until `end_aside`."""
        self._interrupted.append((self._pieces, self._wrapped))
        self._pieces = []

    def end_aside(self) -> None:
        self.end()
        if self._interrupted:
            self._pieces, self._wrapped = self._interrupted.pop()

    def end(self) -> None:
        """End the passage, if one is open."""
        if not self._pieces:
            return
        self._strip_end()
        pieces, self._pieces = self._pieces, []
        text = "".join([piece for piece, _ in pieces])
        if not _LETTER.search(text):
            return
        spans = [self._original_span(start, len(piece)) for piece, start in pieces]
        first = next((span.start for span in spans if isinstance(span, range)), None)
        if first is None:
            return
        if len(spans) == 1 and not self._mask.search(text):
            prose = Prose(text, spans[0])
        else:
            offsets = array("i")
            for span in spans:
                offsets.extend(span)
            prose = self._masked(text, offsets)
        if self.quoting:
            places = enumerate(prose.offsets if self._escapes else ())
            escapes = {index: self._escapes[at] for index, at in places if at in self._escapes}
            prose = replace(prose, quoting=self.quoting, escapes=escapes)
        if (HAN_CHARACTER if self.quoting else _LETTER).search(prose.text):
            self._passages.append((first, prose))

    def original(self, start: int, end: int) -> str:
        """A range of the source with the line ends that it was given, to be read on its own."""
        return self._original[self._original_offset(start) : self._original_offset(end)]

    def include(self, passages: Iterable[Prose], start: int) -> None:
        """Take in the passages of a range that was read on its own."""
        shift = self._original_offset(start)
        self._passages += [(shift, prose.shifted(shift)) for prose in passages]

    def written(self, start: int, end: int) -> str:
        """A range of the source as it was before any of it was overwritten."""
        return self._as_written[start:end]

    def embed(self, read: Callable[["Collector"], None], spans: Sequence[tuple[int, int]]) -> None:
        """Have another reader read these ranges as one document, and take in its Chinese passages.

        Its comments give no directives here.
        """
        text = "".join([self._as_written[start:end] for start, end in spans])
        if not mentions_han(text):
            return
        inner = Collector(text, strings=False)
        read(inner)
        places = array("i")
        for start, end in spans:
            places.extend(map(self._original_offset, range(start, end)))
        for prose in inner.finish():
            if HAN_CHARACTER.search(prose.text):
                offsets = array("i", [at if at == STAND_IN else places[at] for at in prose.offsets])
                first = next((at for at in offsets if at != STAND_IN), 0)
                self._passages.append((first, replace(prose, offsets=offsets)))

    def finish(self) -> list[Prose]:
        """Return all passages, in the order in which they begin."""
        while self._interrupted:
            self.end_aside()
        self.end()
        self._passages.sort(key=lambda passage: passage[0])
        return [prose for _, prose in self._passages]

    def _add_line(self, start: int, end: int) -> None:
        text = self.source[start:end]
        if self._as_written.startswith(text, start):
            self._add(text, start)
            return
        for is_written, run in groupby(map(str.__eq__, text, self._as_written[start:end])):
            run_end = start + sum(1 for _ in run)
            if is_written:
                self._add(self.source[start:run_end], start)
            else:
                self.stand_in()
            start = run_end

    def _add(self, text: str, start: int) -> None:
        if not text:
            return
        pieces = self._pieces
        if not pieces or self._wrapped or self._pads_markup(text, start):
            stripped = text.lstrip()
            if not stripped:
                return
            if start != STAND_IN:
                start += len(text) - len(stripped)
            text = stripped
            self._strip_end()
            if pieces and not _UNSPACED_PAIR.match(pieces[-1][0][-1] + text[0]):
                pieces.append((" ", STAND_IN))
            self._wrapped = False
        pieces.append((text, start))

    def _pads_markup(self, text: str, start: int) -> bool:
        """Whether a space is there only for the markup's sake, as in `会 *逐渐* 接近`."""
        if self.quoting:
            return False
        last, last_start = self._pieces[-1]
        if last[-1] == " ":
            pair = last[-2:-1] + text[0]
        elif text[0] == " " and len(self._pieces) > 1:  # `**注意** 请先备份` begins with a label
            pair = last[-1] + text[1:2]
        else:
            return False
        return last_start + len(last) != start and bool(_UNSPACED_PAIR.match(pair))

    def _strip_end(self) -> None:
        pieces = self._pieces
        while pieces and pieces[-1][0][-1].isspace():
            text, start = pieces.pop()
            if text := text.rstrip():
                pieces.append((text, start))

    def _original_span(self, start: int, length: int) -> range | list[int]:
        if start == STAND_IN:
            return [STAND_IN] * length
        start = self._original_offset(start)
        return range(start, start + length)

    def _original_offset(self, offset: int) -> int:
        return offset + self._bom + bisect_right(self._crlf_ends, offset)

    def _masked(self, text: str, offsets: "array[int]") -> Prose:
        parts: list[str] = []
        kept = array("i")
        done = 0
        for match in self._mask.finditer(text):
            if match.start() > done:
                parts.append(text[done : match.start()])
                kept += offsets[done : match.start()]
            if match.lastgroup != "drop" and parts[-1:] != [OBJECT]:
                parts.append(OBJECT)
                kept.append(STAND_IN)
            done = match.end()
        return Prose("".join(parts) + text[done:], kept + offsets[done:])
