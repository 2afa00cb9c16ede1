"""Code actions and hover, through a real server."""

import pytest
from lsp_client import FIXED, TYPO, Refused

pytestmark = pytest.mark.asyncio(loop_scope="session")

HTML = "<!-- csc:ignore -->"
GIT = "# with '#' will be ignored, and an empty message aborts the commit.\n"


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("markdown", "请登录帐号。\n", f"请登录帐号。{HTML}\n"),
        ("markdown", "请登录帐号\r\n再继续。\r\n", f"请登录帐号{HTML}\r\n再继续。\r\n"),
        ("markdown", "帐号甲  \n下一行", f"帐号甲{HTML}  \n下一行"),
        ("markdown", "帐号甲\\\n下一行", f"帐号甲{HTML}\\\n下一行"),
        ("markdown", "## 帐号甲 ##\n", "<!-- csc:ignore-next-line -->\n## 帐号甲 ##\n"),
        ("markdown", "|a|b|\n|-|-|\n| 帐号 | 1 |\n", f"|a|b|\n|-|-|\n| 帐号 | 1{HTML} |\n"),
        ("markdown", "帐号是`a\nb`。", f"帐号是{HTML}`a\nb`。"),
        ("markdown", "- **帐号。**\n- 其他", f"- **帐号。**{HTML}\n- 其他"),
        ("mdx", "请登录帐号。\n", "请登录帐号。{/* csc:ignore */}\n"),
        ("html", "<p>帐号</p>\n", f"<p>帐号</p>{HTML}\n"),
        ("html", "<p>帐号见<a\nhref=x>此处</a>", f"<p>帐号见{HTML}<a\nhref=x>此处</a>"),
        ("latex", "登录帐号\n再继续。", "% csc:ignore-next-line\n登录帐号\n再继续。"),
        ("latex", "登录帐号%\n再继续。", "% csc:ignore-next-line\n登录帐号%\n再继续。"),
        ("typst", "= 帐号\n", "// csc:ignore-next-line\n= 帐号\n"),
        (
            "restructuredtext",
            "开头。\n\n登录帐号\n如下::\n\n  code\n\n结尾。\n",
            "开头。\n\n.. csc:off\n\n登录帐号\n如下::\n\n  code\n\n.. csc:on\n\n结尾。\n",
        ),
        ("git-commit", f"修复帐号\n{GIT}", f"# csc:ignore-next-line\n修复帐号\n{GIT}"),
        ("python", "x = 1  # 帐号\n", "x = 1  # 帐号  # csc:ignore\n"),
        ("python", 'def f():\n  """帐号"""\n', 'def f():\n  """帐号"""  # csc:ignore\n'),
        (
            "python",
            'def f():\r\n  """甲\r\n\r\n  帐号\r\n  """\r\n',
            'def f():\r\n  # csc:off\r\n  """甲\r\n\r\n  帐号\r\n  """  # csc:on\r\n',
        ),
        ("c", "/* 帐号 */\n", "/* 帐号 csc:ignore */\n"),
        ("c", "#define A /* 帐号 */ \\\n 1\n", "#define A /* 帐号 csc:ignore */ \\\n 1\n"),
        ("css", "/* 帐号\n */\n", "/* 帐号 csc:ignore\n */\n"),
        ("javascript", "/* 帐号 */ f(`a\nb`)\n", "/* 帐号 csc:ignore */ f(`a\nb`)\n"),
        ("rust", "  /// 帐号\nfn f() {}\n", "  // csc:ignore-next-line\n  /// 帐号\nfn f() {}\n"),
    ],
)
async def test_ignoring_silences_a_line_without_damage(fixed, tmp_path, language, source, expected):
    buffer = fixed.open(tmp_path / "a", source, language)
    assert await buffer.flagged() == ["帐号"]
    await buffer.take("帐号", "Ignore this")
    assert buffer.text == expected
    assert await buffer.flagged() == []


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("plaintext", "请登录帐号。"),
        ("scminput", "修复帐号"),
        ("srt", "1\n00:00:01,000 --> 00:00:02,000\n帐号\n"),
    ],
)
async def test_no_ignoring_where_readers_would_see_it(fixed, tmp_path, language, source):
    buffer = fixed.open(tmp_path / "a", source, language)
    assert await buffer.flagged() == ["帐号"]
    assert not any("Ignore" in action["title"] for action in await buffer.actions("帐号"))


async def test_fixing_all_leaves_code_and_other_findings_alone(small, tmp_path):
    text = f"{TYPO}\n\n`问提`\n\n我们己经完成了这项工作。\n\n这个问提很难解决。"
    buffer = small.open(tmp_path / "a.md", text)
    assert await buffer.flagged() == ["问提", "己经", "问提"]
    await buffer.take("问提", "in all 2 places")
    assert buffer.text == text.replace("问提", "问题").replace("`问题`", "`问提`")


async def test_nothing_is_offered_on_save(fixed, tmp_path):
    buffer = fixed.open(tmp_path / "a.md", "帐号")
    await buffer.diagnostics()
    assert await buffer.actions("帐号", only=["source.fixAll"]) == []
    assert await buffer.actions("帐号", only=["quickfix"])
    assert await buffer.actions("帐号", only=[""])


@pytest.mark.parametrize("typo", [TYPO, TYPO.replace("问提", "问**提**")])
async def test_adding_the_whole_word_clears_it_in_every_document(small, tmp_path, typo):
    (tmp_path / ".git").mkdir()
    buffer, other = small.open(tmp_path / "a.md", typo), small.open(tmp_path / "b.md", TYPO)
    assert await buffer.flagged() and await other.flagged()
    await buffer.take("提", "project dictionary")
    assert (await buffer.flagged(), await other.flagged()) == ([], [])
    assert (tmp_path / ".csc-words.txt").read_text(encoding="utf-8") == "问提\n"


async def test_turning_a_rule_off(small, tmp_path):
    (tmp_path / ".csc.toml").write_text("# ours\n")
    buffer = small.open(tmp_path / "a.md", TYPO)
    assert await buffer.flagged() == ["问提"]
    await buffer.take("问提", "Turn off")
    assert await buffer.flagged() == []
    assert (tmp_path / ".csc.toml").read_text() == '# ours\ndisable = ["sound"]\n'


async def test_a_dictionary_that_cannot_be_written_gets_a_message(fixed, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".csc-words.txt").mkdir()
    buffer = fixed.open(tmp_path / "a.md", "帐号")
    await buffer.diagnostics()
    await buffer.take("帐号", "project dictionary")
    assert (await fixed.told(str(tmp_path / ".csc-words.txt")))["type"] == 1


async def test_chinese_client_with_versioned_edits_and_no_project(start):
    client = await start()
    capabilities = {
        "workspace": {"workspaceEdit": {"documentChanges": True}},
        "textDocument": {"hover": {"contentFormat": ["plaintext"]}},
    }
    await client.initialize(FIXED, capabilities=capabilities, locale="zh-cn")
    buffer = client.open("untitled:1", "帐号")
    [diagnostic] = await buffer.diagnostics()
    assert diagnostic["message"].startswith("“帐号”（zhàng hào）应统一写作“账号”")
    hover = (await buffer.hover("号"))["contents"]
    assert hover["kind"] == "plaintext" and "replace" in hover["value"]

    actions = await buffer.actions("帐号")
    titles = ["将“帐号”改为“账号”", "将“帐号”加入用户词典", "忽略此行"]
    assert [action["title"] for action in actions] == titles
    [edit] = actions[0]["edit"]["documentChanges"]
    assert edit["textDocument"] == {"uri": "untitled:1", "version": 1}
    await buffer.take("帐号", "用户词典")
    assert await buffer.flagged() == []


async def test_a_message_keeps_text_as_text(fixed, tmp_path):
    (tmp_path / ".csc.toml").write_text(r'replace = {"帐号" = "a\u001b# y"}', encoding="utf-8")
    [diagnostic] = await fixed.open(tmp_path / "a.md", "帐号").diagnostics()
    assert r"a\x1b# y" in diagnostic["message"]


async def test_a_mechanical_rule_is_fixed_all_at_once_and_a_large_edit_lazily(start, tmp_path):
    client = await start()
    lazy = {"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}
    terms = {"帐号": "账号", "登陆": "登录"}
    await client.initialize({**FIXED, "replace": terms}, capabilities=lazy)
    for lines, is_lazy in ((1, False), (30, True)):
        buffer = client.open(tmp_path / f"{lines}.md", "😀请登陆帐号，而非`帐号`。\n" * lines)
        await buffer.diagnostics()
        [action] = [a for a in await buffer.actions("帐号") if "in this file" in a["title"]]
        assert str(2 * lines) in action["title"] and ("edit" not in action) == is_lazy
        await buffer.take("帐号", "in this file")
        assert buffer.text == "😀请登录账号，而非`帐号`。\n" * lines
    with pytest.raises(Refused, match="has changed"):
        await client.request("codeAction/resolve", action)
