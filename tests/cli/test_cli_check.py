import json
import os
import sys
from pathlib import Path

import jsonschema
import pytest
from repositories import git

from csc_core import Engine, Finding, Rule
from csc_lsp.cli.dispatch import dispatch

pytestmark = pytest.mark.usefixtures("terms_only")


def test_json_counts_code_points_after_the_bom(csc, write):
    write("a.MD", "\ufeff😀\u2028`帐号`\r\n\r𠮷的帐号")
    outcome = csc("check", "a.MD", "--format", "json")
    assert (outcome.status, outcome.err) == (1, "")
    assert outcome.out == (
        '{"path": "a.MD", "line": 3, "column": 3, "start": 11, "end": 13, "text": "帐号", '
        '"rule": "term", "confidence": 1.0, "suggestions": ["账号"], "severity": "warning"}\n'
    )


def test_text_aligns_its_marks_under_wide_characters(csc, write):
    write("a.txt", "a\t😀的帐号。\r\n")
    outcome = csc("check", "a.txt")
    heading, *excerpt = outcome.out.splitlines()
    assert heading.startswith("a.txt:1:5: [term] ")
    assert excerpt == ["   1 | a 😀的帐号。", "     |       ^^^^ 账号"]
    assert "1 finding in 1 file" in outcome.err


def test_text_clips_a_long_line(csc, write):
    write("a.txt", "好" * 5000 + "帐号" + "好" * 5000)
    assert csc("check", "a.txt").out.splitlines()[1] == f"   1 | …{'好' * 24}帐号{'好' * 24}…"


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
def test_text_cannot_steer_a_terminal(csc, write, format):
    write("a\x1b[2J\u2028.txt", "\x1b[31m\x9b\u202e这是我的帐号，请不要告诉别人。\x07")
    outcome = csc("check", ".", "gone\x1b[2J", "--format", format)
    assert "账号" in outcome.out
    assert not set("\x1b\x9b\u202e\u2028\x07") & set(outcome.out + outcome.err)


def test_github_commands_escape_their_values(csc, write):
    write("a,b:%\n::error::.txt", "的帐号")
    warning, total, error = csc(
        "check", str(Path.cwd()), "gone", "--format", "github"
    ).out.splitlines()
    assert warning.startswith(
        "::warning file=a%2Cb%3A%25%0A%3A%3Aerror%3A%3A.txt,line=1,endLine=1,col=2,endColumn=4,"
    )
    assert total == "csc-lsp: 1 finding in all"
    assert error.startswith("::error title=csc-lsp::gone: ")


def test_sarif(csc, write):
    write("文 档.md", "\n😀帐号")
    [run] = json.loads(csc("check", ".", "{0}[a](1)", "--format", "sarif").out)["runs"]
    [result] = run["results"]
    location = result["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "%E6%96%87%20%E6%A1%A3.md"
    assert [location["region"][key] for key in ("startLine", "startColumn", "endColumn")] == [
        2,
        2,
        4,
    ]
    assert run["columnKind"] == "unicodeCodePoints"
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "term"
    [invocation] = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert invocation["toolExecutionNotifications"][0]["message"]["text"].startswith(r"{{0}}\[a\]")


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no schema file")
@pytest.mark.parametrize("paths", [["-"], ["a.md", "gone.md"]])
def test_sarif_is_valid(csc, write, paths):
    write("a.md", "帐号和登陆")
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    jsonschema.validate(json.loads(csc("check", *paths, "--format", "sarif").out), schema)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
def test_every_kind_of_file_as_people_save_it(found, write, encoding, line_end):
    def saved(text):
        return text.replace("\n", line_end)

    document = "# 說明\n\n請先登入你的帳號。\n\n這個軟體已經更新，請到網路上下載軟體工程手冊。\n"
    keys = f"""# 這是我們的專案設定，請不要隨便修改
disable = {json.dumps([rule for rule in Rule if rule != "term"])}
replace = {{ "帳號" = "帳戶", "軟體工" = "軟件工" }}
"""
    files = {
        ".gitignore": "# 這些檔案不需要檢查，也不用提交\n草稿/\n",
        ".csc-words.txt": "# 這是我們團隊的詞典\n\u3000軟體工程\u3000\n",
        "甲 說明/.csc.toml": keys,
        "乙 說明/pyproject.toml": "[tool.csc]\n" + keys,
        **dict.fromkeys(["甲 說明/a.md", "甲 說明/草稿/a.md", "乙 說明/a.md"], document),
    }
    for name, text in files.items():
        write(name, saved(text), encoding)
    stdin = saved(document).encode(encoding)
    assert found(".", "-", "--stdin-name", "甲 說明/b.md", stdin=stdin) == [
        "乙 說明/a.md:3",
        "甲 說明/a.md:3",
        "甲 說明/b.md:3",
    ]


def test_encoding_settles_a_file_too_short_to_tell(found, csc, write):
    write("a.txt", "帐号", "utf-16-le")
    assert found("a.txt", "--encoding", "utf-16-le") == ["a.txt:1"]
    assert csc("check", "a.txt", "--encoding", "ascii").status == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".csc-words.txt", "個標籤"),
        (".gitignore", "個標籤*"),
        ("pyproject.toml", "#個標籤\n[tool.csc]"),
    ],
)
def test_encoding_settles_the_files_beside_a_document_too(found, csc, write, name, text):
    write(f"docs/{name}", text, "big5")
    write("docs/個標籤.txt", "請先閱讀這個標籤的說明。", "big5")
    write(".csc.toml", Path(".csc.toml").read_text("utf-8").replace("帳號", "標籤"))
    outcome = csc("check", "docs", "--model", "small")
    assert outcome.status == 2 and f"{name}: not in UTF-8, and too short" in outcome.err
    assert found("docs", "--encoding", "big5", "--model", "small") == []  # beside a UTF-8 .csc.toml


def test_wildcards_that_the_shell_left(found, csc, write):
    for name in ("[1]a.md", "b.md", "c.txt"):
        write(name, "帐号")
    assert found("[1]*", "?.md") == ["[1]a.md:1", "b.md:1"]
    assert "*.tex: cannot be read" in csc("check", "*.tex").err


def test_standard_input_takes_format_and_settings_from_its_name(found, write):
    write("docs/.csc-words.txt", "登陆")
    text = "    帐号\n登陆\n请输入帐号".encode("gb18030")
    assert found("-", stdin=text) == ["<stdin>:1", "<stdin>:2", "<stdin>:3"]
    assert found("-", "--stdin-name", "docs/a.md", stdin=text) == ["docs/a.md:3"]


def test_closed_standard_input(write, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert dispatch(["check", "-"]) == 2
    assert "standard input is closed" in capsys.readouterr().err


def test_a_walk_honours_gitignore_and_exclude(found, write):
    names = "a.md b.txt keep.txt c.unknown build/a.md docs/a.md docs/b.txt docs/c.txt old/a.md"
    for name in [*names.split(), ".hg/a.md", ".github/a.md"]:
        write(name, "帐号")
    write(".gitignore", "\ufeffbuild/\r\n*.txt\r\n!\r\n!keep.txt\r\n")
    write("docs/.gitignore", "!b.txt\n/a.md")
    write(".csc.toml", Path(".csc.toml").read_text("utf-8") + 'exclude = ["old"]')
    Path("docs/loop").symlink_to("..")
    Path("docs/self.md").symlink_to("self.md")
    assert found(".", "a.md") == ["a.md:1", "keep.txt:1", ".github/a.md:1", "docs/b.txt:1"]
    assert found("docs") == ["docs/b.txt:1"]
    assert found("build", "c.unknown", "old/a.md") == ["build/a.md:1", "c.unknown:1"]


def test_bad_files_are_named_and_the_rest_is_checked(csc, write):
    write("binary.md", "\0\1\2\3" * 50)
    os.truncate(write("huge.md", ""), 50_000_001)
    write("z.md", "帐号")
    outcome = csc("check", "gone.md", ".", "--format", "json")
    assert (outcome.status, [f["path"] for f in outcome.findings]) == (2, ["z.md"])
    for expected in ("gone.md: cannot be read", "binary.md: a binary", "huge.md: too large"):
        assert expected in outcome.err


def test_absurd_nesting_is_refused_by_name(csc, write):
    write("deep.md", ">" * 200_000 + "帐号")
    write("z.md", ">" * 2000 + "帐号")
    outcome = csc("check", ".", "--format", "json")
    assert (outcome.status, [f["path"] for f in outcome.findings]) == (2, ["z.md"])
    assert "deep.md: nested too deeply" in outcome.err


def test_a_reader_that_crashes_costs_one_file(csc, write, monkeypatch):
    monkeypatch.setattr("csc_core.prose.typst.read_typst", lambda out: {}[out.source])
    write("a.typ", "秘密")
    write("z.md", "帐号")
    outcome = csc("check", ".", "--format", "json")
    assert (outcome.status, len(outcome.findings)) == (2, 1)
    assert "a.typ: the typst reader crashed: KeyError" in outcome.err and "秘密" not in outcome.err


def test_an_unreadable_folder_does_not_end_the_walk(csc, write, monkeypatch):
    def scandir(folder, real=os.scandir):  # permissions would not stop root
        if Path(folder) == Path("locked"):
            raise PermissionError(13, "Permission denied")
        return real(folder)

    write("locked/a.md", "帐号")
    write("open/a.md", "帐号")
    monkeypatch.setattr(os, "scandir", scandir)
    outcome = csc("check", ".")
    assert outcome.status == 2 and "locked: cannot" in outcome.err and "open/a.md" in outcome.out


def test_a_bad_setting_is_said_once(csc, write):
    write("docs/.csc.toml", "sensitivty = 1")
    for name in ("a.md", "docs/a.md", "docs/more/a.md"):
        write(name, "帐号")
    outcome = csc("check", ".", "--format", "json")
    assert (outcome.status, len(outcome.findings), outcome.err.count("sensitivty")) == (2, 1, 1)


@pytest.mark.parametrize(
    "flag", ["--enable=sound,typo", "--languages=typo", "--model=typo", "--encoding=typo"]
)
def test_a_bad_flag(csc, flag):
    outcome = csc("check", "-", flag)
    assert outcome.status == 2 and "'typo'" in outcome.err


def test_a_broken_model_folder_is_an_error(csc, write):
    write("ours/config.json", '{"format": 99}')
    write("a.md", "我的帐号")
    outcome = csc("check", "a.md", "-", "--model", "ours", "--enable", "sound", stdin="好".encode())
    assert outcome.status == 2 and "ours" in outcome.err and "format 99" in outcome.err
    assert "<stdin>: not checked" in outcome.err and "账号" in outcome.out


def test_since_reports_changed_lines_only(found, csc, write):
    old = "".join(f"{n} 帐号\n" for n in range(9))
    write("a.txt", old)
    write("old name.txt", old + "more")
    write("same.txt", old)
    write("宽.txt", old, "utf-16")
    assert "git repository" in csc("check", "a.txt", "--since", "HEAD").err
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "One")
    git("mv", "old name.txt", "renamed.txt")
    write("a.txt", "新帐号\r\n" + old.replace("5", "五").replace("\n", "\r\n"))
    write("宽.txt", old + "登陆", "utf-16")
    write("docs/new.txt", "帐号")
    assert found(".", "--since", "main") == ["a.txt:1", "a.txt:7", "宽.txt:10", "docs/new.txt:1"]
    outcome = csc("check", ".", "--since=--output=x")
    assert outcome.status == 2 and "cannot find" in outcome.err and not Path("x").exists()


def test_since_leaves_out_what_the_other_branch_mended(found, write):
    write("a.txt", "帐号\n")
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "One")
    write("a.txt", "账号\n")
    git("commit", "-am", "Mend")
    git("switch", "-c", "topic", "HEAD~")
    write("a.txt", "帐号\n登陆\n")
    assert found(".", "--since", "main") == ["a.txt:2"]


def test_since_reads_the_old_file_in_the_given_encoding(found, write):
    write("a.txt", "帐号", "utf-16-le")
    git("init")
    git("add", ".")
    git("commit", "-m", "One")
    write("a.txt", "帐号\n登陆", "utf-16-le")
    assert found("a.txt", "--since", "HEAD", "--encoding", "utf-16-le") == ["a.txt:2"]


def test_the_real_model_with_flags_words_and_directives(csc, write):
    typo = "如果遇到问提，请联系我们。"
    write("real/.csc.toml", 'model = "small"')
    write("real/a.md", f"{typo}\n\n{typo} <!-- csc:ignore -->\n", "gb18030")
    [finding] = csc("check", "real", "--format", "json", "--sensitivity", "low").findings
    assert (finding["text"], finding["suggestions"][0], finding["line"]) == ("问提", "问题", 1)
    assert csc("check", "real", "--disable", f"term,{finding['rule']}").status == 0
    write("real/.csc-words.txt", "问提\r\n", "utf-8-sig")
    assert csc("check", "real").status == 0


def test_chinese_that_powershell_turned_into_question_marks(csc):
    for text in ("如果遇到问提，请联系我们。\r\n", "# 安装\r\n\r\n先用 pip 安装这个包。", "帐号"):
        outcome = csc("check", "-", stdin=text.encode("ascii", "replace"))
        assert outcome.status == 2 and "$OutputEncoding" in outcome.err
    for text in ("What???? a ?? b", "真的吗????????"):
        assert csc("check", "-", stdin=text.encode()).status == 0
    assert csc("check", "-", "--encoding", "utf-8", stdin=b"??????").status == 0


def test_a_deletion_is_named(csc, write, monkeypatch):
    finding = Finding(1, 2, Rule.EXTRA, 0.9, ("", "登"))
    monkeypatch.setattr(Engine, "check_many", lambda *_: [[finding]])
    write("a.txt", "请登陆")
    assert "delete" in csc("check", "a.txt").out.splitlines()[2]
    assert "delete" in csc("fix", "a.txt").out.splitlines()[3]


@pytest.mark.parametrize(
    ("severity", "status", "command"),
    [("error", 1, "error"), ("warning", 1, "warning"), ("information", 0, "notice")],
)
def test_only_errors_and_warnings_fail(csc, write, severity, status, command):
    write(".csc.toml", Path(".csc.toml").read_text("utf-8") + f'severity.term = "{severity}"')
    write("a.txt", "帐号")
    outcome = csc("check", "a.txt", "--format", "json")
    assert (outcome.status, outcome.findings[0]["severity"]) == (status, severity)
    assert csc("check", "a.txt", "--format", "github").out.startswith(f"::{command} file=")
    assert csc("fix", "a.txt", stdin=b"n\n").status == status
