"""Real headless Neovim, with the shipped lsp/csc.lua."""

import shutil
import subprocess
from pathlib import Path

from real_editors import EDITORS, PATIENCE, RIGHT, WRONG, environment, program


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
    rules = '"sound", "shape", "particle", "missing", "extra", "order", "word", "confusable"'
    settings = f'{{ replace = {{ ["帐号"] = "账号" }}, disable = {{ {rules} }} }}'
    files = {
        tmp_path / "unix.txt": "帐号。\n".encode(),
        tmp_path / "dos.txt": "帐号。\r\n".encode(),
    }

    seen = dict(neovim(tmp_path, "edit_in_neovim.lua", settings, files))

    assert int(seen["unix"]) > 50 and int(seen["dos"]) > 50
