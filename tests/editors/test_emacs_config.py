"""Real Emacs, in batch mode, with the shipped Eglot configuration."""

import subprocess
from pathlib import Path

from real_editors import (
    EDITORS,
    PATIENCE,
    RIGHT,
    WRONG,
    environment,
    one_file_of_each_kind,
    program,
    without_other_servers,
)

from csc_core.prose import resolve_language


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


def test_eglot_attaches_to_every_format_that_has_no_other_server(tmp_path):
    languages = one_file_of_each_kind(tmp_path / "all")
    env = without_other_servers(environment(tmp_path / "home"))
    Path(env["PATH"], "solargraph").touch(0o755)  # a server for Ruby
    config = EDITORS / "emacs" / "csc-lsp.el"
    script = Path(__file__).with_name("attach_with_eglot.el")

    attached = subprocess.check_output(
        [program("emacs"), "--batch", "-Q", "-l", config, "-l", script, *languages],
        env=env,
        encoding="utf-8",
        timeout=PATIENCE,
    )

    read = {name: resolve_language(i, name) for name, i in map(str.split, attached.splitlines())}
    assert read == {file.name: kind for file, kind in languages.items() if kind != "ruby"}
