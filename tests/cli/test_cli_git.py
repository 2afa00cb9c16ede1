"""`--since` in unusual clones, and names as git and code hosts want them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from repositories import commit_all, git

pytestmark = pytest.mark.usefixtures("terms_only")


def test_since_in_a_submodule_counts_from_the_commit_that_was_held(found, write):
    write("../theme/a.txt", "帐号\n")
    commit_all("../theme")
    theme = str(Path("../theme").resolve())
    git("init", "-b", "main")
    git("submodule", "add", theme, "themes/old")
    commit_all()
    git("tag", "release")
    assert found(".", "--since", "release") == []
    write("themes/old/a.txt", "帐号\n登陆")
    git("submodule", "add", theme, "themes/new")
    assert found(".", "--since", "release") == ["themes/new/a.txt:1", "themes/old/a.txt:2"]


@pytest.mark.parametrize("filter", ["blob:none", "tree:0"])
def test_since_in_a_partial_clone(found, csc, write, filter):
    for text in ("帐号\n", "帐号\n登陆\n"):
        write("docs/a.txt", text)
        commit_all()
    git("config", "uploadpack.allowFilter", "true")
    origin = Path.cwd()
    git("clone", f"--filter={filter}", origin.as_uri(), "../clone")
    os.chdir("../clone")
    git("config", "remote.origin.uploadpack", "touch ran; git-upload-pack")
    assert found(".", "--since", "HEAD~") == ["docs/a.txt:2"]
    assert not Path("ran").exists()
    shutil.rmtree(origin)
    outcome = csc("check", ".", "--since", "HEAD~")
    assert (outcome.status, outcome.out) == (2, "") and "lacks the files" in outcome.err


def test_code_hosts_get_paths_from_the_top_of_the_repository(csc, write):
    write("site/docs/a.md", "帐号")
    git("init")
    os.chdir("site")
    assert "file=site/docs/a.md," in csc("check", "docs", "--format", "github").out
    [run] = json.loads(csc("check", "docs", "--format", "sarif").out)["runs"]
    [location] = run["results"][0]["locations"]
    assert location["physicalLocation"]["artifactLocation"]["uri"] == "site/docs/a.md"


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1"]])
def test_a_patch_quotes_unusual_names(csc, write, tool):
    names = ['"甲".md', "a\tb.md", "a\n+++ b.md", "a\\b.md", "\x1b[2J.md", "\udcff.md"]
    files = [write(name, "帐号\n") for name in names]
    patch = csc("fix", "--diff", ".").data
    assert b"\x1b" not in patch
    subprocess.run(tool, input=patch, check=True, capture_output=True)
    assert [file.read_text("utf-8") for file in files] == ["账号\n"] * len(names)
