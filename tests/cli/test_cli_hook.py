import os
import re
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import hook
import pytest
import yaml
from prerequisites import missing
from repositories import git

from csc_core.prose.languages import LANGUAGES

[HOOK] = yaml.safe_load(hook.FILE.read_bytes())


def test_the_hook_attaches_to_every_format():
    assert hook.FILE.read_text("utf-8") == hook.hook(), "run tools/hook.py"
    known = [name for row in LANGUAGES.values() for name in row.files.split()]
    names = [f"docs/{'a' * name.startswith('.')}{name}" for name in known]
    for name in (*names, "a.ipynb", "A.DOCX", "README"):
        assert re.search(HOOK["files"], name), name
    assert not any(re.search(HOOK["files"], name) for name in ("a.png", "a.md.gz", "amd"))


@pytest.mark.usefixtures("terms_only")
def test_pre_commit_reports_the_lines_being_committed(write, tmp_path, monkeypatch):
    if not find_spec("pre_commit"):
        missing("pre-commit is not installed")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    installed = {**HOOK, "language": "system", "args": ["--format", "json"]}
    write(
        ".pre-commit-config.yaml", yaml.dump({"repos": [{"repo": "local", "hooks": [installed]}]})
    )

    def reported(*arguments):
        git("add", ".")
        command = [sys.executable, "-m", "pre_commit", "run", *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        places = re.findall(r'"path": "(.*?)", "line": (\d+)', done.stdout)
        assert done.returncode == bool(places), done.stdout
        return sorted(map(":".join, places))

    git("init", "-b", "main")
    write("a.md", "旧的帐号\n")
    write("old.md", "更旧的帐号\n")
    write("b.min.js", "// 帐号\n")
    assert reported() == ["a.md:1", "old.md:1"]  # the first commit
    git("commit", "-m", "One")
    write("a.md", "没有错字。\n\n旧的帐号\n")
    Path("old.md").rename("moved.md")
    assert reported() == []
    git("commit", "-m", "Two")
    write("b.py", "# 新的帐号\n")
    assert reported() == ["b.py:1"]
    git("commit", "-m", "Three")
    assert reported("--from-ref", "HEAD~2", "--to-ref", "HEAD") == ["b.py:1"]
    assert reported("--all-files") == ["a.md:3", "b.py:1", "moved.md:1"]
