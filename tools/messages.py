"""Bring the PO files in step with the texts that the code marks: python tools/messages.py

New texts get an empty entry, and unused ones go. An empty Traditional entry is drafted from the
Simplified one. Entries are sorted and name no source line, so that changes merge well.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import polib
from opencc import OpenCC

from csc_core.catalogue import FOLDER, SIMPLIFIED, TRADITIONAL, translations

ROOT = Path(__file__).parents[1]
_MARKS = {"_": 0, "N_": 0, "plural": 1}  # each with the argument that is translated


def marked_texts() -> set[str]:
    files = (f for folder in ("csc_core", "server", "tools") for f in (ROOT / folder).rglob("*.py"))
    return {text for file in files for text in _marked_in(file)} | extension_texts()


def extension_texts() -> set[str]:
    files = (ROOT / "editors" / "vscode" / "src").rglob("*.ts")
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    return set(re.findall(r'l10n\.t\(\s*"(.+?)"', code))


def _marked_in(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Name)
            and node.func.id in _MARKS
        ):
            text = node.args[_MARKS[node.func.id]]
            if isinstance(text, ast.JoinedStr):
                raise SystemExit(f"{file}:{node.lineno}: an f-string cannot be translated")
            if isinstance(text, ast.Constant):
                yield str(text.value)


def write(language: str, texts: dict[str, str]) -> None:
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {"Language": language, "Content-Type": "text/plain; charset=UTF-8"}
    catalogue.extend(polib.POEntry(msgid=key, msgstr=texts[key]) for key in sorted(texts))
    (FOLDER / f"{language}.po").write_text(str(catalogue), encoding="utf-8", newline="\n")


def main() -> None:
    simplified = {text: translations(SIMPLIFIED).get(text, "") for text in marked_texts()}
    convert, quotes = OpenCC("s2twp").convert, str.maketrans("“”‘’", "「」『』")
    traditional = {
        text: translations(TRADITIONAL).get(text) or convert(chinese).translate(quotes)
        for text, chinese in simplified.items()
    }
    write(SIMPLIFIED, simplified)
    write(TRADITIONAL, traditional)
    for text in sorted(text for text, chinese in simplified.items() if not chinese):
        print(f"to translate in {SIMPLIFIED}.po: {text}")


if __name__ == "__main__":
    main()
