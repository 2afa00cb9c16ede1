"""Findings that a project has set aside. `text` is always the one that findings count in."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from zlib import crc32

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.finding import Finding
from csc_core.fixing import TextEdit, apply_edits
from csc_core.project.places import Place, find_again, places_of
from csc_core.project.settings_files import BASELINE_FILE, absolute, project_file_for
from csc_core.text.lines import line_end_of
from csc_core.text_file import read_text, update_text

FORMAT = 1
# Git cannot merge two insertions between the same two lines. So numbered lines that never change
# keep entries apart, and each file's entries spread over a few of the gaps.
_GAPS, _GAPS_OF_A_FILE = 256, 16
_NOTE = "Findings that csc-lsp hides. The numbered lines keep them apart, so that git can merge."
_CONFLICT = re.compile(
    r"(?ms)^<{7}[^\n]*+(?P<ours>.*?)(?:^\|{7}.*?)?^={7}(?P<theirs>.*?)^>{7}[^\n]*+"
)


class Entry(NamedTuple):
    file: str  # from the baseline's folder, with /
    text: str
    place: Place


def baseline_for(path: Path, workspace: Path | None = None) -> Path | None:
    """The baseline that takes this file's findings. It may be new; None without a project."""
    return project_file_for(BASELINE_FILE, path, workspace)


def baselines_above(path: Path) -> list[Path]:
    """Those that count for a file, nearest first."""
    files = (folder / BASELINE_FILE for folder in absolute(path).parents)
    return list(filter(os.path.isfile, files))


def without_dismissed(path: Path, text: str, findings: Sequence[Finding]) -> list[Finding]:
    """Leave out what is set aside; raise CscError if a baseline cannot be read."""
    if not findings:
        return []
    hidden: set[int] = set()
    for baseline in baselines_above(path):
        for entry, start in located(entries_of(baseline, path), text).items():
            hidden.update(range(start, start + len(entry.text)))
    # Another model may flag a longer or shorter word for the same reason.
    return [f for f in findings if hidden.isdisjoint(range(f.start, f.end))]


def dismiss(
    path: Path, text: str, findings: Sequence[Finding], workspace: Path | None = None
) -> Path:
    """Set findings aside, and return the baseline that holds them; raise CscError if none can."""
    baseline = require_baseline_for(path, workspace)
    update(baseline, add=new_entries(baseline, path, text, findings))
    return baseline


def require_baseline_for(path: Path, workspace: Path | None) -> Path:
    if baseline := baseline_for(path, workspace):
        return baseline
    raise CscError(
        _("{file}: is in no project that can hold a {baseline}", file=path, baseline=BASELINE_FILE)
    )


def new_entries(baseline: Path, path: Path, text: str, findings: Sequence[Finding]) -> list[Entry]:
    """An entry for each finding that is not set aside yet."""
    starts = defaultdict(list)
    for finding in without_dismissed(path, text, findings):
        starts[text[finding.start : finding.end]].append(finding.start)
    name, entries = _name(baseline, path), []
    for words, offsets in starts.items():
        places = places_of(words, text)
        entries += [Entry(name, words, places[offset]) for offset in offsets]
    return entries


def follow_edits(path: Path, text: str, edits: Sequence[TextEdit]) -> None:
    """Keep a file's entries alive, although `edits`, which are sorted, changed their sentences."""
    edited = apply_edits(text, edits)
    for baseline in baselines_above(path):
        entries = entries_of(baseline, path)
        still = located(entries, edited)
        lost = {e: start for e, start in located(entries, text).items() if e not in still}
        moved = []
        for entry, start in lost.items():
            shift = sum(len(e.text) - (e.end - e.start) for e in edits if e.end <= start)
            if place := places_of(entry.text, edited).get(start + shift):
                moved.append(entry._replace(place=place))
        if lost:
            update(baseline, add=moved, remove=lost)


def located(entries: Iterable[Entry], text: str) -> dict[Entry, int]:
    """Where each of a file's entries starts now. One whose sentence is gone is left out."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.file, entry.text].append(entry.place)
    return {
        Entry(name, words, place): start
        for (name, words), places in groups.items()
        for place, start in find_again(places, places_of(words, text)).items()
    }


def entries_of(baseline: Path, path: Path) -> Collection[Entry]:
    return entries_by_file(baseline).get(_name(baseline, path), ())


def entries_by_file(baseline: Path) -> Mapping[str, Collection[Entry]]:
    try:
        status = baseline.stat()
    except OSError:
        return {}
    return _read(baseline, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def update(baseline: Path, *, add: Iterable[Entry] = (), remove: Iterable[Entry] = ()) -> None:
    """Change only these entries, so that what others wrote meanwhile stays."""
    if not baseline.resolve().is_relative_to(baseline.parent.resolve()):
        raise CscError(
            _("{file}: is a link out of its folder, so it was not written", file=baseline)
        )

    def changed(text: str) -> str:
        entries = _parse(baseline, text).difference(remove).union(add)
        return _written(entries).replace("\n", line_end_of(text))

    update_text(baseline, changed, "utf-8")


def _name(baseline: Path, path: Path) -> str:
    return normalize("NFC", absolute(path).relative_to(baseline.parent).as_posix())


@lru_cache(maxsize=8)
def _read(baseline: Path, _version: object) -> Mapping[str, Collection[Entry]]:
    by_file = defaultdict(list)
    for entry in _parse(baseline, read_text(baseline).text):
        by_file[entry.file].append(entry)
    return dict(by_file)


def _parse(baseline: Path, text: str) -> set[Entry]:
    """Both sides of a merge conflict count, so writing the file again settles it."""
    sides = {_CONFLICT.sub(rf"\g<{side}>", text) for side in ("ours", "theirs")}
    return {entry for side in sides for entry in _entries_in(baseline, side)}


def _entries_in(baseline: Path, text: str) -> set[Entry]:
    if not text.strip():
        return set()
    try:
        document = json.loads(text)
        if document["version"] > FORMAT:
            raise CscError(
                _(
                    "{file}: has format {found}, which needs a newer csc-lsp",
                    file=baseline,
                    found=document["version"],
                )
            )
        return {_entry(**row) for row in document["entries"] if not isinstance(row, int)}
    except json.JSONDecodeError as error:
        cause = _("line {line} is not valid JSON", line=error.lineno)
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        cause = _("it is not laid out as a baseline")
    raise CscError(
        _(
            "{file}: cannot be read: {cause}; restore it, or delete it and run `csc-lsp baseline`",
            file=baseline,
            cause=cause,
        )
    )


def _entry(file: str, text: str, place: str) -> Entry:
    if not (isinstance(file, str) and isinstance(text, str) and text):
        raise ValueError
    return Entry(file, text, Place(*place.split("-")))


def _written(entries: Iterable[Entry]) -> str:
    """Every line between the brackets but the last ends in a comma, so any mixture is valid."""
    gaps = [[f"{number},"] for number in range(_GAPS)]
    for file, text, place in sorted(entries):
        first = crc32(file.encode(errors="backslashreplace"))
        gap = (first + crc32(place.sentence.encode()) % _GAPS_OF_A_FILE) % _GAPS
        row = json.dumps({"file": file, "text": text, "place": "-".join(place)}, ensure_ascii=False)
        gaps[gap].append(row.encode(errors="backslashreplace").decode() + ",")
    rows = "".join(f"    {row}\n" for gap in gaps for row in gap)
    head = f'{{\n  "version": {FORMAT},\n  "note": "{_NOTE}",\n  "entries": [\n'
    return f"{head}{rows}    {_GAPS}\n  ]\n}}\n"
