"""Which files count, with git as the judge."""

import os
import random
from pathlib import Path

import pytest
from repositories import commit_all, git

from csc_core.project.settings_files import is_excluded, settings_for
from csc_core.project.walk import walk

pytestmark = pytest.mark.usefixtures("terms_only")

NAMES = ["a.md", "b.txt", "docs/keep.md", "docs/b.md", "docs/old/a.md"]
WHITELISTS = [
    (["*", "!*/", "!*.md"], ["a.md", "docs/b.md", "docs/keep.md", "docs/old/a.md"]),
    (["docs/**", "!docs/keep.md"], ["a.md", "b.txt", "docs/keep.md"]),
]


@pytest.mark.parametrize("in_repository", [False, True])
@pytest.mark.parametrize(("patterns", "kept"), WHITELISTS)
def test_a_whitelist_gitignore(found, write, in_repository, patterns, kept):
    for name in NAMES:
        write(name, "帐号")
    write(".gitignore", "\n".join(patterns))
    if in_repository:
        git("init")
    assert found(".") == [f"{name}:1" for name in kept]
    assert found("docs") == [f"{name}:1" for name in kept if "docs" in name]


@pytest.mark.parametrize(
    ("patterns", "kept"),
    [
        *WHITELISTS,
        *(
            ([old], NAMES[:2] + NAMES[3:1:-1])
            for old in ("./docs/old/", "docs\\old", ".\\docs\\old\\", "docs\\old\\*.md")
        ),
    ],
)
def test_exclude_means_the_same_to_a_walk_and_to_the_server(found, write, patterns, kept):
    files = [write(name, "帐号") for name in NAMES]
    listed = ", ".join(f"'{pattern}'" for pattern in patterns)
    write(".csc.toml", Path(".csc.toml").read_text("utf-8") + f"exclude = [{listed}]")
    assert found(".") == [f"{name}:1" for name in kept]
    assert {f.as_posix() for f in files if not is_excluded(f, settings_for(f)[0])} == set(kept)


def test_git_says_which_files_count(found, write, tmp_path):
    write("tracked.md", "帐号")
    commit_all()
    git("config", "core.excludesFile", str(write(tmp_path / "global", "mine.md")))
    git("config", "core.ignorecase", "true")
    write(".git/info/exclude", "local.md\ntracked.md\nBUILD/")
    git("worktree", "add", "../linked")
    for top in (".", "../linked"):
        for name in ("mine.md", "local.md", "build/a.md", "new/mine.md", "new/a.md"):
            write(f"{top}/{name}", "帐号")
        os.chdir(top)
        assert found(".") == ["tracked.md:1", "new/a.md:1"]
        assert found("build") == ["build/a.md:1"]


def test_a_repository_cannot_make_a_walk_run_its_program(found, write):
    write("a.md", "帐号")
    write(".gitattributes", "* filter=mark")
    commit_all()
    for key in ("core.fsmonitor", "filter.mark.clean"):
        git("config", key, "touch ran; cat")
    write("a.md", "帐号\n登陆")
    assert found(".", "--since", "HEAD") == ["a.md:2"]
    assert not Path("ran").exists()


def test_random_patterns_against_git(write, monkeypatch):
    rng = random.Random(1)
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a.md/", "a/b/文/"]
    files = [f + name for f in folders for name in ("c", "x.md", "文.txt", "[x]", "a b")]
    parts = [
        "a",
        "b",
        "c",
        "*",
        "**",
        "*.md",
        "文*",
        "[ab]",
        "[^a]",
        "?.md",
        "\\[x]",
        "a\\ b",
        "[",
        "[[:alpha:]]",
    ]

    def pattern():
        body = "/".join(rng.choices(parts, k=rng.choice([1, 1, 2, 3])))
        return rng.choice(["", "", "!", "!", "/", "!/"]) + body + rng.choice(["", "", "/", " "])

    def walked():
        return {path.as_posix() for path in walk(Path(), lambda _: False, pytest.fail, None)}

    for case in range(60):
        for name in files:
            write(f"{case}/{name}".replace("文/", "dir/"), "")
        for folder in ("", "a/"):
            write(f"{case}/{folder}.gitignore", "\n".join(pattern() for _ in range(4)))
    by_patterns = walked()
    git("init")
    listed = git("ls-files", "-z", "--others", "--exclude-standard").decode().split("\0")[:-1]
    expected = {name for name in listed if not name.endswith((".gitignore", ".csc.toml"))}
    assert 500 < len(expected) < 60 * len(files) - 200
    assert by_patterns == expected
    assert walked() == expected


def test_the_summary_counts_unread_files_by_kind(csc, write):
    for name in ("a.md", "a.pdf", "b.PDF", "c.doc", "d.odd", "LICENSE"):
        write(name, "好")
    unread = "4 files not read (2 .pdf, 1 without extension, 1 .doc)"
    assert csc("check", ".", "d.odd").err == f"csc-lsp: 0 findings in 2 files; {unread}\n"
    assert unread in csc("check", ".", "d.odd", "--format", "json").err
