"""The code actions of a finding: fix it, or say that it is right."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from lsprotocol import types as lsp

from csc_core.catalogue import N_, _
from csc_core.finding import Finding
from csc_core.fixing import edits_for
from csc_core.fixing.excerpt import Excerpt
from csc_core.project import settings_files
from csc_core.project.baseline import baseline_for
from csc_lsp.lsp.diagnostics import diagnostic_in
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.ignoring import ignoring
from csc_lsp.messages import printable

ADD_WORD = "csc.addWord"
DISMISS = "csc.dismiss"
DISABLE_RULE = "csc.disableRule"

TEXT_CHANGED = N_("The text has changed; ask for the quick fixes again")

_FIXES = 3  # for one finding
_FINDINGS = 10  # of one selection
_LARGE_EDIT = 20  # fixes; editors ask for the actions at every move of the cursor

_REPLACE = N_("Change “{text}” to “{fix}”")
_DELETE = N_("Delete “{text}”")
_EVERYWHERE = N_("{action} in all {count} places")
_WHOLE_RULE = N_("Fix all {count} in this file: {name}")
_ADD = {
    "project": N_("Add “{word}” to the project dictionary"),
    "user": N_("Add “{word}” to the user dictionary"),
}
_DISMISS = N_("Dismiss this finding")
_DISABLE = N_("Turn off the rule “{rule}” ({name}) in this project")


def findings_asked_about(document: Document, params: lsp.CodeActionParams) -> list[Finding]:
    """Those in the range, or else those whose squiggles the editor names."""
    if near := document.findings_at(*document.text.span(params.range)):
        return near[:_FINDINGS]
    named = {document.text.span(d.range) for d in params.context.diagnostics if d.source == "csc"}
    return [f for f in document.findings if (f.start, f.end) in named][:_FINDINGS]


@dataclass(frozen=True, slots=True)
class Deferred:
    """The `data` of an action whose edit is still to be built."""

    uri: str
    version: int | None
    start: int  # of the finding that it was offered for
    whole_rule: bool


@dataclass(frozen=True, slots=True)
class Actions:
    document: Document
    workspace: Path | None
    versioned: bool  # the editor can refuse an edit that was made for an older version
    lazy: bool  # it asks for an action's edit when the action is chosen

    def offer(self, findings: list[Finding]) -> list[lsp.CodeAction]:
        """The fixes of each finding, best first, then the other actions for the first finding."""
        first = findings[0]
        fixes = [action for finding in findings for action in self._fixes(finding)]
        actions = [*fixes, *self._fix_all(first), *self._dismissals(first)]
        return [action for action in actions if action.edit or action.command or action.data]

    def resolved(self, deferred: Deferred) -> lsp.WorkspaceEdit | None:
        """The edit that `offer` left out; None if the text or its findings have changed since."""
        finding = next((f for f in self.document.findings if f.start == deferred.start), None)
        if finding is None or deferred.version != self.document.version:
            return None
        group = self._group(finding, whole_rule=deferred.whole_rule)
        return self._fixing((f, f.suggestions[0]) for f in group) if group else None

    def _fixes(self, finding: Finding) -> Iterator[lsp.CodeAction]:
        for rank, fix in enumerate(finding.suggestions[:_FIXES]):
            edit = self._fixing([(finding, fix)])
            yield self._action(finding, self._fix_title(finding, fix), edit, preferred=rank == 0)

    def _fix_all(self, finding: Finding) -> Iterator[lsp.CodeAction]:
        alike = self._group(finding, whole_rule=False)
        if len(alike) > 1:
            one = self._fix_title(finding, finding.suggestions[0])
            title = _(_EVERYWHERE, action=one, count=len(alike))
            yield self._fix_group(finding, title, alike, whole_rule=False)
        of_rule = self._group(finding, whole_rule=True) if finding.rule.about.mechanical else []
        if len(of_rule) > 1 and of_rule != alike:
            title = _(_WHOLE_RULE, count=len(of_rule), name=_(finding.rule.about.name))
            yield self._fix_group(finding, title, of_rule, whole_rule=True)

    def _group(self, finding: Finding, *, whole_rule: bool) -> list[Finding]:
        """The findings of the same rule that have one right answer, or those with the same fix."""
        document = self.document
        if document.unshown is None:  # not all are known until the next check
            return []
        known = sorted((*document.findings, *document.unshown), key=lambda f: f.start)
        if whole_rule:
            return [f for f in known if f.rule == finding.rule and len(f.suggestions) == 1]
        text, best = document.flagged(finding), finding.suggestions[:1]
        return [
            f for f in known if best and (document.flagged(f), f.suggestions[:1]) == (text, best)
        ]

    def _fix_group(
        self, finding: Finding, title: str, group: list[Finding], *, whole_rule: bool
    ) -> lsp.CodeAction:
        document, action = self.document, self._action(finding, title, None)
        if not self.lazy or len(group) < _LARGE_EDIT:
            action.edit = self._fixing((f, f.suggestions[0]) for f in group)
        elif document.text.is_certain(group[-1].end):
            action.data = asdict(
                Deferred(document.uri, document.version, finding.start, whole_rule)
            )
        return action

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
        is_kept = document.language != "git-commit"  # its file holds the next message too
        if is_kept and document.path and baseline_for(document.path, self.workspace):
            flagged = document.flagged(finding)
            yield self._command(finding, _(_DISMISS), DISMISS, finding.start, flagged)
        if in_project:
            name = _(finding.rule.about.name)
            title = _(_DISABLE, rule=finding.rule, name=name)
            yield self._command(finding, title, DISABLE_RULE, finding.rule.value)

    def _fix_title(self, finding: Finding, fix: str) -> str:
        text = printable(self.document.flagged(finding))
        return _(_REPLACE if fix else _DELETE, text=text, fix=printable(fix))

    def _fixing(self, fixes: Iterable[tuple[Finding, str]]) -> lsp.WorkspaceEdit | None:
        source, language = self.document.text.string, self.document.language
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

    def _command(self, finding: Finding, title: str, name: str, *args: str | int) -> lsp.CodeAction:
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
            diagnostics=[diagnostic_in(self.document, finding)],
            is_preferred=preferred,
            edit=edit,
        )
