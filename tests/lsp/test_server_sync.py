"""Keeping up with an editor's documents, through a real server."""

import random
import re

import pytest
from lsp_client import FIXED, Buffer

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_random_edits_in_each_encoding(start, encoding):
    client = await start()
    await client.initialize(FIXED, capabilities={"general": {"positionEncodings": [encoding]}})
    assert client.encoding == encoding
    assert client.capabilities["textDocumentSync"]["change"] == 2
    rng = random.Random(encoding)
    pieces = ["。帐号。", "😀", "𠮷", "é", "\n", "\r", "\r\n", "\u2028", "\x0c", "\x85"]
    buffer = client.open("untitled:1", "", "plaintext")
    for _ in range(6):
        for _ in range(20):
            line, column = rng.randint(0, 12), rng.randint(0, 20)
            where = {
                "start": {"line": line, "character": column},
                "end": {"line": line + (rng.random() < 0.2), "character": column + 1},
            }
            buffer.change({"range": where, "text": "".join(rng.choices(pieces, k=3))})
        spans = [buffer.span(d["range"]) for d in await buffer.diagnostics()]
        whole = [list(match.span()) for match in re.finditer("帐号", buffer.text)]
        assert whole and [span for span in spans if span[1] - span[0] == 2] == whole
    expected = buffer.text.replace("帐号", "账号")
    await buffer.take("帐号", "in all")
    assert buffer.text == expected


async def test_a_burst_of_edits_is_answered_for_its_last_version(fixed, tmp_path):
    buffer = fixed.open(tmp_path / "a.md", "帐号")
    for _ in range(100):
        buffer.edit(0, 0, "字")
    assert await buffer.flagged() == ["帐号"]
    assert len(buffer.published()) < 50


async def test_a_fix_follows_its_text_and_goes_with_it(fixed, tmp_path):
    buffer = fixed.open(tmp_path / "a.md", "帐号甲，帐号乙。")
    stale = await buffer.diagnostics()
    buffer.edit(0, 2, "密码")
    assert await buffer.actions("密码", diagnostics=stale[:1]) == []
    buffer.edit(0, 0, "😀\n")
    await buffer.take("帐号")
    assert buffer.text == "😀\n密码甲，账号乙。"


async def test_a_document_that_is_too_large_is_refused_by_name(fixed, tmp_path):
    buffer = fixed.open(tmp_path / "huge.log", "0123456789" * 5_000_001, "log")
    await fixed.told("huge.log: too large")
    buffer.notify("didClose")


@pytest.mark.parametrize("language", ["plaintext", "markdown"])
async def test_ten_megabytes_are_checked_and_an_edit_before_the_rest(fixed, tmp_path, language):
    paragraph = "今天天气很好，我们一起去公园散步。" * 20 + "\n\n"
    text = f"帐号。\n\n{paragraph * (10**7 // len(paragraph.encode()))}"
    buffer = fixed.open(tmp_path / "novel", text, language)
    assert await buffer.flagged() == ["帐号"]
    buffer.type("😀请登录帐号。")
    first, last = await buffer.diagnostics()
    assert first["range"] == buffer.range(0, 2)
    assert last["range"] == buffer.range(len(buffer.text) - 3, len(buffer.text) - 1)
    assert await buffer.hover("帐号")
    buffer.notify("didClose")


async def test_of_too_many_findings_those_near_the_edit_are_shown(fixed, tmp_path):
    buffer = fixed.open(tmp_path / "many.txt", "帐号。\n" * 10_500, "plaintext")

    async def lines():
        return [d["range"]["start"]["line"] for d in await buffer.diagnostics()]

    assert await lines() == list(range(10_000))
    await fixed.told("many.txt: only the 10,000 findings")
    buffer.type("。")
    assert await lines() == list(range(500, 10_500))
    everywhere = next(a for a in await buffer.actions("帐号。\n。") if "in all" in a["title"])
    edits = everywhere["edit"]["changes"][buffer.uri]
    assert "10500" in everywhere["title"].replace(",", "") and len(edits) == 10_500
    changes = [{"range": edit["range"], "text": edit["newText"]} for edit in reversed(edits)]
    buffer.version += 1
    document = {"uri": buffer.uri, "version": buffer.version}
    fixed.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
    assert await lines() == []
    buffer.notify("didClose")


@pytest.mark.parametrize("remedy", ["save", "whole text"])
@pytest.mark.parametrize("fault", [{"range": "here", "text": "字"}, {"text": None}])
async def test_after_an_invalid_change_nothing_is_offered_until_the_text_is_known(
    fixed, tmp_path, fault, remedy
):
    buffer = fixed.open(tmp_path / f"{remedy}.md", "帐号。")
    other = fixed.open(tmp_path / "other.md", "帐号。")
    await buffer.diagnostics(), await other.diagnostics()
    document = {"uri": buffer.uri, "version": 2}
    fixed.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [fault]})
    buffer.text, buffer.version = "请登录帐号。", 2
    assert await buffer.actions("请") == [] and buffer.published()[-1]["diagnostics"] == []
    assert await other.actions("帐号")
    await fixed.told(f"{remedy}.md is not checked until")
    if remedy == "save":
        assert fixed.capabilities["textDocumentSync"]["save"] == {"includeText": True}
        fixed.notify("textDocument/didSave", {"textDocument": document, "text": buffer.text})
    else:
        buffer.type("好。")
        buffer.change({"text": buffer.text})
    assert await buffer.flagged() == ["帐号"]


async def test_an_untitled_buffer_that_is_emptied_after_closing_is_no_news(fixed):
    buffer = fixed.open("untitled:Untitled-1", "帐号")
    await buffer.diagnostics()
    told = fixed.all_heard("window/showMessage")
    buffer.notify("didClose")
    buffer.edit(0, 2, "")
    assert await buffer.hover("") is None
    assert fixed.all_heard("window/showMessage") == told


@pytest.mark.parametrize(("opening", "closing"), [("```", "```"), ("<!-- csc:off -->", "")])
async def test_in_a_book_what_opened_long_before_an_edit_holds(fixed, tmp_path, opening, closing):
    text = f"帐号。\n\n{opening}\n" + ("今天天气很好。" * 30 + "\n\n") * 1000
    buffer = fixed.open(tmp_path / "book.md", f"{text}\n{closing}\n")
    await buffer.diagnostics()
    buffer.edit(len(text), len(text), "请登录帐号。")
    assert await buffer.flagged() == ["帐号"]
    buffer.notify("didClose")


async def test_notebook_cells(fixed, tmp_path):
    (tmp_path / ".csc.toml").write_text('replace = {"登陆" = "登录"}', encoding="utf-8")
    notebook = {"uri": (tmp_path / "a.ipynb").as_uri(), "version": 1}
    prose, code = (
        Buffer(fixed, "cell:1", "请登陆。"),
        Buffer(fixed, "cell:2", "x = '登陆' # 先登陆"),
    )
    opened = {
        "notebookDocument": {
            **notebook,
            "notebookType": "jupyter-notebook",
            "cells": [{"kind": 1, "document": prose.uri}],
        },
        "cellTextDocuments": [prose.item("markdown")],
    }
    fixed.notify("notebookDocument/didOpen", opened)
    assert await prose.flagged() == ["登陆"]

    changes = [{"range": prose.range(1, 3), "text": "登录"}]
    prose.version = 2
    cells = {
        "structure": {
            "array": {"start": 1, "deleteCount": 0, "cells": [{"kind": 2, "document": code.uri}]},
            "didOpen": [code.item("python")],
        },
        "textContent": [{"document": {"uri": prose.uri, "version": 2}, "changes": changes}],
    }
    changed = {"notebookDocument": notebook, "change": {"cells": cells}}
    fixed.notify("notebookDocument/didChange", changed)
    assert (await prose.flagged(), await code.flagged()) == ([], ["登陆", "登陆"])

    closed = {"notebookDocument": notebook, "cellTextDocuments": [{"uri": code.uri}]}
    fixed.notify("notebookDocument/didClose", closed)
    assert await code.hover("登陆") is None
    assert code.published()[-1]["diagnostics"] == []

    as_text = (tmp_path / "b.ipynb").as_uri().replace("file://", "vscode-notebook-cell:") + "#W0"
    assert await fixed.open(as_text, "请登陆。").flagged() == ["登陆"]
