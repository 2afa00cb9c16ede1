"""Edits of a paragraph, made as tracked changes."""

from collections.abc import Iterable
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from lxml import etree

from csc_core.containers.docx.package import Element
from csc_core.containers.docx.paragraphs import name_of, namespace_of, pieces_of
from csc_core.fixing import TextEdit
from csc_core.prose.passage import OBJECT

_AUTHOR = "csc-lsp"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Tracker:
    def __init__(self, parts: Iterable[Element]) -> None:
        """`parts` are all those of the file, since no two changes in it may share an id."""
        parts = list(parts)
        self._w = namespace_of(parts[0])
        ids = (element.get(f"{self._w}id", "") for part in parts for element in part.iter("{*}*"))
        self._ids = count(
            max((int(n) for n in ids if n.isdecimal() and len(n) < 10), default=0) + 1
        )
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def change(self, paragraph: Element, edit: TextEdit) -> None:
        """New text looks like the last that it replaces, or else like what it follows."""
        start, end, text = edit
        if start < end:
            runs = self._runs(paragraph, start, end)
            if text:
                self._insert(text, runs[-1], after=True)
            for run in runs:
                self._delete(run)
        elif before := self._runs(paragraph, start - 1, start):
            self._insert(text, before[0], after=True)
        else:
            self._insert(text, self._runs(paragraph, start, start + 1)[0], after=False)

    def _runs(self, paragraph: Element, start: int, end: int) -> list[Element]:
        """Cut the runs so that some hold the text of [start, end) and nothing else."""
        runs, at = [], 0
        for piece, text in list(pieces_of(paragraph)):
            first, last = max(start - at, 0), min(end - at, len(text))
            at += len(text)
            if first < last and name_of(piece) == "t":
                written = piece.text or ""
                for rest, put in (
                    (written[:first], piece.addprevious),
                    (written[last:], piece.addnext),
                ):
                    if rest:
                        put(self._filled(piece.makeelement(piece.tag), rest))
                runs.append(self._alone(self._filled(piece, written[first:last])))
            elif first < last and text != OBJECT:  # a tab or the like
                runs.append(self._alone(piece))
        return runs

    def _alone(self, child: Element) -> Element:
        """Split the parent, so that it holds only `child` and its own properties."""
        parent = _parent(child)
        before = [e for e in child.itersiblings(preceding=True) if name_of(e) != "rPr"][::-1]
        after = list(child.itersiblings())
        for others, put in ((before, parent.addprevious), (after, parent.addnext)):
            if others:
                shell = self._shell(parent)
                put(shell)
                shell.extend(others)
        return parent

    def _shell(self, model: Element) -> Element:
        """An element like `model`, with its properties but no content."""
        shell = model.makeelement(model.tag)
        shell.attrib.update(model.attrib)
        shell.extend(deepcopy(properties) for properties in model.findall(f"{self._w}rPr"))
        for element in shell.iter("{*}*"):
            if element.get(f"{self._w}id") is not None:
                element.set(f"{self._w}id", str(next(self._ids)))
        return shell

    def _insert(self, text: str, beside: Element, *, after: bool) -> None:
        run, mark = self._shell(beside), self._mark("ins", beside)
        etree.strip_elements(run, f"{self._w}rPrChange")  # someone else's, to other text
        self._filled(etree.SubElement(run, f"{self._w}t"), text)
        mark.append(run)
        while name_of(_parent(beside)) in ("ins", "moveTo"):  # insertions do not nest
            beside = self._alone(beside)
        (beside.addnext if after else beside.addprevious)(mark)

    def _delete(self, run: Element) -> None:
        mark = self._mark("del", run)
        run.addprevious(mark)
        mark.append(run)
        for piece in run.findall(f"{self._w}t"):
            piece.tag = f"{self._w}delText"

    def _mark(self, name: str, near: Element) -> Element:
        values = {"id": str(next(self._ids)), "author": _AUTHOR, "date": self._date}
        return near.makeelement(self._w + name, {self._w + key: v for key, v in values.items()})

    @staticmethod
    def _filled(piece: Element, text: str) -> Element:
        piece.text = text
        piece.set(_SPACE, "preserve")
        return piece


def _parent(element: Element) -> Element:
    return next(element.iterancestors())
