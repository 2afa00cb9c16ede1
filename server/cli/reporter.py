"""Checking documents: in batches, with the cache, and less what is old or set aside."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from csc_core import CheckError, CscError, Engine, Finding, ModelError
from csc_core.catalogue import _
from csc_core.finding import Source
from csc_core.project.baseline import without_dismissed
from csc_core.project.cache import shared_cache
from csc_core.settings import Settings
from csc_lsp.cli.changes import Changes
from csc_lsp.cli.inputs import Document, Inputs
from csc_lsp.cli.progress import Bar, DownloadBar
from csc_lsp.cli.report import Report

# In characters. Batches double from the first size, so that output begins soon.
_FIRST_BATCH, _LARGEST_BATCH = 8_000, 128_000
_LEAST_SHARE = 100  # of a file, however short it is

_Wanted = tuple[Document, set[int] | None]  # and the lines to report, unless all are


class Reporter:
    """Tells `inputs` of each document that could not be checked in full."""

    def __init__(self, inputs: Inputs, args: Namespace) -> None:
        self.files = 0  # that were read
        self._inputs, self._fail = inputs, inputs.fail
        self._changes = Changes.asked_for(args)
        self._cache = None if args.no_cache else shared_cache()
        self._uses_baseline = not getattr(args, "no_baseline", False)
        self._bar, self._download = Bar(_("checking"), reads_ahead=True), DownloadBar()
        self._engine: Engine | None = None
        self._broken_models: set[tuple[str, str]] = set()  # trying again could cost seconds a file

    def checked(self, *, read_ahead: bool = True) -> Iterator[tuple[Document, list[Report]]]:
        """Each document, in order. Without `read_ahead` none is read before its turn."""
        wanted = self._wanted()
        try:
            for batch in _batches(wanted) if read_ahead else ([each] for each in wanted):
                results = self._check([document for document, _lines in batch])
                self._bar.catch_up()
                for (document, lines), findings in zip(batch, results, strict=True):
                    reports = (Report(document, f) for f in self._undismissed(document, findings))
                    yield document, [r for r in reports if lines is None or r.line in lines]
        finally:
            self._bar.close()

    def _wanted(self) -> Iterator[_Wanted]:
        for document in self._inputs.documents(self._bar):
            try:
                lines = self._changes.changed_lines(document) if self._changes else None
            except CscError as error:
                self._fail(str(error))
                continue
            self.files += 1
            if lines is None or lines:
                yield document, lines

    def _check(self, documents: list[Document]) -> Iterable[list[Finding]]:
        settings = documents[0].settings
        if (settings.model, settings.device) in self._broken_models:
            for document in documents:
                self._fail(
                    _("{file}: not checked, since its model failed to load", file=document.name)
                )
            return [[] for _document in documents]
        sources = [Source(d.file.text, d.file.sections, d.on_disk) for d in documents]
        results = self._engine_for(settings).check_many(sources, self._bar)
        return map(self._findings, documents, results)

    def _findings(self, document: Document, result: list[Finding] | CscError) -> list[Finding]:
        if not isinstance(result, CscError):
            return result
        model, message = (document.settings.model, document.settings.device), str(result)
        causes = result.causes if isinstance(result, CheckError) else ()
        if any(isinstance(cause, ModelError) for cause in causes):
            if model in self._broken_models:
                message = _("not checked in full, since its model failed to load")
            self._broken_models.add(model)
        self._fail(f"{document.name}: {message}")
        return result.findings if isinstance(result, CheckError) else []

    def _undismissed(self, document: Document, findings: list[Finding]) -> list[Finding]:
        try:
            if self._uses_baseline:
                return without_dismissed(document.path, document.file.text, findings)
        except CscError as error:
            self._fail(str(error))
        return findings

    def _engine_for(self, settings: Settings) -> Engine:
        if self._engine is None or self._engine.settings != settings:
            self._engine = Engine(settings, download_progress=self._download, cache=self._cache)
        return self._engine


def _batches(wanted: Iterable[_Wanted]) -> Iterator[list[_Wanted]]:
    """Runs of documents that have the same settings."""
    batch: list[_Wanted] = []
    size, most = 0, _FIRST_BATCH
    for document, lines in wanted:
        if batch and batch[-1][0].settings != document.settings:
            yield batch
            batch, size = [], 0
        batch.append((document, lines))
        size += max(len(document.file.text), len(document.file.data) // 20, _LEAST_SHARE)
        if size >= most:
            yield batch
            batch, size, most = [], 0, min(2 * most, _LARGEST_BATCH)
    if batch:
        yield batch
