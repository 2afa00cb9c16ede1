"""Write .pre-commit-hooks.yaml from the tables of formats: python tools/hook.py"""

import re
import textwrap
from pathlib import Path

from csc_core.containers import _KINDS
from csc_core.prose.languages import LANGUAGES

FILE = Path(__file__).parents[1] / ".pre-commit-hooks.yaml"
_TEMPLATE = """\
# Written by tools/hook.py.
- id: csc-lsp
  name: Chinese typos
  description: Report wrong Chinese characters and confused words in the lines being committed.
  entry: csc-lsp check --pre-commit
  language: python
  require_serial: true  # each process would load the model again
  files: |
    (?ix)(
{pattern}
    )$
"""


def hook() -> str:
    known = sorted({*_KINDS, *(name for row in LANGUAGES.values() for name in row.files.split())})
    suffixes = " | ".join(re.escape(name[1:]) for name in known if name.startswith("."))
    names = " | ".join(re.escape(name) for name in known if not name.startswith("."))
    pattern = rf"\.( {suffixes} ) | (^|/)( {names} )"
    lines = textwrap.wrap(pattern, 90, break_on_hyphens=False)
    return _TEMPLATE.format(pattern=textwrap.indent("\n".join(lines), " " * 6))


if __name__ == "__main__":
    FILE.write_text(hook(), encoding="utf-8", newline="\n")
