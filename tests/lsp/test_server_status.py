"""Pausing, the true state of the server and of a document, and undoing a rule's end."""

import pytest
from lsp_client import FIXED

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_pausing_clears_everything_until_it_ends(start, tmp_path):
    client = await start()
    await client.initialize(FIXED)
    buffer = client.open(tmp_path / "a.md", "帐号")
    assert await buffer.flagged() == ["帐号"]

    client.configure(paused=True)
    await buffer.comes_to_flag()
    buffer.type("，帐号。")
    assert await buffer.flagged() == []
    assert client.all_heard("csc/status")[-1]["state"] == "paused"

    client.configure(paused=False)
    await buffer.comes_to_flag("帐号", "帐号")
    assert client.all_heard("csc/status")[-1]["state"] == "idle"
    states = [status["state"] for status in client.all_heard("csc/documentStatus")]
    assert states == ["checked", "paused", "checked"]


async def test_a_document_says_why_it_shows_nothing(fixed, tmp_path):
    async def status_of(name, text):
        uri = fixed.open(tmp_path / name, text).uri
        return await fixed.heard("csc/documentStatus", lambda status: status["uri"] == uri)

    (tmp_path / ".csc.toml").write_text('exclude = ["old.md"]\nsensitivity = "low"\n')
    assert (await status_of("old.md", "帐号"))["state"] == "excluded"
    status = await status_of("new.md", "帐号")
    assert (status["state"], status["sensitivity"]) == ("checked", "low")
    assert {"sound", "term", "spacing"} & set(status["rulesOff"]) == {"sound"}
    refused = await status_of("deep.md", ">" * 100_000 + "帐号")
    assert refused["state"] == "failed" and "nest" in refused["message"]


async def test_turning_a_rule_off_names_the_file_and_can_be_undone(start, tmp_path):
    client = await start()
    await client.initialize(FIXED, capabilities={"window": {"showMessage": {}}})
    for number, (name, before) in enumerate(
        [
            (".csc.toml", None),
            (".csc.toml", b""),
            (".csc.toml", b'# ours\r\ndisable = ["sound"]\r\n'),
            ("pyproject.toml", b'[tool.csc]\nsensitivity = "low"\n\n[tool.other]\na = 1\n'),
        ]
    ):
        file = tmp_path / str(number) / name
        (file.parent / ".git").mkdir(parents=True)
        if before is not None:
            file.write_bytes(before)
        buffer = client.open(file.parent / "a.md", "帐号")
        await buffer.comes_to_flag("帐号")
        await buffer.take("帐号", "Turn off")
        await buffer.comes_to_flag()

        notice = await client.until(lambda m, file=file: str(file) in str(m.get("params")))
        assert notice["params"]["actions"] == [{"title": "Undo"}]
        client.send(id=notice["id"], result={"title": "Undo"})
        await buffer.comes_to_flag("帐号")
        assert (file.read_bytes() if file.exists() else None) == before
