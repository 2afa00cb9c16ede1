"""Real headless Neovim, with the shipped lsp/csc.lua."""

import shutil
import subprocess
from pathlib import Path

from editor_lists import generated
from real_editors import (
    EDITORS,
    PATIENCE,
    RIGHT,
    WRONG,
    environment,
    one_file_of_each_kind,
    program,
)

from csc_core import Rule
from csc_core.prose import resolve_language

RULES = ", ".join(f'"{rule}"' for rule in Rule if rule != "term")
FIXED = f'{{ replace = {{ ["帐号"] = "账号" }}, disable = {{ {RULES} }} }}'


def neovim(tmp_path, script, settings, files):
    """Run a script on the files, and return the tab-separated rows that it prints."""
    env = environment(tmp_path / "home") | {"LC_ALL": "", "LC_MESSAGES": "zh_CN.UTF-8"}
    config = tmp_path / "home" / ".config" / "nvim"
    (config / "lsp").mkdir(parents=True)
    shutil.copy(EDITORS / "neovim" / "csc.lua", config / "lsp")
    init = f'vim.lsp.config("csc", {{ settings = {{ csc = {settings} }} }}) vim.lsp.enable("csc")'
    (config / "init.lua").write_text(init, encoding="utf-8")
    for file, content in files.items():
        (file.parent / ".git").mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    run = f"lua dofile([[{Path(__file__).with_name(script)}]]) vim.cmd('quitall!')"
    result = subprocess.run(
        [program("nvim"), "--headless", "-n", "-i", "NONE", *files, "-c", run, "-c", "cquit"],
        env=env,
        capture_output=True,
        encoding="utf-8",
        timeout=2 * PATIENCE,
    )
    assert result.returncode == 0, result.stderr
    return [row.split("\t") for row in result.stdout.splitlines()]


def test_neovim_shows_the_typo_and_applies_the_fix(tmp_path):
    crlf, only_cr = tmp_path / "一个 项目" / "说明.md", tmp_path / "another" / "b.txt"
    # With no LF at all, the server cannot know how Neovim counts lines, and offers no edit.
    old_mac = "第一行。\r\r😀𠮷 如果遇到问提，请及时联系我们。\r".encode()
    files = {crlf: WRONG, only_cr: old_mac}

    shown = neovim(tmp_path, "fix_in_neovim.lua", '{ model = "small" }', files)

    assert [flagged for flagged, _ in shown] == ["问提", "问提"]
    assert "可能应为“问题”" in shown[0][1]
    typed = " 如果".encode(), " 你如果".encode()
    assert crlf.read_bytes() == RIGHT.replace(*typed)
    assert only_cr.read_bytes() == old_mac.replace(*typed)


def test_the_server_keeps_up_with_random_edits(tmp_path):
    files = {
        tmp_path / "unix.txt": "帐号。\n".encode(),
        tmp_path / "dos.txt": "帐号。\r\n".encode(),
    }

    seen = dict(neovim(tmp_path, "edit_in_neovim.lua", FIXED, files))

    assert int(seen["unix"]) > 50 and int(seen["dos"]) > 50


def test_the_configurations_list_every_format():
    stale = [file.name for file, text in generated() if file.read_text(encoding="utf-8") != text]
    assert stale == [], "run tools/editor_lists.py"


def test_neovim_attaches_to_every_format(tmp_path):
    languages = one_file_of_each_kind(tmp_path / "all")
    files = dict.fromkeys(languages, b"")
    django = tmp_path / "all" / "page.html"
    files[django], languages[django] = b"{% block a %}", "html"
    files[tmp_path / "all" / "other.lisp"] = b""

    attached = neovim(tmp_path, "attach_in_neovim.lua", FIXED, files)

    assert {"plaintex", "htmldjango", "quarto", "rmd"} <= {kind for _, kind in attached}
    read = {name: resolve_language(kind, name) for name, kind in attached}
    assert read == {file.name: language for file, language in languages.items()}


def test_checking_a_project_pausing_and_dismissing(tmp_path):
    project = tmp_path / "一个 项目"
    project.mkdir()
    for name, text in {"说明.md": "帐号", "b.txt": "帐号", "c.py": "# 帐号"}.items():
        (project / name).write_text(text, encoding="utf-8")

    shown = neovim(tmp_path, "project_in_neovim.lua", FIXED, {project / "a.unknown": b""})

    assert shown == [
        ["checked", "b.txt c.py 说明.md"],
        ["edited", "b.txt c.py"],
        ["closed", "b.txt c.py 说明.md"],
        ["deleted", "b.txt 说明.md"],
        ["paused", ""],
        ["resumed", "b.txt 说明.md"],
        ["dismissed", "说明.md"],
    ]
    assert "b.txt" in (project / ".csc-baseline.json").read_text(encoding="utf-8")
