import json
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from repositories import commit_all, git

pytestmark = pytest.mark.usefixtures("terms_only")

BASELINE = Path(".csc-baseline.json")
OLD = "# 标题\n\n第一句。请先输入你的帐号再继续。最后一句。\n"


def entries():
    rows = json.loads(BASELINE.read_bytes())["entries"]
    return sorted((row["file"], row["text"]) for row in rows if isinstance(row, dict))


def test_every_format_is_set_aside_and_left_alone(csc, write, found):
    cell = {"cell_type": "markdown", "source": ["你的帐号"]}
    write("a.ipynb", json.dumps({"cells": [cell], "nbformat": 4}))
    write("子/b.txt", "这是一个很长的句子，里面有你的帐号和别的东西。\r\n", "gbk")
    write("c.py", "# 登陆\n")
    word = docx.Document()
    word.add_paragraph("你的帐号")
    word.save("d.docx")
    before = {file: file.read_bytes() for file in Path().rglob("*.*")}
    assert csc("baseline", ".").status == 0
    assert len(entries()) == 4 and found(".") == found(str(BASELINE)) == []
    assert len(found(".", "--no-baseline")) == 4
    assert "fixed 0 of 0" in csc("fix", ".").err
    written = BASELINE.read_bytes()
    assert csc("baseline", ".").status == 0 and BASELINE.read_bytes() == written
    assert before == {file: file.read_bytes() for file in Path().rglob("*.*") if file != BASELINE}


@pytest.mark.parametrize(
    ("edited", "lines"),
    [
        ("新的一行\n\n" + OLD + "\n结尾\n", []),
        (OLD.replace("第一句", "改过的").replace("最后", "另外"), []),
        (OLD.replace("\n", "\r\n"), []),
        (OLD.replace("你的", "\n你的").replace("再", "再\n"), []),
        (OLD.replace("请先", "\n\n- **请先**"), []),
        (OLD.replace("再继续", "和密码"), [3]),
        (OLD + "\n别人的帐号。\n", [5]),
        (OLD + "\n请先输入你的帐号再继续。\n", [5]),
        ("请先输入你的帐号再继续。\n\n" + OLD, [1]),
    ],
)
def test_an_entry_is_tied_to_its_file_and_sentence(csc, write, found, edited, lines):
    write("a.md", OLD)
    csc("baseline", "a.md")
    write("a.md", edited)
    write("b.md", OLD)
    assert found(".") == [*(f"a.md:{line}" for line in lines), "b.md:3"]


def test_entries_go_when_their_text_does(csc, write, found):
    for name in ("a.md", "b.md", "c.md", "sub/d.md"):
        write(name, OLD)
    csc("baseline", ".")
    write("a.md", "新的登陆")
    Path("b.md").unlink()
    Path("sub/d.md").unlink()
    csc("baseline", "sub", "--prune")
    assert [file for file, _ in entries()] == ["a.md", "b.md", "c.md"]
    assert "0 added, 2 pruned" in csc("baseline", ".", "--prune").err
    csc("baseline", ".", "--disable", "term")  # what this run does not find is still there
    assert entries() == [("c.md", "帐号")] and found(".") == ["a.md:1"]


def test_fix_dismisses_one_finding_whatever_it_mends_beside_it(csc, write, found):
    file = write("a.txt", "帐号和登陆\n同一句帐号\n同一句帐号\n")
    assert csc("fix", "a.txt", stdin=b"d\ny\nn\nd\n").status == 1
    assert file.read_text("utf-8") == "帐号和登入\n同一句帐号\n同一句帐号\n"
    assert found("a.txt") == ["a.txt:2"] and len(entries()) == 2
    assert csc("fix", "a.txt", stdin=b"d\n").status == 0


def test_without_a_project_it_goes_in_the_working_folder(csc, write, monkeypatch):
    Path(".csc.toml").unlink()
    write("docs/a.md", "如果遇到问提，请联系我们。")
    assert csc("baseline", "docs", "--model", "small").status == 0
    assert entries() == [("docs/a.md", "问提")]
    monkeypatch.chdir("docs")
    assert csc("check", "a.md", "--model", "small").status == 0


def branch(name, start, csc, write, files):
    git("checkout", "-b", name, start)
    for file, text in files.items():
        write(file, text)
    csc("baseline", ".")
    commit_all()


def test_branches_merge(csc, write, found):
    middle = "\n一行\n\n又一行\n\n"
    write("a.md", middle)
    write("b.md", OLD)
    csc("baseline", ".")
    commit_all()
    branch("one", "main", csc, write, {"a.md": "开头的帐号\n" + middle, "b.md": "", "c.md": OLD})
    branch("two", "main", csc, write, {"a.md": middle + "结尾的帐号\n", "d.md": OLD + "登陆\n"})
    git("merge", "one")
    assert [file for file, _ in entries()] == ["a.md", "a.md", "c.md", "d.md", "d.md"]
    assert found(".") == []


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_conflict_is_read_and_settled(csc, write, found, style):
    commit_all()
    branch("one", "main", csc, write, {"a.md": OLD})
    branch("two", "main", csc, write, {"b.md": OLD})
    with pytest.raises(subprocess.CalledProcessError):  # both created the file
        git("-c", f"merge.conflictStyle={style}", "merge", "one")
    assert found(".") == []
    assert csc("baseline", ".", "--prune").status == 0
    assert entries() == [("a.md", "帐号"), ("b.md", "帐号")]


def test_writers_at_once_lose_nothing(write):
    script = """if True:
        import sys
        from pathlib import Path
        from csc_core import Finding
        from csc_core.project.baseline import dismiss
        for n in range(8):
            dismiss(Path(f"{sys.argv[1]}{n}.md"), "word", [Finding(0, 4, "term", 1, ())])
    """
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert len(entries()) == 32


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"version": 2}', "newer"), ("{", "line 1"), ('{"version": 1, "entries": [{}]}', "laid out")],
)
def test_an_unreadable_baseline_hides_nothing_and_is_kept(csc, write, content, cause):
    write("a.md", OLD)
    write(BASELINE, content)
    outcome = csc("check", ".", "--format", "json")
    assert outcome.status == 2 and cause in outcome.err and len(outcome.findings) == 1
    assert csc("baseline", ".").status == 2 and BASELINE.read_text() == content


def test_format_1_stays_readable(write, found):
    write("a.md", OLD)
    row = {"file": "a.md", "text": "帐号", "place": "b06379ddcc3b-b06379ddcc3b-c68b-5bc1-0"}
    write(BASELINE, json.dumps({"version": 1, "entries": [0, row]}), "utf-8-sig")
    assert found(".") == []


def test_it_is_never_written_through_a_link_out_of_the_project(csc, write):
    write("a.md", OLD)
    outside = write("../other.json", "")
    BASELINE.symlink_to(outside)
    assert csc("baseline", ".").status == csc("baseline", ".", "--prune").status == 2
    assert outside.read_bytes() == b""
