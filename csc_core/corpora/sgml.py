"""SIGHAN's SGML: the layouts of its three bake-offs, and that of Wang's synthetic pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser

from csc_core.catalogue import _
from csc_core.chinese.text.edit import Edit, apply_edits, edits_between
from csc_core.errors import CscError

_TEXTS = ("passage", "p", "text")
_FIELDS = {"location": "location", "wrong": "wrong", "correction": "right", "correct": "right"}


@dataclass
class _Passage:
    written: str
    mends: set[Edit] = field(default_factory=set)


class _Parser(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.passages: list[_Passage] = []
        self._name, self._content = name, ""
        self._by_id: dict[str | None, _Passage] = {}  # None is the latest
        self._id: str | None = None
        self._mistake: dict[str, str] = {}
        self._open: tuple[str, int] | None = None  # the passage or mistake, and its line

    def _malformed(self, problem: str) -> CscError:
        return CscError(f"{self._name}:{(self._open or ('', self.getpos()[0]))[1]}: {problem}")

    def _require_closed(self) -> None:
        # A <TEXT> that holds no sentence is round passages or mistakes.
        if self._open and (self._open[0] != "text" or self._content.strip()):
            raise self._malformed(_("<{tag}> is not closed", tag=self._open[0].upper()))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in _FIELDS:
            self._require_closed()
        if tag in (*_TEXTS, "mistake"):
            given = {name: value or "" for name, value in attrs}
            self._open, self._id = (tag, self.getpos()[0]), given.get("id")
            self._mistake = {"location": given.get("location", given.get("wrong_position", ""))}
        self._content = ""

    def handle_data(self, data: str) -> None:
        self._content += data

    def handle_endtag(self, tag: str) -> None:
        content, self._content = self._content.strip("\r\n"), ""
        if tag in _FIELDS:
            self._mistake[_FIELDS[tag]] = content.strip()
        elif self._open and tag == self._open[0]:
            if tag == "mistake":
                self._mend()
            elif content.strip():
                self.passages.append(_Passage(content))
                self._by_id[None] = self._by_id[self._id] = self.passages[-1]
            self._open = None

    def _mend(self) -> None:
        """WRONG is the character at the location, which counts from 1, or some words round it."""
        location, wrong, right = (self._mistake.get(k) for k in ("location", "wrong", "right"))
        if location == "0":  # how SIGHAN 13 marks a clean sentence
            return
        if not (location and location.isdecimal() and wrong and right is not None):
            raise self._malformed(_("a mistake needs a location, <WRONG> and <CORRECTION>"))
        passage = self._by_id.get(self._id)
        if passage is None:
            raise self._malformed(_("the mistake belongs to no passage"))
        at = int(location) - 1
        start = passage.written.find(wrong, max(at - len(wrong) + 1, 0), at + len(wrong))
        if start < 0:
            raise self._malformed(
                _("the text of <WRONG> is not at location {location}", location=location)
            )
        for first, last, new in edits_between(wrong, right):
            # One by one, since two mistakes may each hold the correction of both.
            if len(new) == last - first:
                passage.mends |= {Edit(i, i + 1, c) for i, c in enumerate(new, start + first)}
            else:
                passage.mends.add(Edit(start + first, start + last, new))
        if len({mend[:2] for mend in passage.mends}) < len(passage.mends):
            raise self._malformed(_("two mistakes correct one character differently"))

    def close(self) -> None:
        super().close()
        self._require_closed()
        if not self.passages:
            raise CscError(
                _("{file}:1: expected <PASSAGE>, <P> or <TEXT> with a sentence", file=self._name)
            )


def sgml_pairs(source: str, name: str) -> Iterator[tuple[str, str]]:
    """Each passage as written, and with its mistakes corrected."""
    parser = _Parser(name)
    parser.feed(source)
    parser.close()
    return ((p.written, apply_edits(p.written, p.mends)) for p in parser.passages)
