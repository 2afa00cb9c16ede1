import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from csc_lsp.cli.dispatch import dispatch

# Positions and formats are tested on one `replace` term, which no retraining can move.
TERMS_ONLY = """
model = "small"
disable = [
  "sound", "shape", "particle", "pronoun", "missing", "extra", "order", "word", "confusable",
]
replace = { "帐号" = "账号", "登陆" = "登入", "帳號" = "帳戶" }
"""


@dataclass
class Outcome:
    status: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def findings(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into an empty working folder."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "我的 项目").mkdir()
    monkeypatch.chdir(tmp_path / "我的 项目")

    def write(name, text, encoding="utf-8"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def terms_only(write):
    write(".csc.toml", TERMS_ONLY)


@pytest.fixture
def csc(write, monkeypatch, capsysbinary):
    """Runs a command line in this process, which so loads the model once."""

    def csc(*arguments, stdin=b"", code_page="utf-8"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), code_page))
        try:
            status = dispatch(arguments)
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        assert b"internal error" not in err
        return Outcome(status, out, err.decode())

    return csc


@pytest.fixture
def found(csc):
    """Where `check` finds something, as path:line."""

    def found(*arguments, **options):
        outcome = csc("check", *arguments, "--format", "json", **options)
        assert outcome.status == bool(outcome.findings), outcome.err
        return [f"{finding['path']}:{finding['line']}" for finding in outcome.findings]

    return found
