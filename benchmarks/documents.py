"""The Markdown pages that the benchmarks read."""

import sys
from pathlib import Path

from csc_core.corpora.chinese import files_in
from csc_core.text_file import read_text


def read_documents(folder: Path) -> list[str]:
    texts = [read_text(file).text for file in files_in([folder]) if file.suffix == ".md"]
    return texts or sys.exit(f"{folder}: no Markdown files")
