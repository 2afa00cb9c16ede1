"""Settings and dictionaries take effect in a running server."""

import asyncio
from itertools import cycle

import pytest
from lsp_client import FIXED

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_changed_files_are_noticed_with_no_word_from_the_editor(fixed, tmp_path):
    buffer = fixed.open(tmp_path / "docs" / "a.md", "请登陆帐号。")
    assert await buffer.flagged() == ["帐号"]
    (tmp_path / ".csc-words.txt").write_text("帐号\n", encoding="utf-8")
    await buffer.comes_to_flag()
    settings = '[tool.csc]\nreplace = {"登陆" = "登录"}\n'
    (tmp_path / "pyproject.toml").write_text(settings, encoding="utf-8")
    await buffer.comes_to_flag("登陆")
    (tmp_path / "pyproject.toml").write_text(settings + 'exclude = ["docs/"]', encoding="utf-8")
    await buffer.comes_to_flag()


async def test_a_bad_setting_is_named_once_and_the_default_holds(fixed, tmp_path):
    (tmp_path / ".csc.toml").write_text('sensitivity = "loud"')
    buffer = fixed.open(tmp_path / "a.md", "帐号")
    assert await buffer.flagged() == ["帐号"]
    buffer.type("。")
    assert await buffer.flagged() == ["帐号"]
    [told] = [m for m in fixed.all_heard("window/showMessage") if str(tmp_path) in m["message"]]
    assert "sensitivity" in told["message"] and ".csc.toml" in told["message"]


async def test_a_message_that_quotes_the_settings_holds_no_link(fixed, tmp_path):
    (tmp_path / ".csc.toml").write_text('"[see here](https://example.com)" = 1')
    fixed.open(tmp_path / "a.md", "帐号")
    assert "](" not in (await fixed.told("see here"))["message"]


async def test_two_editors_adding_words_at_once_lose_none(fixed, small, tmp_path):
    (tmp_path / ".git").mkdir()
    words = [f"术语{n}" for n in range(20)]

    def add(client, word):
        arguments = [(tmp_path / "a.md").as_uri(), word, "project"]
        command = {"command": "csc.addWord", "arguments": arguments}
        return client.request("workspace/executeCommand", command)

    await asyncio.gather(*map(add, cycle([fixed, small]), words))
    written = (tmp_path / ".csc-words.txt").read_text(encoding="utf-8").split()
    assert sorted(written) == sorted(words)


async def test_each_folder_has_its_own_section(start, tmp_path):
    first, second = tmp_path / "first", tmp_path / "第二 个"
    client = await start()
    client.sections = {second.as_uri(): {"words": ["帐号"]}}
    workspace = {"configuration": True, "didChangeConfiguration": {"dynamicRegistration": True}}
    await client.initialize(FIXED, [first, second], {"workspace": workspace})
    [registration] = (await client.heard("client/registerCapability"))["registrations"]
    assert registration["method"] == "workspace/didChangeConfiguration"
    places = first / "a.md", second / "a.md", tmp_path / "outside.md", "untitled:1"
    buffers = [client.open(place, "帐号") for place in places]
    assert [len(await buffer.flagged()) for buffer in buffers] == [1, 0, 1, 1]

    client.sections = {first.as_uri(): {"words": ["帐号"]}}
    client.notify("workspace/didChangeConfiguration", {"settings": None})
    assert [len(await buffers[i].flagged()) for i in (0, 1, 3)] == [0, 1, 0]

    event = {"added": [], "removed": [{"uri": first.as_uri(), "name": "first"}]}
    client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
    assert await buffers[0].flagged() == ["帐号"]


async def test_pushed_settings_go_over_the_initial_options(start):
    client = await start()
    await client.initialize({**FIXED, "words": ["帐号"], "colour": 1})
    buffer = client.open("untitled:1", "帐号，密玛")
    assert await buffer.flagged() == []
    await client.told("colour")
    for section, flagged in [
        ({"words": ["甲"]}, ["帐号"]),
        ({"words": ["帐号"]}, []),
        ({}, ["帐号"]),
    ]:
        client.notify("workspace/didChangeConfiguration", {"settings": {"csc": section}})
        assert await buffer.flagged() == flagged
