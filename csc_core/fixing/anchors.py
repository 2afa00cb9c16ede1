"""The anchors that renderers of Markdown make of headings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

# How a heading in lower case becomes an anchor, and what stands before the number of a repeat.
_Style = tuple[Callable[[str], str], str]


def _hyphenated(text: str, gap: str) -> str:
    return re.sub(r"^(?=\d)", "_", re.sub(gap, "-", text).strip("-"))


def _pandoc(text: str) -> str:
    return re.sub(r"^[\W\d_]+", "", "-".join(re.sub(r"[^\w\s.-]", "", text).split()))


_STYLES: tuple[_Style, ...] = (
    (lambda text: re.sub(r"[^\w -]", "", text).replace(" ", "-"), "-"),  # GitHub, Hugo, Docusaurus
    (lambda text: re.sub(r"[\s-]+", "-", re.sub(r"[^\w\s-]", "", text).strip()), "_"),  # MkDocs
    (lambda text: _hyphenated(text, r"[\W_]+"), "-"),  # VuePress
    (lambda text: _hyphenated(text, r"[ -/:-@\[-`{-~]+"), "-"),  # VitePress
    (_pandoc, "-"),
    (lambda text: "-".join(text.split()), "-"),  # Typora, markdown-it-anchor
    (lambda text: text, "-"),  # Obsidian
)


def moved_anchors(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """From each heading's anchors, in lower case, to what they are once the headings read `new`.

    A file does not say what renders it, so the commonest style that has an anchor decides.
    """
    moved: dict[str, str] = {}
    for style in _STYLES:
        for before, after in zip(_anchors(old, style), _anchors(new, style), strict=True):
            moved.setdefault(before, after)
    return moved


def _anchors(headings: Sequence[str], style: _Style) -> Iterator[str]:
    slug, separator = style
    repeats: Counter[str] = Counter()
    taken = set()
    for heading in headings:
        anchor = plain = slug(heading.strip().lower())
        while anchor in taken:
            repeats[plain] += 1
            anchor = f"{plain}{separator}{repeats[plain]}"
        taken.add(anchor)
        yield anchor
