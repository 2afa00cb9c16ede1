"""Patterns in the syntax of .gitignore, with git's meaning."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Self

_TRAILING_SPACES = re.compile(r"(\\.)|(?<! ) ++$")
_SPECIAL = re.compile(r"\\(?P<escaped>.)|\[(?P<set>[!^]?+\]?+(?:\[:\w+:\]|\\.|[^]])*+)\]|[\\[]")
_IN_SET = re.compile(r"^\^|\[:\w+:\]|\\(.)")
_SET_PARTS = {
    "^": "!",
    "[:alnum:]": "0-9A-Za-z",
    "[:alpha:]": "A-Za-z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9A-Fa-f",
}
_WINDOWS_SEPARATOR = re.compile(r"\\(?![][#!? ])")


@dataclass(frozen=True, slots=True)
class _Pattern:
    segments: tuple[str, ...]  # each for fnmatch, or ** for any number of folders
    negated: bool
    folders_only: bool

    @classmethod
    def parse(cls, line: str) -> Self:
        line = _TRAILING_SPACES.sub(r"\1", line)
        body = line.removeprefix("!").removesuffix("/")
        if not body:
            raise ValueError("it names nothing")
        glob = _SPECIAL.sub(_for_fnmatch, body.removeprefix("/"))
        segments = glob.split("/") if "/" in body else ["**", glob]
        if segments[-1] == "**":  # what is inside, but not the folder itself
            segments.append("*")
        return cls(tuple(segments), line.startswith("!"), line.endswith("/"))

    def matches(self, names: Sequence[str], is_folder: bool) -> bool:
        if (self.folders_only and not is_folder) or not fnmatchcase(names[-1], self.segments[-1]):
            return False
        reached = [0]  # each number of names that the segments so far can take
        for segment in self.segments:
            if segment == "**":
                reached = list(range(reached[0], len(names) + 1))
            else:
                reached = [
                    n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], segment)
                ]
            if not reached:
                return False
        return reached[-1] == len(names)


def _for_fnmatch(special: re.Match[str]) -> str:
    if escaped := special["escaped"]:
        return f"[{escaped}]" if escaped in "*?[" else escaped
    if not special["set"]:
        raise ValueError(f"its {special[0]} is incomplete")
    members = _IN_SET.sub(lambda part: part[1] or _SET_PARTS.get(part[0], ""), special["set"])
    return f"[{members}]".replace("/", "\0")  # no name holds either


class Patterns:
    """Names are relative to the patterns' own folder, and have `/` between their parts."""

    def __init__(self, lines: Iterable[str], *, strict: bool = False) -> None:
        """A malformed line raises ValueError if `strict`; otherwise it is passed over."""
        self._patterns: list[_Pattern] = []
        for line in lines:
            if line.strip() and not line.startswith("#"):
                with suppress(*() if strict else (ValueError,)):
                    self._patterns.append(_Pattern.parse(line))

    def verdict(self, name: str, is_folder: bool) -> bool | None:
        """Whether the last pattern to match this very name takes it in; None if none matches."""
        names = name.split("/")
        matching = (p for p in reversed(self._patterns) if p.matches(names, is_folder))
        return next((not pattern.negated for pattern in matching), None)

    def covers(self, name: str, is_folder: bool) -> bool:
        """Whether the patterns take in this name, or a folder above it."""
        above = (name[: slash.start()] for slash in re.finditer("/", name))
        return name != "." and (
            any(self.verdict(folder, True) for folder in above)
            or bool(self.verdict(name, is_folder))
        )


@lru_cache(maxsize=16)
def setting_patterns(patterns: tuple[str, ...]) -> Patterns:
    """Patterns from the settings, where people also write `./docs` and `docs\\old`."""
    lines = (_WINDOWS_SEPARATOR.sub("/", pattern) for pattern in patterns)
    return Patterns((re.sub(r"^(!?)(?:\./)+", r"\1/", line) for line in lines), strict=True)
