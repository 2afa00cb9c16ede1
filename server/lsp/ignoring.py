"""Write `csc:ignore` into a document without changing what the document says or does.

A way is offered only if the format's rules make it invisible, and it then silences the finding.
"""

import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from csc_core.catalogue import N_
from csc_core.fixing.excerpt import Excerpt
from csc_core.prose import Prose, comment_syntax, comments_in, extract
from csc_core.prose.directives import without_ignored
from csc_core.prose.languages import LANGUAGES
from csc_core.prose.passage import OBJECT
from csc_core.text.lines import LINE_END, Lines, line_end_of
from csc_lsp.lsp.document import moved
from csc_lsp.lsp.invisible import (
    fits_between_rst_blocks,
    git_strips_comments,
    in_front_matter,
    in_html_text,
    in_jsx_children,
    in_plain_latex,
    in_raw_html,
    same_page,
    same_python,
)

_LINE = N_("Ignore this line")
_BLOCK = N_("Ignore this paragraph")
_DOCSTRING = N_("Ignore this docstring")

_PROBE = "探针探针探针"
# What must stay last on its line: a hard break, a table's edge, a heading's hashes or its id.
_TRAILER = re.compile(r"(?:\s?\\|\s?\||\s#+|\s?\{[#.:][^{}]*\})?\s*\Z")
_TRAILER_REACH = 200
# Lines that site generators read by rules of their own: callouts' titles, shortcodes and the like.
_CALLOUT = re.compile(r"[\s>]*+(?:!!!|\?\?\?|===|:::|///|\[!|\{\{[<%]|\{%)")
_PUBLISHED = re.compile(r"///|//!|/\*[*!]|#[':]|---|-- ?[|^]|\{- ?\||<#|=begin")  # as documentation
_BLOCK_OPENERS = ("/*", "<!--", "--[", "{-", "#=")
_OTHER_TEMPLATE = re.compile(r"<template[^<>]*\slang=(?![\"']?html)")  # such as Pug
_UNINDENTED_BLOCK = re.compile(r"(?:\r\n?+|\n)[ \t]*(?:\r\n?+|\n)(?=\S)")


@dataclass(frozen=True, slots=True)
class Way:
    title: str
    insertions: tuple[tuple[int, str], ...]  # offsets, in order, and what goes there

    def apply(self, source: str) -> str:
        for at, text in reversed(self.insertions):
            source = source[:at] + text + source[at:]
        return source


def ignoring(excerpt: Excerpt) -> Way | None:
    """How to ignore a finding, in the document's offsets; None if there is no harmless way."""
    syntax = comment_syntax(excerpt.language)
    if syntax is None:
        return None
    for way in _Line(excerpt, *syntax).ways():
        if _silences(way, excerpt):
            placed = tuple((excerpt.start + at, text) for at, text in way.insertions)
            return replace(way, insertions=placed)
    return None


def _silences(way: Way, excerpt: Excerpt) -> bool:
    finding = excerpt.finding
    shift = sum(len(text) for at, text in way.insertions if at <= finding.start)
    return not without_ignored(way.apply(excerpt.source), excerpt.language, [moved(finding, shift)])


def _wording(passages: list[Prose]) -> str:
    return "".join("".join(passage.text for passage in passages).replace(OBJECT, "").split())


class _Line:
    """The line of a finding."""

    def __init__(self, excerpt: Excerpt, opener: str, closer: str) -> None:
        self._excerpt, self._opener, self._closer = excerpt, opener, closer
        self._source, self._newline = excerpt.source, line_end_of(excerpt.source)
        self._lines = Lines(self._source)
        self._start, self._end = self._bounds(excerpt.finding.start)
        self._text = self._source[self._start : self._end]

    def ways(self) -> Iterator[Way]:
        language = self._excerpt.language
        if language == "json":  # few of its readers take comments
            return iter(())
        if language == "python":
            return (w for w in self._in_code() if same_python(self._source, w.apply(self._source)))
        ways = {
            "markdown": self._in_markdown,
            "mdx": self._in_markdown,
            **dict.fromkeys(("html", "vue", "svelte", "astro", "wxml"), self._in_html),
            **dict.fromkeys(("vue", "svelte", "astro", "wxml"), self._in_component),
            "restructuredtext": self._around_block,  # its comments are blocks
            **dict.fromkeys(("latex", "typst", "git-commit"), self._on_its_own_line),
        }.get(language)
        if ways is None and LANGUAGES[language].lexer:
            return self._in_code()
        return filter(self._reads_the_same, ways() if ways else ())

    def _on_its_own_line(self) -> Iterator[Way]:
        """A comment at the line's end would add a space, or take one away."""
        language = self._excerpt.language
        if language == "git-commit" and not git_strips_comments(self._source):
            return
        if language == "latex" and not in_plain_latex(self._source, self._start):
            return
        if self._is_prose(self._start):
            yield self._above()

    def _in_markdown(self) -> Iterator[Way]:
        if _CALLOUT.match(self._text) or in_front_matter(self._source, self._start):
            return
        ways = list(self._within_text())
        if re.match("#{2,6} ", self._text):  # a page's title must stay its first element
            ways.append(self._above())
        for way in ways:
            if same_page(self._source, *way.insertions[0]):
                yield way

    def _in_html(self) -> Iterator[Way]:
        return (w for w in self._within_text() if in_html_text(self._source, w.insertions[0][0]))

    def _in_component(self) -> Iterator[Way]:
        """Only next to the finding: compilers drop the space beside a comment, and count roots."""
        at = self._excerpt.finding.end
        if self._source[at : at + 1].strip() and not _OTHER_TEMPLATE.search(self._source):
            yield from (way for way in self._in_html() if way.insertions[0][0] == at)

    def _within_text(self) -> Iterator[Way]:
        comment = self._comment("csc:ignore")  # no space before it, which would show in Chinese
        earliest = max(self._end - _TRAILER_REACH, self._excerpt.finding.end)
        trailer = _TRAILER.search(self._source, earliest, self._end)
        last = trailer.start() if trailer else self._end
        for at in dict.fromkeys((last, self._prose_end(), self._excerpt.finding.end)):
            if not in_raw_html(self._source, at) and self._is_prose(at):
                yield Way(_LINE, ((at, comment),))

    def _in_code(self) -> Iterator[Way]:
        """Write inside the comment if nobody publishes it: what surrounds it may be anything."""
        source, language = self._source, self._excerpt.language
        at = self._excerpt.finding.start
        comments = comments_in(source, language)
        start, end = next(((a, b) for a, b in comments if a <= at < b), (at, at))
        comment, alone = source[start:end], not source[self._start : start].strip()
        if language == "python":
            with suppress(tokenize.TokenError, SyntaxError):
                yield from self._in_python()
        elif not comment or self._may_be_data(start, comment, alone):  # a string is data
            return
        elif language == "go" and alone:  # any may be documentation, which omits lines like this
            if start >= self._start:
                yield self._above("//csc:ignore-next-line")
        elif _PUBLISHED.match(comment) and not comment.startswith("--["):
            previous = self._previous_line().strip()
            splits = language != "rust" and previous.startswith(comment[:2])
            if start >= self._start and alone and not splits and not previous.endswith("\\"):
                yield self._above()
        elif comment.startswith(_BLOCK_OPENERS):
            yield Way(_LINE, ((self._prose_end(end), " csc:ignore"),))
        elif comment.startswith(self._opener[0]) and not self._text.rstrip().endswith("\\"):
            yield self._at_end()

    def _may_be_data(self, start: int, comment: str, alone: bool) -> bool:
        """Whether the lexer may have taken for a comment what a program shows or reads."""
        match self._excerpt.language:
            case "javascript" | "typescript":
                return in_jsx_children(self._source, start)
            case "php":
                return "?>" in self._text
            case "makefile":  # make echoes recipes, and `make help` prints what follows ##
                return self._text.startswith("\t") or comment.startswith("##")
            case "dockerfile":
                return not alone or "<<" in self._source[:start]
            case "ini":
                return not alone
        return False

    def _in_python(self) -> Iterator[Way]:
        """A docstring is a value that programs print, so the directives go around it."""
        lines = (f"{line}\n" for line in LINE_END.split(self._source))
        row = self._lines.line_at(self._start) + 1
        for token in tokenize.generate_tokens(lines.__next__):
            if token.type == tokenize.COMMENT and token.start[0] == row:
                yield self._above() if token.string.startswith("#:") else self._at_end()
            is_last = token.type in (tokenize.NEWLINE, tokenize.NL) and token.start[0] == row
            if is_last and not self._text.lstrip().startswith("#"):
                yield self._at_end()
            if token.type == tokenize.STRING and token.start[0] <= row < token.end[0]:
                start, _ = self._bounds(self._lines.start(token.start[0] - 1))
                _, end = self._bounds(self._lines.start(token.end[0] - 1))
                indent = self._source[start : start + token.start[1]]
                if not indent.strip() and self._is_prose(end, self._comment(_PROBE)):
                    off = f"{indent}# csc:off{self._newline}"
                    yield Way(_DOCSTRING, ((start, off), (end, "  # csc:on")))
            if token.end[0] > row:
                return

    def _around_block(self) -> Iterator[Way]:
        """Put a comment before and after the unindented block, where it can swallow nothing."""
        gap = self._newline * 2
        starts = [match.end() for match in _UNINDENTED_BLOCK.finditer(self._source)]
        start = max((at for at in starts if at <= self._start), default=self._bounds(0)[0])
        following = min((at for at in starts if at > self._start), default=None)
        on = (following, f".. csc:on{gap}") if following else None
        last = len(self._source.rstrip()), f"{gap}.. csc:on"
        edges = (start, following or len(self._source))
        if all(fits_between_rst_blocks(self._source, at) for at in edges):
            yield Way(_BLOCK, ((start, f".. csc:off{gap}"), on or last))

    def _at_end(self) -> Way:
        return Way(_LINE, ((self._end, f"  {self._comment('csc:ignore')}"),))

    def _above(self, comment: str = "") -> Way:
        is_commit = self._excerpt.language == "git-commit"  # git strips only unindented comments
        indent = "" if is_commit else self._text[: len(self._text) - len(self._text.lstrip(" \t"))]
        line = indent + (comment or self._comment("csc:ignore-next-line")) + self._newline
        return Way(_LINE, ((self._start, line),))

    def _comment(self, text: str) -> str:
        return f"{self._opener} {text} {self._closer}".rstrip()

    def _bounds(self, offset: int) -> tuple[int, int]:
        """The start and end of the line at `offset`, without a BOM or a line end."""
        start = self._lines.start(self._lines.line_at(offset))
        line_end = LINE_END.search(self._source, offset)
        end = line_end.start() if line_end else len(self._source)
        return start + self._source.startswith("\ufeff", start), end

    def _previous_line(self) -> str:
        return self._source[
            self._lines.start(max(self._lines.line_at(self._start) - 1, 0)) : self._start
        ]

    def _prose_end(self, limit: int | None = None) -> int:
        end = min(self._end, limit or self._end)
        offsets = (offset for passage in self._excerpt.passages for offset in passage.offsets)
        inside = (offset + 1 for offset in offsets if self._start <= offset < end)
        return max(inside, default=self._excerpt.finding.end)

    def _is_prose(self, at: int, probe: str = _PROBE) -> bool:
        """Whether words put at `at` would be read as prose, rather than as code or markup."""
        probed = f"{self._source[:at]} {probe} {self._source[at:]}"
        return _PROBE in _wording(extract(probed, self._excerpt.language))

    def _reads_the_same(self, way: Way) -> bool:
        language = self._excerpt.language
        before = _wording(self._excerpt.passages)
        after = _wording(extract(way.apply(self._source), language))
        for _, text in way.insertions:  # where comments are checked too, ours is prose
            comment = _wording(extract(text.strip(), language))
            before, after = before.replace(comment, ""), after.replace(comment, "")
        return before == after
