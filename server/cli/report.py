"""Checking documents, and their findings as the output formats need them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from csc_core import CheckError, CscError, Engine, Finding, ModelError
from csc_core.finding import Progress
from csc_core.settings import Settings
from csc_lsp.cli.inputs import Document
from csc_lsp.cli.progress import DownloadBar
from csc_lsp.messages import message


@dataclass(frozen=True)
class Report:
    """A finding in its document. Lines and columns count from 1, and no finding spans lines."""

    document: Document
    found: Finding  # in the file's `text`, as a person reads it

    @cached_property
    def finding(self) -> Finding:
        """In the file's `source`, where a notebook may spell it with escapes."""
        return self.document.file.to_source(self.found)

    @property
    def text(self) -> str:
        return self.document.file.source[self.finding.start : self.finding.end]

    @property
    def typo(self) -> str:
        return self.document.file.text[self.found.start : self.found.end]

    @property
    def line(self) -> int:
        return self.document.lines.line_at(self.finding.start) + 1

    @property
    def column(self) -> int:
        return self.finding.start - self.document.lines.start(self.line - 1) + 1

    @property
    def message(self) -> str:
        return message(self.found, self.typo)


class Reporter:
    """Checks documents, telling `fail` of each that could not be checked in full."""

    def __init__(self, fail: Callable[[str], None], progress: Progress) -> None:
        self._fail, self._progress = fail, progress
        self._download = DownloadBar()
        self._engine: Engine | None = None
        self._broken_models: set[tuple[str, str]] = set()  # trying again could cost seconds a file

    def check(self, document: Document) -> list[Report]:
        settings = document.settings
        model = settings.model, settings.device
        if model in self._broken_models:
            self._fail(f"{document.name}: not checked, since its model failed to load")
            return []
        engine = self._engine_for(settings)
        try:
            findings = engine.check_sections(
                document.file.text, document.file.sections, self._progress
            )
        except CscError as error:
            self._fail(f"{document.name}: {error}")
            if not isinstance(error, CheckError):
                return []
            findings = error.findings
            if any(isinstance(cause, ModelError) for cause in error.causes):
                self._broken_models.add(model)
        return [Report(document, finding) for finding in findings]

    def _engine_for(self, settings: Settings) -> Engine:
        if self._engine is None or self._engine.settings != settings:
            self._engine = Engine(settings, download_progress=self._download)
        return self._engine
