"""The code actions of a finding: fix it, or say that it is right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types as lsp

from csc_core.catalogue import N_, _
from csc_core.finding import Finding
from csc_core.fixing import edits_for
from csc_core.fixing.excerpt import Excerpt
from csc_core.project import settings_files
from csc_lsp.lsp.diagnostics import to_diagnostic
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.ignoring import ignoring
from csc_lsp.messages import printable

ADD_WORD = "csc.addWord"
DISABLE_RULE = "csc.disableRule"

_FIXES = 3  # for one finding
_FINDINGS = 10  # of one selection

_REPLACE = N_("Change “{text}” to “{fix}”")
_DELETE = N_("Delete “{text}”")
_EVERYWHERE = N_("{action} in all {count} places")
_ADD = {
    "project": N_("Add “{word}” to the project dictionary"),
    "user": N_("Add “{word}” to the user dictionary"),
}
_DISABLE = N_("Turn off the rule “{rule}” ({name}) in this project")


def findings_asked_about(document: Document, params: lsp.CodeActionParams) -> list[Finding]:
    """Those in the range, or else those whose squiggles the editor names."""
    if near := document.findings_at(*document.text.span(params.range)):
        return near[:_FINDINGS]
    named = {document.text.span(d.range) for d in params.context.diagnostics if d.source == "csc"}
    return [f for f in document.findings if (f.start, f.end) in named][:_FINDINGS]


@dataclass(frozen=True, slots=True)
class Actions:
    document: Document
    workspace: Path | None
    versioned: bool  # the editor can refuse an edit that was made for an older version

    def offer(self, findings: list[Finding]) -> list[lsp.CodeAction]:
        """The fixes of each finding, best first, then the other actions for the first finding."""
        first = findings[0]
        fixes = [action for finding in findings for action in self._fixes(finding)]
        actions = [*fixes, *self._fix_all(first), *self._dismissals(first)]
        return [action for action in actions if action.edit or action.command]

    def _fixes(self, finding: Finding) -> Iterator[lsp.CodeAction]:
        for rank, fix in enumerate(finding.suggestions[:_FIXES]):
            edit = self._fixing([finding], fix)
            yield self._action(finding, self._fix_title(finding, fix), edit, preferred=rank == 0)

    def _fix_all(self, finding: Finding) -> Iterator[lsp.CodeAction]:
        def kind(f: Finding) -> tuple[str, tuple[str, ...]]:
            return self.document.flagged(f), f.suggestions[:1]

        if self.document.unshown is None:  # not all are known until the next check
            return
        wanted = kind(finding)
        alike = [f for f in (*self.document.findings, *self.document.unshown) if kind(f) == wanted]
        alike.sort(key=lambda f: f.start)
        if finding.suggestions and len(alike) > 1:
            fix = finding.suggestions[0]
            one = self._fix_title(finding, fix)
            title = _(_EVERYWHERE, action=one, count=len(alike))
            yield self._action(finding, title, self._fixing(alike, fix))

    def _dismissals(self, finding: Finding) -> Iterator[lsp.CodeAction]:
        document = self.document
        excerpt = Excerpt.around(document.text.string, finding, document.language)
        in_project = settings_files.dictionary_for(document.path, self.workspace) is not None
        word = excerpt.whole_word()
        for scope, phrase in _ADD.items():
            if word and (in_project or scope == "user"):
                title = _(phrase, word=printable(word))
                yield self._command(finding, title, ADD_WORD, word, scope)
        if way := ignoring(excerpt):
            edit = self._edit((at, at, text) for at, text in way.insertions)
            yield self._action(finding, _(way.title), edit)
        if in_project:
            name = _(finding.rule.about.name)
            title = _(_DISABLE, rule=finding.rule, name=name)
            yield self._command(finding, title, DISABLE_RULE, finding.rule.value)

    def _fix_title(self, finding: Finding, fix: str) -> str:
        text = printable(self.document.flagged(finding))
        return _(_REPLACE if fix else _DELETE, text=text, fix=printable(fix))

    def _fixing(self, findings: list[Finding], fix: str) -> lsp.WorkspaceEdit | None:
        source, language = self.document.text.string, self.document.language
        fixes = ((finding, fix) for finding in findings)
        return self._edit(edits_for(source, language, fixes, self.document.name))

    def _edit(self, changes: Iterable[tuple[int, int, str]]) -> lsp.WorkspaceEdit | None:
        """None if the editor might put one of the changes in the wrong place."""
        document, edits = self.document, []
        for start, end, new in changes:
            if not document.text.is_certain(end):
                return None
            edits.append(lsp.TextEdit(document.text.range(start, end), new))
        if not self.versioned:
            return lsp.WorkspaceEdit(changes={document.uri: edits})
        target = lsp.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(target, edits)])

    def _command(self, finding: Finding, title: str, name: str, *args: str) -> lsp.CodeAction:
        action = self._action(finding, title, None)
        action.command = lsp.Command(title, name, arguments=[self.document.uri, *args])
        return action

    def _action(
        self,
        finding: Finding,
        title: str,
        edit: lsp.WorkspaceEdit | None,
        *,
        preferred: bool = False,
    ) -> lsp.CodeAction:
        return lsp.CodeAction(
            title=title,
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[to_diagnostic(self.document, finding)],
            is_preferred=preferred,
            edit=edit,
        )
