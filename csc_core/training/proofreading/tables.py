"""Build all tables of the rules that need no model."""

from pathlib import Path

from csc_core.corpora.chinese import files_in, read_pairs
from csc_core.errors import CscError, os_cause
from csc_core.training.proofreading.latin import write_latin
from csc_core.training.proofreading.misspellings import write_misspellings
from csc_core.training.proofreading.scripts import write_scripts
from csc_core.training.proofreading.stock import write_stock_errors


def write_tables(data: Path, codespell: Path) -> None:
    text, real = data / "text", [data / "train", data / "wild" / "train.tsv.xz"]
    for path in (text, *real, codespell):
        try:
            path.stat()  # before a table is written from nothing
        except OSError as error:
            raise CscError(f"{path}: {os_cause(error)}") from error
    write_scripts(sorted(text.glob("trad_*.gz")))  # first, as the others read text through it
    write_misspellings()
    write_stock_errors(pair for file in files_in(real) for pair in read_pairs(file))
    write_latin(files_in([text]), codespell)
