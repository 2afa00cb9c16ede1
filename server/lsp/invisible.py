"""Where each format lets a comment stand without a trace in what readers get."""

import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from csc_core.text.lines import LINE_END

# Git says so in the message that it hands to an editor. An editor's own commit box keeps them.
_GIT_STRIPS = re.compile(r"^#.*'#' (?:will be ignored|\S*被忽略)", re.MULTILINE)

_RAW_ELEMENT = re.compile(
    r"<(/?)(?:title|textarea|script|style|i18n|wxs|xmp|iframe|noembed|noframes|plaintext)(?=[\s>])|<!\[CDATA\[|(\]\]>)",
    re.IGNORECASE,
)
_MARK = "<!-- csc:here -->"
_FRONT_MATTER = re.compile(r"(?s)\ufeff?\s*(---|\+\+\+)[ \t]*[\r\n].*?[\r\n](?:\1|\.\.\.)")
_IN_HEADING = re.compile(rf"<h[1-6]\b(?:(?!</h[1-6]).)*?{_MARK}", re.DOTALL)

_ENVIRONMENT = re.compile(r"\\[\\%]|%.*|\\(begin|end)\s*\{([^{}]*?)\*?\}")
_PLAIN_ENVIRONMENT = re.compile(
    "document|[ce]?abstract|itemize|enumerate|description|center|flush(?:left|right)|quote"
    "|quotation|verse|(?:sub|wrap)?figure|(?:long)?table|tabular[xy]?|minipage|frame|columns?"
    "|(?:alert|example)?block|multicols|CJK|theorem|lemma|corollary|proposition|definition|proof"
    "|remark|titlepage|appendices|acknowledge?ments?|spacing"
)

_RST_GAP = re.compile(r"\n(?:[ \t]*+\n)++(?=\S)")
_RST_MARKER = re.compile(r"(?:[-*+•‣⁃|]|\.\.|__|>>>|\(?(?:\w+|#)[.)])(?:\s|$)|[-/:+]|=+ +=|\s+\S")
_RST_ADORNMENT = re.compile(r"([-=~^+*#:])\1{3,}")
# These belong to whatever comes next.
_RST_LEADS_ON = re.compile(
    r"^ *(?:__ |\.\. +(?:_|(?:rst-)?class::|index::|tabularcolumns::|cssclass::))|::\s*\Z"
    r"|\A\s*([^\w\s])\1{3,}\s*\Z",  # a transition
    re.MULTILINE,
)
_RST_BORDER = re.compile(r"^=+(?: +=+)+ *$(\n *\S)?", re.MULTILINE)

_JSX_TOKEN = re.compile(r"[{}]|/>|<(/?)([A-Za-z][\w.:-]*+|(?=>))")


def git_strips_comments(message: str) -> bool:
    return bool(_GIT_STRIPS.search(message))


def in_raw_html(source: str, at: int) -> bool:
    """Whether a comment at `at` would be text, or part of a template's expression."""
    edges = list(_RAW_ELEMENT.finditer(source, 0, at))
    in_element = bool(edges) and not (edges[-1][1] or edges[-1][2])
    return in_element or source.rfind("{", 0, at) > source.rfind("}", 0, at)


def in_html_text(source: str, at: int) -> bool:
    """Whether a comment at `at` is one: not in a tag, a comment or a component's front matter."""
    from html.parser import HTMLParser

    comments: list[str] = []
    parser = HTMLParser()
    parser.handle_comment = comments.append  # type: ignore[method-assign, assignment]
    parser.feed(source[:at] + _MARK + source[at:])
    return _MARK[4:-3] in comments and not in_front_matter(source, at)


def in_front_matter(source: str, at: int) -> bool:
    block = _FRONT_MATTER.match(source)
    return block is not None and at < block.end()


def same_python(before: str, after: str) -> bool:
    """Whether only comments differ, as far as an excerpt can be read."""

    def code(source: str) -> Iterator[tuple[int, str]]:
        lines = (f"{line}\n" for line in LINE_END.split(source))
        with suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(lines.__next__):
                if token.type not in (tokenize.COMMENT, tokenize.NL):
                    yield token.type, token.string

    return list(code(before)) == list(code(after))


def same_page(markdown: str, at: int, comment: str) -> bool:
    """Whether the page stays the same. Some sites make a heading's anchor from its comments too."""
    from csc_core.prose.markdown import to_html

    mark = _MARK + "\n" * comment.endswith("\n")
    page = to_html(markdown[:at] + mark + markdown[at:])
    return not _IN_HEADING.search(page) and page.replace(mark, "") == to_html(markdown)


def in_plain_latex(source: str, at: int) -> bool:
    """Whether `%` is sure to begin a comment: any unknown environment may be a verbatim one."""
    unknown = 0
    for edge, name in _ENVIRONMENT.findall(source, 0, at):
        if edge and not _PLAIN_ENVIRONMENT.fullmatch(name):
            unknown += 1 if edge == "begin" else -1
    return unknown == 0 and not re.search(r"\\catcode *`\\?%", source)


def fits_between_rst_blocks(source: str, at: int) -> bool:
    """Whether a comment before the unindented block at `at` parts nothing that belongs together."""
    before, after = (
        LINE_END.sub("\n", part) for part in (source[:at].lstrip("\ufeff"), source[at:])
    )
    previous, following = _RST_GAP.split(before)[-1], _RST_GAP.split(after, 1)[0]
    borders = _RST_BORDER.findall(before)
    if _RST_LEADS_ON.search(previous) or (borders and borders[-1]):
        return False
    if following.lstrip("\n").startswith((" ", "\t")):  # the comment would swallow it
        return False
    return _stands_alone(previous) or _stands_alone(following)


def _stands_alone(block: str) -> bool:
    """Whether it is a paragraph, a title or a comment of ours, and so no item of any list."""
    lines = [line for line in block.split("\n") if not _RST_ADORNMENT.fullmatch(line.rstrip())]
    is_plain = not any(_RST_MARKER.match(line) for line in lines)
    return is_plain or block.strip() in (".. csc:off", ".. csc:on")


def in_jsx_children(source: str, at: int) -> bool:
    """Whether an element is open at `at`, outside any braces of its own."""
    closed = {name for slash, name in _JSX_TOKEN.findall(source, at) if slash}
    scopes: list[list[str]] = [[]]  # the open elements, for each open brace
    for token in _JSX_TOKEN.finditer(source, 0, at):
        if token[0] == "{":
            scopes.append([])
        elif token[0] == "}":
            scopes = scopes[:-1] or [[]]
        elif token[0] == "/>" or token[1]:
            del scopes[-1][-1:]
        else:
            scopes[-1].append(token[2])
    return not closed.isdisjoint(scopes[-1])
