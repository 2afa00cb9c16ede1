"""Write the formats into the Neovim and Emacs configurations: python tools/editor_lists.py"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import fill

from csc_core.prose.languages import LANGUAGES

EDITORS = Path(__file__).parents[1] / "editors"


def generated() -> Iterator[tuple[Path, str]]:
    """Each configuration, and the text that it should have."""
    ids = {name: [name, *row.aliases.split()] for name, row in LANGUAGES.items()}
    files = {name: row.files.split() for name, row in LANGUAGES.items()}
    yield _with_lists(
        EDITORS / "neovim" / "csc.lua",
        r"(?<== \[\[\n)[^\]]*",
        (alias for aliases in ids.values() for alias in aliases),
        (f"{name}={','.join(names)}" for name, names in files.items()),
    )
    yield _with_lists(
        EDITORS / "emacs" / "csc-lsp.el",
        r'(?<=\(split-string "\n)[^"]*',
        (i for aliases in ids.values() for i in aliases if i not in ("fundamental", "text")),
        (name for names in files.values() for name in names),
    )


def _with_lists(file: Path, gap: str, *lists: Iterable[str]) -> tuple[Path, str]:
    texts = (
        fill(
            " ".join(words),
            100,
            initial_indent="  ",
            subsequent_indent="  ",
            break_on_hyphens=False,
            break_long_words=False,
        )
        for words in lists
    )
    return file, re.sub(gap, lambda _: next(texts) + "\n", file.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for file, text in generated():
        file.write_text(text, encoding="utf-8", newline="\n")
