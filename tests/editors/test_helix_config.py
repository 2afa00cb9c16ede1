"""Real Helix, in tmux, with the shipped languages.toml."""

import subprocess

from real_editors import EDITORS, RIGHT, WRONG, environment, program, wait_for


def test_helix_shows_the_typo_and_applies_the_fix(tmp_path):
    home = tmp_path / "home"
    env = environment(home)
    config = home / ".config" / "helix"
    config.mkdir(parents=True)
    shipped = (EDITORS / "helix" / "languages.toml").read_text(encoding="utf-8")
    settings = '[language-server.csc.config]\nmodel = "small"\nreplace = { "帐号" = "账号" }\n'
    (config / "languages.toml").write_text(shipped + settings, encoding="utf-8")
    markdown, text = tmp_path / "a.md", tmp_path / "b.txt"
    markdown.write_bytes(WRONG)
    text.write_text("请输入你的帐号。\n", encoding="utf-8")
    client = [program("tmux"), "-u", "-S", "tmux.socket"]  # relative: socket paths must be short

    def tmux(*arguments):
        return subprocess.check_output(
            [*client, *arguments], cwd=tmp_path, env=env, encoding="utf-8"
        )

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

    tmux("new-session", "-d", "-x", "140", "-y", "30", program("hx"), "--log", "helix.log")
    try:
        wait_for(lambda: "[scratch]" in screen(), screen)
        fix(markdown, "问题")
        fix(text, "账号")
    finally:
        tmux("kill-server")
    assert markdown.read_bytes() == RIGHT
    assert text.read_text(encoding="utf-8") == "请输入你的账号。\n"
