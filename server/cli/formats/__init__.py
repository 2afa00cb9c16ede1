"""The output formats of `check`."""

from collections.abc import Callable, Collection, Iterable, Iterator

from csc_lsp.cli.formats import github, json_lines, sarif, text
from csc_lsp.cli.report import Report

Format = Callable[[Iterable[Report], Collection[str]], Iterator[str]]
"""Turns reports into pieces of output. The run's errors are complete once the reports end."""

FORMATS: dict[str, Format] = {
    "text": text.render,
    "json": json_lines.render,
    "sarif": sarif.render,
    "github": github.render,
}
