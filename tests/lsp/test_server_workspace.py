"""The workspace check and the baseline, through a real server."""

import asyncio
import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
from lsp_client import FIXED, SERVER, TYPO, Refused, environment

from csc_core.prose.languages import LANGUAGES
from csc_core.rules import CHINESE_RULES

pytestmark = pytest.mark.asyncio(loop_scope="session")

PUBLISH = "textDocument/publishDiagnostics"
PROGRESS = {"window": {"workDoneProgress": True}}
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def check(client, *folders):
    command = {"command": "csc.checkWorkspace", "arguments": [f.as_uri() for f in folders]}
    return client.request("workspace/executeCommand", command)


def problems(client):
    """What an editor's list would hold, by file name."""
    latest = {unquote(p["uri"]): p["diagnostics"] for p in client.all_heard(PUBLISH)}
    return {uri.rsplit("/", 1)[1]: found for uri, found in latest.items() if found}


async def comes_to_show(client, **counts):
    def shown():
        return {name.split(".")[0]: len(found) for name, found in problems(client).items()}

    if shown() != counts:
        await client.until(lambda _: shown() == counts, len(client.received))


async def test_an_open_file_of_any_kind_shows_what_the_command_line_finds(start, tmp_path):
    files = {}
    for sample in (Path(__file__).parents[1] / "prose" / "samples").iterdir():
        name = LANGUAGES[sample.stem].files.split()[0]
        files[f"a{name}" if name.startswith(".") else name] = sample.stem, sample.read_text("utf-8")
    settings = f'disable = {json.dumps(sorted(CHINESE_RULES))}\n[replace]\n"问提" = "问题"\n'
    root = write(tmp_path / "a", {".csc.toml": settings} | {n: t for n, (_, t) in files.items()})
    command = [*SERVER[:-1], "check", ".", "--format", "json"]
    run = subprocess.run(command, cwd=root, env=environment(tmp_path), capture_output=True)
    found = [json.loads(line) for line in run.stdout.splitlines()]
    client = await start()
    await client.initialize({}, [root])
    for name, (language, text) in files.items():
        expected = [f["text"] for f in found if f["path"] == name]
        assert expected, name
        assert await client.open(root / name, text, language).flagged() == expected, name


async def test_it_finds_what_the_command_line_does_in_every_root(start, tmp_path):
    notebook = {"cells": [{"cell_type": "markdown", "source": [TYPO]}], "nbformat": 4}
    one = write(tmp_path / "一", {
        ".gitignore": "built/\n", ".csc.toml": 'exclude = ["old"]\n', "built/a.md": TYPO,
        "old/b.md": TYPO, "说明 1.md": f"`问提`\r\n\r\n{TYPO}", "clean.md": "今天天气很好。",
        "gbk.txt": (TYPO * 3).encode("gbk"), "c.py": f"# {TYPO}", "d.unknown": TYPO,
        "e.ipynb": json.dumps(notebook), "broken.ipynb": "{", "f.min.js": f"// {TYPO}",
    })  # fmt: skip
    two = write(
        tmp_path / "two", {".csc-words.txt": "问提", "g.md": f"{TYPO}\n\n我们己经完成了这项工作。"}
    )
    client = await start()
    await client.initialize({"model": "small"}, [one, two], PROGRESS)

    assert (await check(client, two))["files"] == 1 and set(problems(client)) == {"g.md"}
    tally = await client.request("workspace/executeCommand", {"command": "csc.checkWorkspace"})

    command = [*SERVER[:-1], "check", "--model", "small", "--format", "json", one, two]
    output = await asyncio.to_thread(
        subprocess.run, command, capture_output=True, env=environment(tmp_path / "home")
    )
    reported = [json.loads(line) for line in output.stdout.splitlines()]
    shown = problems(client)
    assert shown.pop("broken.ipynb")[0]["message"].startswith("Not checked: not valid JSON")
    starts = [(name, d["range"]["start"]) for name, found in shown.items() for d in found]
    assert sorted((name, at["line"] + 1, at["character"] + 1) for name, at in starts) == sorted(
        (r["path"].rsplit("/", 1)[1], r["line"], r["column"]) for r in reported
    )
    assert set(shown) == {"说明 1.md", "gbk.txt", "c.py", "e.ipynb", "g.md"}
    assert "“问提”" in shown["e.ipynb"][0]["message"]
    assert tally == {"files": 6, "findings": len(reported), "unread": 1, "cancelled": False}
    assert client.all_heard("$/progress")[-2]["value"]["percentage"] == 100
    await client.told("1 file could not be checked")
    with pytest.raises(Refused, match="no folder or file"):
        await check(client, tmp_path / "absent")

    event = {"added": [], "removed": [{"uri": one.as_uri(), "name": one.name}]}
    client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
    await comes_to_show(client, g=1)


@pytest.mark.parametrize("capabilities", [{}, WATCHING], ids=["unwatched", "watched"])
async def test_findings_outlive_their_tab_and_follow_the_disk(start, tmp_path, capabilities):
    root = write(tmp_path / "p", {"a.md": "帐号", "b.md": "帐号", "sub/c.md": "帐号", "d.md": ""})
    client = await start()
    await client.initialize(FIXED, [root], capabilities)
    await check(client)
    await comes_to_show(client, a=1, b=1, c=1)
    assert bool(client.all_heard("client/registerCapability")) == bool(capabilities)

    buffer = client.open(root / "a.md", "帐号")
    buffer.type("，帐号。")
    await comes_to_show(client, a=2, b=1, c=1)
    await check(client)
    assert len(problems(client)["a.md"]) == 2  # the buffer beats the disk
    buffer.notify("didClose")
    await comes_to_show(client, a=1, b=1, c=1)
    assert all(params["diagnostics"] for params in buffer.published())

    write(root, {"d.md": "帐号、帐号", "new.md": "帐号", ".gitignore": "b.md"})
    shutil.rmtree(root / "sub")
    events = [("d.md", 2), ("new.md", 1), (".gitignore", 1), ("sub", 3)] if capabilities else []
    changes = [{"uri": (root / name).as_uri(), "type": kind} for name, kind in events]
    client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
    await comes_to_show(client, a=1, d=2, new=1)

    client.configure(paused=True)
    await comes_to_show(client)
    assert (await check(client))["cancelled"]
    client.configure(paused=False)
    await comes_to_show(client, a=1, d=2, new=1)
    client.configure(words=["帐号"])
    await comes_to_show(client)


async def test_typing_goes_first_and_a_check_can_be_cancelled(start, tmp_path):
    root = write(tmp_path / "p", {f"{n}.md": f"第{n}个帐号。\n\n" * 200 for n in range(300)})
    client = await start()
    await client.initialize(FIXED, [root], PROGRESS)
    buffer = client.open("untitled:/typed", "")

    checking = asyncio.create_task(check(client))
    bar = await client.heard("$/progress", lambda params: params["value"]["kind"] == "report")
    buffer.type("帐号。")
    await buffer.comes_to_flag("帐号")
    client.notify("window/workDoneProgress/cancel", {"token": bar["token"]})
    tally = await checking
    assert tally["cancelled"] and 0 < tally["files"] == len(problems(client)) - 1 < 300

    since = len(client.received)
    command = {"command": "csc.checkWorkspace"}
    client.send(id="again", method="workspace/executeCommand", params=command)
    await client.heard("$/progress", lambda params: params["value"]["kind"] == "report", since)
    client.notify("$/cancelRequest", {"id": "again"})
    assert "error" in await client.until(lambda message: message.get("id") == "again")
    await client.heard("window/showMessage", lambda p: "Cancelled" in p["message"], since)


async def test_without_folders_it_checks_the_projects_of_open_documents(start, tmp_path):
    root = write(tmp_path / "p", {".csc.toml": "", "a.md": "", "b.md": "帐号"})
    client = await start()
    await client.initialize(FIXED)
    assert (await check(client))["cancelled"]
    await client.told("no folder to check")
    client.open(root / "a.md", "")
    assert (await check(client))["findings"] == 1


async def test_dismissing_and_the_baseline(start, tmp_path):
    text = "请登录帐号。\n\n再注销帐号。\n"
    root = write(tmp_path / "p", {"a.txt": text, "b.txt": text})
    baseline = root / ".csc-baseline.json"
    client = await start()
    await client.initialize(FIXED, [root])
    await check(client)
    buffer = client.open(root / "a.txt", text, "plaintext")
    await buffer.diagnostics()

    [stale] = [a["command"] for a in await buffer.actions("帐号") if "Dismiss" in a["title"]]
    buffer.edit(0, 0, "开头。\n\n")
    await client.request("workspace/executeCommand", stale)
    await client.told("has changed")
    assert not baseline.exists()

    await buffer.take("帐号", "Dismiss")
    await comes_to_show(client, a=1, b=2)
    buffer.type("\n新的帐号。\n")
    assert [d["range"]["start"]["line"] for d in await buffer.diagnostics()] == [4, 6]
    buffer.notify("didClose")
    await comes_to_show(client, a=1, b=2)
    assert (root / "a.txt").read_bytes() == text.encode()

    await client.open(root / "b.txt", text, "plaintext").diagnostics()
    baseline.write_bytes(baseline.read_bytes().replace(b"a.txt", b"b.txt"))
    await comes_to_show(client, a=2, b=1)
    baseline.write_text("{")
    await comes_to_show(client, a=2, b=2)
    await client.told("cannot be read")


async def test_only_what_is_on_disk_is_cached_and_then_needs_no_model(start, tmp_path):
    file = write(tmp_path / "p", {"a.md": TYPO}) / "a.md"
    first = await start()
    await first.initialize({"model": "small"})
    assert await first.open("untitled:1", TYPO).flagged() == ["问提"]
    buffer = first.open(file, f"甲。{TYPO}")  # as after an editor has restored unsaved changes
    assert await buffer.flagged() == ["问提"]
    buffer.edit(0, 2, "")
    assert await buffer.flagged() == ["问提"]
    assert not (tmp_path / "home" / "cache").exists()
    buffer.notify("didSave")
    await buffer.diagnostics()

    second = await start()
    await second.initialize({"model": "small"})
    assert await second.open(file, TYPO).flagged() == ["问提"]
    await second.heard("csc/status", lambda status: status["state"] == "ready")
    heard = [m for m in second.received if m.get("method") in (PUBLISH, "csc/status")]
    assert heard[-1]["method"] == "csc/status"


async def test_a_notebook_shown_as_json_is_read_as_a_notebook(start, tmp_path):
    cells = [
        {"cell_type": "markdown", "source": ["# 标题\n", "请登录帐号"]},
        {
            "cell_type": "code",
            "source": "a = 1  # 注销帐号",
            "outputs": [{"text": "这个帐号很好。"}],
        },
    ]
    source = json.dumps({"cells": cells}, indent=1)
    root = write(tmp_path / "p", {"a.ipynb": source})
    client = await start()
    await client.initialize(FIXED, [root])
    typo, fix = (json.dumps(word)[1:-1] for word in ("帐号", "账号"))
    buffer = client.open(root / "a.ipynb", source, "json")
    assert await buffer.flagged() == [typo, typo]

    await buffer.take(typo, "in all 2 places")
    assert buffer.text == source.replace(typo, fix, 2)
    buffer.change({"text": source})
    await buffer.diagnostics()
    await buffer.take(typo, "Dismiss")
    await buffer.comes_to_flag(typo)
    buffer.notify("didClose")
    assert (await check(client))["findings"] == 1


async def test_resource_files_with_escapes_or_broken_syntax(start, tmp_path):
    escaped = "a=" + json.dumps(TYPO)[1:-1]
    root = write(tmp_path / "p", {"a.properties": escaped, "b.json": '{"a": "今天天气很好。", '})
    client = await start()
    await client.initialize({"model": "small"}, [root])
    assert await check(client) == {"files": 2, "findings": 1, "unread": 1, "cancelled": False}
    assert "“问提”" in problems(client)["a.properties"][0]["message"]
    assert "JSON" in problems(client)["b.json"][0]["message"]
