"""The questions that `fix` asks, and what each answer does."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from csc_core.catalogue import _
from csc_core.containers.container import Fix
from csc_core.errors import CscError
from csc_core.finding import shared_ends
from csc_core.project.baseline import baseline_for, dismiss
from csc_core.project.dictionary import add_word
from csc_core.project.settings_files import absolute, dictionary_for, user_dictionary
from csc_lsp.cli.formats.text import describe
from csc_lsp.cli.report import Report
from csc_lsp.cli.terminal import notify, printable
from csc_lsp.messages import suggestion

if TYPE_CHECKING:
    from csc_core.fixing.excerpt import Excerpt

_SYNONYMS = {"1": "y", "yes": "y", "no": "n", "": "n", "all": "a", "quit": "q"}


class Dialogue:
    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self.ended = False
        self.allowed = 0  # failing findings that were dismissed, or are the user's new words
        self._words: set[str] = set()
        self._always: set[object] = set()  # the kinds of fix that need no more asking

    def accepted(self, reports: Iterable[Report]) -> Iterator[Fix]:
        for report in reports:
            if self._words and _whole_word(report) in self._words:
                self.allowed += report.found.severity.fails
                continue
            print(describe(report))
            if _kind(report) in self._always:
                yield report.found, report.found.suggestions[0]
            elif (answer := self._ask(report)) is not None:
                yield report.found, answer
            if self.ended:
                return

    def _ask(self, report: Report) -> str | None:
        """Return what the user puts in the finding's place, if anything."""
        offers = {str(n) if n > 1 else "y": s for n, s in enumerate(report.found.suggestions, 1)}
        choices = [f"[{key}] {suggestion(fix)}" for key, fix in offers.items()]
        choices += [_("[a] all like this")] * (_kind(report) is not None)
        choices += [_("[e] edit  [n] skip  [d] dismiss  [w] add to dictionary  [q] quit: ")]
        settlers = {"w": self._add_word, "d": _dismiss}
        while True:
            line = _read_line("  ".join(choices))
            # An input method that is still in Chinese mode types full-width letters.
            answer = "q" if line is None else normalize("NFKC", line).strip().lower()
            answer = _SYNONYMS.get(answer, answer)
            if answer in offers:
                return offers[answer]
            if answer == "a" and (kind := _kind(report)):
                self._always.add(kind)
                return offers["y"]
            if answer in ("n", "q"):
                self.ended = answer == "q"
                return None
            try:
                if answer == "e" and (typed := _typed(report)):
                    return typed
                if answer in settlers:
                    settlers[answer](report)
                    self.allowed += report.found.severity.fails
                    return None
            except CscError as error:
                notify(str(error))

    def _add_word(self, report: Report) -> None:
        word = _whole_word(report)
        if word is None:
            raise CscError(_("a lone character in the dictionary would hide typos everywhere"))
        dictionary = dictionary_for(report.document.path, None) or user_dictionary()
        add_word(dictionary, word, self._encoding)
        notify(_("added {word} to {file}", word=word, file=dictionary))
        self._words.add(word)


def _read_line(prompt: str) -> str | None:
    """None at the end of input."""
    print(prompt, end="", flush=True)
    data = sys.stdin.buffer.readline()
    try:  # Windows takes a pipe for its ANSI code page, but most shells there send UTF-8
        line = data.decode(sys.stdin.encoding if sys.stdin.isatty() else "utf-8-sig")
    except UnicodeDecodeError:
        line = data.decode(sys.stdin.encoding, "replace")
    if not (line and sys.stdin.isatty()):
        print()
    return line.rstrip("\r\n") if line else None


def _typed(report: Report) -> str | None:
    typed = _read_line(_("Replace “{text}” with (Enter goes back): ", text=printable(report.typo)))
    if not typed or typed.isspace() or typed == report.typo:
        return None
    if "\ufffd" in printable(typed):
        raise CscError(_("that holds a control character, or is not in the terminal's encoding"))
    spelled = _excerpt(report).spelled(typed)
    if spelled is None:
        raise CscError(_("that holds a character which could end or change this string"))
    if cause := report.document.file.lacks(spelled):
        raise CscError(f"{report.document.name}: {cause}")
    return spelled


def _dismiss(report: Report) -> None:
    path, workspace = absolute(report.document.path), None
    if not baseline_for(path):
        workspace = Path.cwd() if path.is_relative_to(Path.cwd()) else path.parent
    file = dismiss(path, report.document.file.text, [report.found], workspace)
    notify(_("set aside in {file}", file=file))


def _kind(report: Report) -> object | None:
    """What "all like this" have in common: the word and its fix, or a mechanical rule's change."""
    rule, fixes = report.found.rule, report.found.suggestions
    if not fixes:
        return None
    old, new = report.typo, fixes[0]
    head, tail = shared_ends([old, new]) if rule.about.mechanical and len(fixes) == 1 else (0, 0)
    return rule, old[head : len(old) - tail], new[head : len(new) - tail]


def _whole_word(report: Report) -> str | None:
    return _excerpt(report).whole_word()


def _excerpt(report: Report) -> "Excerpt":
    from csc_core.fixing.excerpt import Excerpt

    file, found = report.document.file, report.found
    start, end, language = next(section for section in file.sections if found.start < section.end)
    moved = replace(found, start=found.start - start, end=found.end - start)
    return Excerpt.around(file.text[start:end], moved, language)
