"""Keeps the references of reStructuredText leading to a title, link or term that is fixed."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from csc_core.finding import shared_ends
from csc_core.fixing.edits import Draft, Span, TextEdit
from csc_core.fixing.rst_blocks import Title, cells, document_blocks, slots
from csc_core.text.lines import line_end_of

_WORD = r"[^\W_]++(?:[-_.:+][^\W_]++)*+"
_PHRASE = r"(?:[^`<\n]|\n(?!\s*\n))++"
_INLINE = re.compile(
    r"``(?:[^\n]|\n(?!\s*\n))+?``"
    r"|^[ \t]*+\.\. +_(?!_:)`?(?P<label>[^`:\n]++)`?:"
    rf"|(?<!\w)_`(?P<target>{_PHRASE})`"
    rf"|(?<![\w`])(?::(?P<role>[\w:.+-]{{1,40}}):)?`(?=\S)(?P<text>{_PHRASE})?"
    r"(?:<(?P<address>[^`<>]++)>)?`(?P<end>_{0,2})"
    rf"|(?<![\w/=#?&])(?P<word>{_WORD})(?P<word_end>(?:__?(?!\w))?)",
    re.MULTILINE,
)
_MARKUP = re.compile(r"\\\s|\\|\*+(?=\S)|(?<=\S)\*+|(?::[\w:.+-]+:)?`+_{0,2}|\s<[^<>]*>(?=`)")
_GLOSSARY = re.compile(r"^( *+)\.\. +glossary::.*\n((?:\s*?\n|\1 .*\n)*+)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Name:
    """A name as it is written, on one line or several."""

    pieces: list[Span]
    kind: str  # title, label, link or term; for a reference, the role, or else word, phrase, alias
    end: int = 0  # of the whole reference or link
    address: str = ""  # of a link
    title: Title | None = None

    def read(self, draft: Draft) -> str:
        text = " ".join(draft.fixed(*piece) for piece in self.pieces)
        return " ".join((_MARKUP.sub("", text) if self.title else text).split())

    def key(self, draft: Draft) -> tuple[bool, str]:
        """Terms have names of their own."""
        return self.kind == "term", self.read(draft).lower()


def mend_references(draft: Draft) -> Draft:
    targets, references = _names(draft.source)
    if not any(draft.within(*piece) for name in (*targets, *references) for piece in name.pieces):
        return draft
    return draft.plus(_mend(draft, targets, references))


def _mend(draft: Draft, targets: list[_Name], references: list[_Name]) -> Iterator[TextEdit]:
    before = Draft(draft.source, ())
    # An explicit target hides a title of the same name, and one that stays hides one that goes.
    ranked = sorted(targets, key=lambda t: (not t.title, t.key(draft) == t.key(before)))
    was = {target.key(before): target for target in ranked}
    places = {(t.key(draft), t.address or t.pieces[0]) for t in targets}
    bearers = Counter(key for key, _ in places)
    labels = {target.key(draft) for target in targets if target.kind == "label"}
    used = {reference.key(before) for reference in references}
    newline = line_end_of(draft.source)
    pinned, unnamed = set(), set()  # targets whose new name is not theirs alone
    for target in targets:
        old, new = target.key(before), target.key(draft)
        if bearers[new] == 1:
            continue
        if target.kind == "link" and old != new:
            unnamed.add(id(target))
            yield TextEdit(target.end, target.end, "_")
        elif target.title and was[old] is target and old in used and old not in labels:
            pinned.add(id(target))
            top = min(target.title.text, *target.title.adornments)[0]
            indent = " " * target.title.indent
            name = target.read(before)
            name = f"`{name}`" if ":" in name else name
            yield TextEdit(top, top, f".. _{name}:{newline}{newline}{indent}")
    for reference in references:
        key = reference.key(before)
        if (found := was.get(key)) is None:
            if reference.key(draft) not in bearers:  # the target is in another file
                yield from _keep(draft, reference, reference.read(before), key)
        elif id(found) in unnamed:
            yield from _keep(draft, reference, found.address, None)
        elif id(found) in pinned or found.key(draft) == key:
            yield from _keep(draft, reference, reference.read(before), key)
        else:
            yield from _rename(draft, reference, found.read(draft))


def _keep(draft: Draft, reference: _Name, goal: str, key: object) -> Iterator[TextEdit]:
    """Spell out where a reference leads, unless its text, as it will be, still says so."""
    if reference.key(draft) == key:
        return
    start, end = reference.pieces[0][0], reference.pieces[-1][1]
    if reference.kind in ("word", "phrase"):
        if reference.kind == "word":
            yield TextEdit(start, start, "`")
        yield TextEdit(end, reference.end, f" <{goal}{'_' if key else ''}>`__")
    elif reference.kind == "alias":
        if not key:
            yield TextEdit(start, end + 1, goal)
    else:
        yield TextEdit(end, end, f" <{goal}>")


def _rename(draft: Draft, reference: _Name, name: str) -> Iterator[TextEdit]:
    source, pieces = draft.source, reference.pieces
    written = reference.read(Draft(source, ()))  # its capitals need not be the target's
    head, tail = shared_ends([written.lower(), name.lower()])
    name = written[:head] + name[head : len(name) - tail] + written[len(written) - tail :]
    if reference.kind == "word" and not re.fullmatch(_WORD, name):
        name = f"`{name}`"
    if len(pieces) == 1:
        yield TextEdit(*pieces[0], name)
        return
    # Each line keeps its own words.
    lines = [" ".join(source[start:end].split()) for start, end in pieces]
    same = SequenceMatcher(None, " ".join(lines).lower(), name.lower()).get_matching_blocks()
    cuts = [-1]
    for after in accumulate(len(line) + 1 for line in lines[:-1]):
        old, new, _ = next(block for block in same if block.a + block.size >= after)
        cuts.append(new + after - 1 - old)
    for piece, cut, following in zip(pieces, cuts, [*cuts[1:], len(name)], strict=True):
        yield TextEdit(*piece, name[cut + 1 : following])


class _Flow:
    """Lines of the source, joined as they are read."""

    def __init__(self, source: str, lines: list[Span]) -> None:
        self._lines = lines
        self._starts = list(accumulate((end - start + 1 for start, end in lines), initial=0))
        self.text = "".join(source[start:end] + "\n" for start, end in lines)

    def offset(self, at: int) -> int:
        line = bisect_right(self._starts, at) - 1
        return self._lines[line][0] + at - self._starts[line]

    def pieces(self, start: int, end: int) -> list[Span]:
        lines = re.compile(r"\S(?:.*\S)?").finditer(self.text, start, end)
        return [(self.offset(line.start()), self.offset(line.end())) for line in lines]


@lru_cache(maxsize=1)  # an editor asks about each suggestion in turn
def _names(source: str) -> tuple[list[_Name], list[_Name]]:
    """A document's targets and its references."""
    found = document_blocks(source)
    targets = [_Name([title.text], "title", title=title) for title in found.titles]
    references: list[_Name] = []
    flows = [found.lines]
    for (start, end), lines in found.tables:
        if re.search("[_`]", source[start:end]):
            flows += cells(slots(source, lines))
    for flow in (_Flow(source, lines) for lines in flows):
        targets += _terms(flow)
        for match in _INLINE.finditer(flow.text):
            if match["word"] and not match["word_end"]:
                continue
            for is_target, name in _names_in(flow, match):
                if name.pieces:
                    (targets if is_target else references).append(name)
    return targets, references


def _names_in(flow: _Flow, match: re.Match[str]) -> Iterator[tuple[bool, _Name]]:
    def name(group: str, kind: str, cut: int = 0, address: str = "") -> _Name:
        pieces = flow.pieces(match.start(group), match.end(group) - cut) if match[group] else []
        return _Name(pieces, kind, flow.offset(match.end()), address)

    if match["label"] or match["target"]:
        yield True, name("label" if match["label"] else "target", "label")
    elif match["word_end"] == "_":
        yield False, name("word", "word")
    elif match["role"] in ("ref", "term"):
        yield False, name("address" if match["address"] else "text", match["role"])
    elif match["end"] and match["address"]:
        if match["address"].endswith("_"):
            yield False, name("address", "alias", cut=1)
        if match["end"] == "_":
            yield True, name("text", "link", address=" ".join(match["address"].split()))
    elif match["end"] == "_":
        yield False, name("text", "phrase")


def _terms(flow: _Flow) -> Iterator[_Name]:
    for glossary in _GLOSSARY.finditer(flow.text):
        entry = re.compile(r"^( ++)([^\s:].*?)(?: : .*)?$", re.MULTILINE)
        entries = list(entry.finditer(flow.text, *glossary.span(2)))
        indent = min((len(line[1]) for line in entries), default=0)
        yield from (_Name(flow.pieces(*e.span(2)), "term") for e in entries if len(e[1]) == indent)
