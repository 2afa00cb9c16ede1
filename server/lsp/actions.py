"""The code actions of a finding: fix it, or say that it is right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types as lsp

from csc_core.finding import Finding
from csc_core.fixing import edits_for
from csc_core.project import settings_files
from csc_lsp.lsp.diagnostics import to_diagnostic
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.excerpt import Excerpt
from csc_lsp.lsp.ignoring import ignoring
from csc_lsp.messages import RULE_NAMES, Phrase, printable

ADD_WORD = "csc.addWord"
DISABLE_RULE = "csc.disableRule"

_FIXES = 3  # for one finding
_FINDINGS = 10  # of one selection

_REPLACE = Phrase("Change “{text}” to “{fix}”", "将“{text}”改为“{fix}”")
_DELETE = Phrase("Delete “{text}”", "删除“{text}”")
_EVERYWHERE = Phrase("{action} in all {count} places", "{action}（全部 {count} 处）")
_ADD = {
    "project": Phrase("Add “{word}” to the project dictionary", "将“{word}”加入项目词典"),
    "user": Phrase("Add “{word}” to the user dictionary", "将“{word}”加入用户词典"),
}
_DISABLE = Phrase(
    "Turn off the rule “{rule}” ({name}) in this project", "在本项目中关闭规则“{rule}”（{name}）"
)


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
    locale: str | None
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

        alike = [f for f in self.document.findings if kind(f) == kind(finding)]
        if finding.suggestions and len(alike) > 1:
            fix = finding.suggestions[0]
            one = self._fix_title(finding, fix)
            title = _EVERYWHERE.say(self.locale, action=one, count=len(alike))
            yield self._action(finding, title, self._fixing(alike, fix))

    def _dismissals(self, finding: Finding) -> Iterator[lsp.CodeAction]:
        document = self.document
        excerpt = Excerpt.around(document.text.string, finding, document.language)
        in_project = settings_files.dictionary_for(document.path, self.workspace) is not None
        word = excerpt.whole_word()
        for scope, phrase in _ADD.items():
            if word and (in_project or scope == "user"):
                title = phrase.say(self.locale, word=printable(word))
                yield self._command(finding, title, ADD_WORD, word, scope)
        if way := ignoring(excerpt):
            edit = self._edit((at, at, text) for at, text in way.insertions)
            yield self._action(finding, way.title.say(self.locale), edit)
        if in_project:
            name = RULE_NAMES[finding.rule].say(self.locale)
            title = _DISABLE.say(self.locale, rule=finding.rule, name=name)
            yield self._command(finding, title, DISABLE_RULE, finding.rule.value)

    def _fix_title(self, finding: Finding, fix: str) -> str:
        text = printable(self.document.flagged(finding))
        return (_REPLACE if fix else _DELETE).say(self.locale, text=text, fix=printable(fix))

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
            diagnostics=[to_diagnostic(self.document, finding, self.locale)],
            is_preferred=preferred,
            edit=edit,
        )
