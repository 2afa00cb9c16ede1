"""Real Emacs, in batch mode, with the shipped Eglot configuration."""

import subprocess
from pathlib import Path

from real_editors import EDITORS, PATIENCE, RIGHT, WRONG, environment, program


def test_eglot_shows_the_typo_and_applies_the_fix(tmp_path):
    markdown, latex = tmp_path / "a.md", tmp_path / "b.tex"
    markdown.write_bytes(WRONG)
    source = "\\documentclass{article}\n\\label{帐号}\n请输入你的%s。\n"
    latex.write_text(source % "帐号", encoding="utf-8")
    config = EDITORS / "emacs" / "csc-lsp.el"
    script = Path(__file__).with_name("fix_with_eglot.el")

    flagged = subprocess.check_output(
        [program("emacs"), "--batch", "-Q", "-l", config, "-l", script, markdown, latex],
        env=environment(tmp_path / "home"),
        encoding="utf-8",
        timeout=PATIENCE,
    )

    assert flagged.split() == ["问提", "帐号"]
    assert markdown.read_bytes() == RIGHT
    assert latex.read_text(encoding="utf-8") == source % "账号"
