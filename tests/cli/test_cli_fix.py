import io
import subprocess
import sys
from pathlib import Path

import pytest
from repositories import commit_all

from csc_lsp.cli.dispatch import dispatch

pytestmark = pytest.mark.usefixtures("terms_only")


@pytest.mark.parametrize(
    ("answers", "expected", "status"),
    [
        ("y\ny\ny\n", "账号，登入，账号", 0),
        ("n\nｙ\r\n\n", "帐号，登入，帐号", 1),
        ("\ufeffy \r\n\r\ne\r\n户头\r\n", "账号，登陆，户头", 1),  # as Windows pipes them
        ("what\n7\n1\nq\ny\n", "账号，登陆，帐号", 1),
        ("y\n", "账号，登陆，帐号", 1),
        ("", "帐号，登陆，帐号", 1),
    ],
)
def test_only_what_is_accepted_changes(csc, write, answers, expected, status):
    file = write("a.md", "帐号，登陆，帐号")
    assert csc("fix", "a.md", stdin=answers.encode()).status == status
    assert file.read_text("utf-8") == expected


def test_the_whole_word_can_go_to_the_dictionary(csc, write):
    file = write("a.md", "**帐**号，登陆，帐号")
    assert csc("fix", "a.md", stdin=b"w\ny\n").status == 0
    assert file.read_text("utf-8") == "**帐**号，登入，帐号"
    assert Path(".csc-words.txt").read_text("utf-8") == "帐号\n"


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "gb18030"), ("", "big5")],
)
def test_encoding_line_ends_permissions_and_links_are_kept(csc, write, bom, encoding):
    text = bom + "第一行\r\n請先登入你的帳號。\r最後一行\n沒有換行"
    file = write("a.txt", text, encoding)
    file.chmod(0o750)
    Path("link.txt").symlink_to(file)
    assert csc("fix", "link.txt", stdin=b"y\n").status == 0
    assert file.read_bytes() == text.replace("帳號", "帳戶").encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o750 and Path("link.txt").is_symlink()
    assert sorted(map(str, Path().iterdir())) == [".csc.toml", "a.txt", "link.txt"]


def test_a_short_big5_file_and_dictionary_are_changed_only_under_encoding(csc, write):
    file, words = write("a.txt", "個帳號", "big5"), write(".csc-words.txt", "個標籤\n", "big5")
    assert csc("fix", "a.txt", stdin=b"y\n").status == 2
    assert csc("fix", "a.txt", "--encoding", "big5", stdin=b"w\n").status == 0
    assert (file.read_text("big5"), words.read_text("big5")) == ("個帳號", "個標籤\n帳號\n")


def test_a_file_that_changed_meanwhile_is_refused(write, monkeypatch, capsys):
    class EditsThenAgrees(io.BytesIO):
        def readline(self):
            write("a.md", "他的帐号")
            return b"y\n"

    file = write("a.md", "我的帐号")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(EditsThenAgrees()))
    assert dispatch(["fix", "a.md"]) == 2
    assert "a.md: changed" in capsys.readouterr().err
    assert file.read_text("utf-8") == "他的帐号"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_diff_writes_nothing_and_its_patch_applies(csc, write, encoding):
    text = "我的帐号\r\n换页\f和\u2028不分行\r\n请先登陆"
    file = write("文档/说 明.md", text, encoding)
    outcome = csc("fix", "--diff", ".")
    assert outcome.status == 1 and file.read_bytes() == text.encode(encoding)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=outcome.data, check=True)
    assert file.read_bytes() == text.replace("帐", "账").replace("陆", "入").encode(encoding)
    outcome = csc("fix", "--diff", ".")
    assert (outcome.status, outcome.out) == (0, "")


def test_big5_as_windows_saves_it(csc, write):
    def saved(word):
        return f"請先登入你的{word}／密碼，每月 5€。\r\n══".encode("cp950") + b"\xf9\xf9\xa2\xcc"

    Path("a.txt").write_bytes(saved("帳號") * 2)
    assert csc("fix", "a.txt", stdin=b"n\ny\n").status == 1
    assert Path("a.txt").read_bytes() == saved("帳號") + saved("帳戶")


def test_what_cannot_be_written_is_not_asked_about(csc, write):
    write(
        "big5/.csc.toml", Path(".csc.toml").read_text("utf-8").replace(" }", ', "軟體" = "软体" }')
    )
    text = "請先安裝這個軟體，\n然後登入你的帳號。"
    write("big5/a.txt", text).chmod(0o444)
    file = write("big5/b.txt", text, "cp950")
    outcome = csc("fix", "big5", stdin=b"y\n")
    assert outcome.status == 2 and outcome.out.count("[n] skip") == 1
    assert "read-only" in outcome.err and "b.txt:1: its encoding, cp950, lacks" in outcome.err
    assert file.read_text("cp950") == text.replace("帳號", "帳戶")


def test_the_real_model(csc, write):
    write("real/.csc.toml", 'model = "small"')
    file = write("real/a.md", "如果遇到问**提**，请联系我们。\r\n")
    assert csc("fix", "real", stdin=b"y\n").status == 0
    assert file.read_bytes().decode() == "如果遇到问**题**，请联系我们。\r\n"


def test_a_link_to_the_file_itself_follows_its_heading(csc, write):
    file = write("a.md", "# 帐号\n\n[甲](a.md#帐号) [乙](b.md#帐号)\n")
    assert csc("fix", "a.md", stdin=b"y\n").status == 0
    assert file.read_text("utf-8") == "# 账号\n\n[甲](a.md#账号) [乙](b.md#帐号)\n"


def test_all_like_this_goes_on_in_later_files(csc, write):
    files = write("a.md", "帐号，登陆，帐号"), write("b.md", "登陆，帐号")
    assert csc("fix", ".", stdin=b"a\nn\nn\n").status == 1
    assert [file.read_text("utf-8") for file in files] == ["账号，登陆，账号", "登陆，账号"]


def test_a_correction_can_be_typed(csc, write):
    file = write("a.txt", "请先输入你的帐号，然后再点击按钮登陆。", "gbk")
    answers = "e\n\ne\n😀\ne\n\x1b[A\ne\n用户名（ID）\r\n没按 e\nn\n"
    outcome = csc("fix", "a.txt", "--encoding", "gbk", stdin=answers.encode())
    assert "lacks" in outcome.err and "control character" in outcome.err
    assert file.read_text("gbk") == "请先输入你的用户名（ID），然后再点击按钮登陆。"


@pytest.mark.parametrize(
    ("code_page", "sent"), [("cp1252", "utf-8"), ("gbk", "utf-8-sig"), ("gbk", "gbk")]
)
def test_piped_answers_may_be_utf_8_whatever_the_code_page(csc, write, code_page, sent):
    file = write("a.txt", "你的帐号")
    csc("fix", "a.txt", stdin="e\n用户名\n".encode(sent), code_page=code_page)
    assert file.read_text("utf-8") == "你的用户名"


def test_a_string_that_is_also_a_key_is_reported_but_changed_only_by_hand(csc, write):
    file = write("a.js", "show(t('你的帐号'), '我的帐号')")
    for _run in ("fresh", "cached"):
        assert csc("check", "a.js").out.count("change it by hand") == 1
    csc("fix", "a.js", stdin=b"y\na\nn\ny\n")
    assert file.read_text("utf-8") == "show(t('你的帐号'), '我的账号')"
    csc("fix", "a.js", stdin="e\n账号\n".encode())
    assert file.read_text("utf-8") == "show(t('你的账号'), '我的账号')"


def test_only_changed_lines_are_offered(csc, write):
    write("a.md", "旧的帐号\n")
    commit_all()
    file = write("a.md", "旧的帐号\n新的帐号\n")
    assert csc("fix", ".", "--since", "HEAD", stdin=b"y\ny\n").status == 0
    assert file.read_text("utf-8") == "旧的帐号\n新的账号\n"
