"""The main job, through a real server and real models."""

import json
import random
import subprocess

import pytest
from lsp_client import FIXED, SERVER, TYPO, environment
from prerequisites import missing

from csc_core.chinese.store import hub

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("model", ["small", "base"])
async def test_flags_fixes_and_clears_everyday_typos(model, small, start, tmp_path):
    client = small
    if model == "base":
        if hub.encoder_folder() is None:
            missing("needs the encoder: run `csc-lsp model download`")
        client = await start()
        await client.initialize(None)  # `auto` takes it
    template = (
        "# 😀 说明\r\n\r\n𠮷 先看这里。\u2028😀 我们{}完成了这项工作。\r\n\r\n"
        "`如果遇到问提` 是示例。😀𠮷 如果遇到{}，请及时联系我们。\r\n"
    )
    buffer = client.open(tmp_path / "说明 文档.md", template.format("己经", "问提"))
    await buffer.comes_to_flag("己经", "问提")
    await buffer.take("己经")
    assert await buffer.flagged() == ["问提"]
    await buffer.take("问提，")
    assert await buffer.flagged() == []
    assert buffer.text == template.format("已经", "问题")
    assert client.all_heard("csc/status")[-1]["model"] == model


async def test_diagnostic_actions_and_hover(small, tmp_path):
    buffer = small.open(tmp_path / "a.txt", TYPO, "plaintext")
    [diagnostic] = await buffer.diagnostics()
    assert (diagnostic["source"], diagnostic["code"]) == ("csc", "sound")
    assert "“问提” (wèn tí) may be a typo for “问题” (wèn tí)" in diagnostic["message"]
    assert "% sure" in diagnostic["message"]

    best, *others = await buffer.actions("提")
    assert best["isPreferred"] and not any(action["isPreferred"] for action in others)
    assert best["edit"]["changes"] == {
        buffer.uri: [{"range": diagnostic["range"], "newText": "问题"}]
    }
    assert sum("edit" in action for action in others) <= 2

    hover = (await buffer.hover("提"))["contents"]["value"]
    assert "input method" in hover
    assert not any(part in hover for part in ("问提", "问题", "% sure"))  # the diagnostic has them
    assert await buffer.hover("请") is None


async def test_status_goes_from_loading_to_ready(small, tmp_path):
    await small.open(tmp_path / "a.md", TYPO).diagnostics()
    loading, ready = small.all_heard("csc/status")[:2]
    assert (loading["state"], ready["state"], ready["model"]) == ("loading", "ready", "small")
    assert ready["device"] != "auto"


async def test_closing_clears_diagnostics(small, tmp_path):
    buffer = small.open(tmp_path / "a.md", TYPO)
    assert await buffer.flagged() == ["问提"]
    buffer.notify("didClose")
    assert await buffer.actions("问提") == []
    assert buffer.published()[-1]["diagnostics"] == []


async def test_findings_stay_in_place_while_pinyin_is_composed(small, tmp_path):
    buffer = small.open(tmp_path / "a.md", "我们己经完成了这项工作。如果遇到问提")
    assert await buffer.flagged() == ["己经", "问提"]
    composed = len(buffer.text)
    for letter in "qing'lian":
        buffer.type(letter)
        assert await buffer.flagged() == ["己经", "问提"]
    buffer.edit(composed, len(buffer.text), "，请联系我们。")
    assert await buffer.flagged() == ["己经", "问提"]


async def test_no_prefix_of_a_sentence_is_missing_a_character_at_its_end(small, tmp_path):
    buffer = small.open(tmp_path / "a.md", "")
    for character in "我们已经完成了这个项目的所有准备工作":
        buffer.type(character)
        missing = [d for d in await buffer.diagnostics() if d["code"] == "missing"]
        assert all(buffer.span(d["range"])[1] < len(buffer.text) for d in missing)


async def test_edits_give_the_findings_of_a_fresh_check(small, tmp_path):
    rng = random.Random(0)
    pieces = [
        TYPO,
        "我们己经完成了这项工作。",
        "今天天气很好。",
        "\r\n",
        "\n\n",
        "`",
        "**",
        "😀",
        "𠮷",
    ]
    buffer = small.open(tmp_path / "edited.md", TYPO)
    for turn in range(5):
        for _ in range(8):
            start = rng.randint(0, len(buffer.text))
            buffer.edit(start, min(start + rng.randint(0, 3), len(buffer.text)), rng.choice(pieces))
        buffer.notify("didSave")
        fresh = await small.open(tmp_path / f"{turn}.md", buffer.text).diagnostics()
        await buffer.diagnostics(fresh.__eq__)


async def test_the_command_line_finds_the_same(small, tmp_path):
    text = f"# 说明\r\n\r\n😀 {TYPO}我们**己经**登录帐号。\r\n\r\n{TYPO}<!-- csc:ignore -->\r\n"
    (tmp_path / ".csc.toml").write_text('replace = {"帐号" = "账号"}', encoding="utf-8")
    (tmp_path / "a.md").write_bytes(text.encode())
    command = [*SERVER[:-1], "check", "--model", "small", "--format", "json", tmp_path / "a.md"]
    report = subprocess.run(command, env=environment(tmp_path), capture_output=True).stdout
    buffer = small.open(tmp_path / "a.md", text)
    shown = [[*buffer.span(d["range"]), d["code"]] for d in await buffer.diagnostics()]
    found = [[f["start"], f["end"], f["rule"]] for f in map(json.loads, report.splitlines())]
    assert shown == found and len(found) >= 2


async def test_a_broken_model_is_shown_and_never_taken_for_no_typos(start, tmp_path):
    folder = tmp_path / "broken model"
    folder.mkdir()
    (folder / "config.json").write_text("{")
    client = await start()
    await client.initialize({**FIXED, "disable": [], "model": str(folder)})
    buffer = client.open(tmp_path / "a.md", TYPO)
    assert (await client.told("broken model"))["type"] == 1
    status = await client.heard("csc/status", lambda status: status["state"] == "error")
    assert "broken model" in status["message"]
    buffer.type("请登录帐号。")
    assert await buffer.flagged() == ["帐号"]  # the rules that need no model go on
    assert len(buffer.published()) == 1
    await buffer.take("帐号")
    assert await buffer.flagged() == []
    assert len(client.all_heard("window/showMessage")) == 1
