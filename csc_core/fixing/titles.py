"""Keeps the links of AsciiDoc and Org that name a section by its title."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

from csc_core.fixing.edits import Draft, TextEdit
from csc_core.fixing.emphasis import empty_emphasis
from csc_core.prose.org import HEADLINE

_ORG_LINK = re.compile(r"\[\[(?:file:(?P<file>[^][:\n]++)::)?\*?(?P<name>[^][\n]++)\]")
_ORG_TARGET = re.compile(r"<<([^<>\n]++)>>|^[ \t]*+#\+(?i:name): *+(.*\S)", re.MULTILINE)
_ASCIIDOC_TITLE = re.compile(r"^(?:[=#]{1,6}[ \t]++|\.(?=[^\s.]))(?P<title>.*\S)", re.MULTILINE)
_ASCIIDOC_LINK = re.compile(
    r"(?:<<|xref:|link:(?=#))(?:(?P<file>[^][<>#,\s]{0,200}+)#)?(?P<name>[^][<>,\n]{1,500}+)"
)
_ASCIIDOC_TARGET = re.compile(r"\[\[([^][,\n]++)|\[#([^][,.%\n]++)")


def mend_org(draft: Draft, file_name: str) -> Draft:
    moved = _moved(draft, HEADLINE, _ORG_TARGET, [_without_cookie])
    return draft.plus([*empty_emphasis(draft), *_follow(draft, _ORG_LINK, moved, file_name)])


def mend_asciidoc(draft: Draft, file_name: str) -> Draft:
    forms: list[Callable[[str], str]] = [
        str,
        lambda title: f"_{_id(title, '_')}",
        lambda title: _id(title, "-"),  # as GitHub and Antora are set up
        lambda title: _id(title, "_"),
    ]
    moved = _moved(draft, _ASCIIDOC_TITLE, _ASCIIDOC_TARGET, forms)
    return draft.plus([*empty_emphasis(draft), *_follow(draft, _ASCIIDOC_LINK, moved, file_name)])


def _without_cookie(title: str) -> str:
    return " ".join(re.sub(r"\[\d*+(?:%|/\d*+)\]", "", title).split())


def _id(title: str, separator: str) -> str:
    return re.sub(r"[ ._-]+", separator, re.sub(r"[^\w .-]", "", title.lower())).strip(separator)


def _lines(draft: Draft) -> str:
    return draft.source.replace("\r\n", " \n").replace("\r", "\n")


def _moved(
    draft: Draft,
    titles: re.Pattern[str],
    targets: re.Pattern[str],
    forms: list[Callable[[str], str]],
) -> dict[str, str]:
    """From each name of a section to what it becomes. The first section of a name has it."""
    source = _lines(draft)
    moved = {name: name for names in targets.findall(source) for name in names}
    for title in titles.finditer(source):
        for form in forms:
            moved.setdefault(form(title["title"]), form(draft.fixed(*title.span("title"))))
    return moved


def _follow(
    draft: Draft, links: re.Pattern[str], moved: dict[str, str], file_name: str
) -> Iterator[TextEdit]:
    file = PurePath(file_name)
    for link in links.finditer(_lines(draft)):
        name, is_here = link["name"], (link["file"] or "") in ("", file.name, file.stem)
        if is_here and moved.get(name, name) != name:
            yield TextEdit(*link.span("name"), moved[name])
