"""Real Helix, in tmux, with the shipped languages.toml."""

import re
import subprocess
from contextlib import contextmanager

from real_editors import (
    EDITORS,
    RIGHT,
    WRONG,
    environment,
    one_file_of_each_kind,
    program,
    wait_for,
    without_other_servers,
)

from csc_core.prose import resolve_language


@contextmanager
def helix(tmp_path, *arguments):
    """Yield what runs a command of tmux."""
    home = tmp_path / "home"
    env = without_other_servers(environment(home))
    config = home / ".config" / "helix"
    config.mkdir(parents=True)
    shipped = (EDITORS / "helix" / "languages.toml").read_text(encoding="utf-8")
    settings = '[language-server.csc.config]\nmodel = "small"\nreplace = { "帐号" = "账号" }\n'
    (config / "languages.toml").write_text(shipped + settings, encoding="utf-8")
    client = [program("tmux"), "-u", "-S", "tmux.socket"]  # relative: socket paths must be short

    def tmux(*arguments):
        return subprocess.check_output(
            [*client, *arguments], cwd=tmp_path, env=env, encoding="utf-8"
        )

    tmux(
        "new-session",
        "-d",
        "-x",
        "140",
        "-y",
        "30",
        program("hx"),
        "--log",
        "helix.log",
        *arguments,
    )
    try:
        yield tmux
    finally:
        tmux("kill-server")


def test_helix_shows_the_typo_and_applies_the_fix(tmp_path):
    markdown, text = tmp_path / "a.md", tmp_path / "b.txt"
    markdown.write_bytes(WRONG)
    text.write_text("请输入你的帐号。\n", encoding="utf-8")
    (tmp_path / ".gitignore").write_text("home\n")

    def screen():
        return tmux("capture-pane", "-p")

    def fix(file, suggestion):
        tmux("send-keys", f":open {file.name}", "Enter")
        wait_for(
            lambda: any(file.name in row and "● 1" in row for row in screen().split("\n")), screen
        )
        tmux("send-keys", "]d", "Space", "a")
        wait_for(lambda: "dictionary" in screen(), screen)  # the menu of code actions
        assert suggestion in screen()
        tmux("send-keys", "Enter")
        wait_for(lambda: "[+]" in screen() and "●" not in screen(), screen)
        tmux("send-keys", ":write", "Enter")
        wait_for(lambda: "written" in screen(), screen)

    with helix(tmp_path) as tmux:
        wait_for(lambda: "[scratch]" in screen(), screen)
        fix(markdown, "问题")
        tmux("send-keys", ":lsp-workspace-command csc.checkWorkspace", "Enter")
        wait_for(lambda: "1 finding in" in screen(), screen)
        fix(text, "账号")
    assert markdown.read_bytes() == RIGHT
    assert text.read_text(encoding="utf-8") == "请输入你的账号。\n"


def test_helix_attaches_to_every_format(tmp_path):
    languages = one_file_of_each_kind(tmp_path / "all")
    expected, log = {file.name: kind for file, kind in languages.items()}, tmp_path / "helix.log"

    def read():
        text = log.read_text(encoding="utf-8") if log.exists() else ""
        opened = re.findall(r'csc -> .*didOpen.*"languageId":"(.*?)".*"uri":".*/(.*?)"', text)
        return {name: resolve_language(language_id, name) for language_id, name in opened}

    # Given so many files at its start, Helix misses that the server is ready.
    keys = tmp_path / "keys.toml"
    keys.write_text(f'keys.normal.F = ":open all/{" all/".join(expected)}"')
    with helix(tmp_path, "-v", "--config", keys, "all/a.txt") as tmux:
        wait_for(read, lambda: "no server")
        tmux("send-keys", "F")
        wait_for(lambda: len(read()) == len(expected), lambda: expected.keys() - read().keys())
    assert read() == expected
