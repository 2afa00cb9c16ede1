"""Deriving the table of English homophones from the CMU Pronouncing Dictionary."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from csc_core.catalogue import _
from csc_core.confusables.proposals import HOMOPHONES

_ENTRY = re.compile(r"([a-z][a-z']*[a-z])(?:\(\d\))? ([^#]+)")
_WEAK_VOWEL = re.compile(r"\b(?:AE|AH|EH|IH)0")  # all alike in speech: accept, except


def homophones(entries: Iterable[str]) -> list[str]:
    """A line for each pronunciation that several words share."""
    words = defaultdict[str, set[str]](set)
    for entry in filter(None, map(_ENTRY.match, entries)):
        words[re.sub(r"\d", "", _WEAK_VOWEL.sub("AH", entry[2])).strip()].add(entry[1])
    return sorted({" ".join(sorted(group)) for group in words.values() if len(group) > 1})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionary", type=Path, help=_("cmudict.dict, with its LICENSE beside it"))
    path = parser.parse_args().dictionary
    notice = [
        "Derived from the CMU Pronouncing Dictionary by",
        "python -m csc_core.training.confusables.homophones cmudict.dict",
        "",
        *path.with_name("LICENSE").read_text("utf-8").splitlines(),
    ]
    lines = [f"# {line}".rstrip() for line in notice]
    lines += homophones(path.read_text("utf-8").splitlines())
    HOMOPHONES.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
