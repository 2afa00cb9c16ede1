"""Bad messages, crashes and the end of the process."""

import asyncio
import sys

import pytest
from lsp_client import FIXED, SERVER, Refused

pytestmark = pytest.mark.asyncio(loop_scope="session")

SECRET = "机密帐号"


def server_whose_checker_runs(statement):
    """The real server, with a statement put before the work of its term checker."""
    script = f"""
import gc, os
from csc_core.proofreading.terms import TermChecker
from csc_lsp.main import main
real = TermChecker.check
def check(self, texts, progress=None):
    {statement}
    return real(self, texts, progress)
TermChecker.check = check
main()
"""
    return (*SERVER[:2], script, "--stdio")


async def refusal(client, method, params=None):
    with pytest.raises(Refused) as caught:
        await client.request(method, params)
    return caught.value.code


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/hover", {"position": "here"}, -32602),
        ("textDocument/codeAction", None, -32602),
        ("workspace/executeCommand", {"command": "csc.unknown"}, -32602),
        ("workspace/executeCommand", {"command": "csc.addWord", "arguments": []}, -32602),
        ("workspace/executeCommand", {"command": "csc.addWord"}, -32602),
        (
            "workspace/executeCommand",
            {"command": "csc.disableRule", "arguments": ["a", "b"]},
            -32602,
        ),
        (
            "workspace/executeCommand",
            {"command": "csc.addWord", "arguments": ["untitled:0", None, "user"]},
            -32602,
        ),
        ("textDocument/definition", None, -32601),
        ("initialize", {"capabilities": {}}, -32600),
        ("textDocument/didClose", {"textDocument": {"uri": "untitled:0"}}, -32600),
    ],
)
async def test_every_bad_request_is_answered(fixed, method, params, code):
    assert await refusal(fixed, method, params) == code


async def test_nonsense_leaves_it_running(fixed, tmp_path):
    for body, code in [(b"{", -32700), (b"", -32700), (b"[]", -32600)]:
        since = len(fixed.received)
        fixed.write(body)
        assert (await fixed.until(lambda m: "error" in m, since))["error"]["code"] == code
    fixed.notify("textDocument/didOpen", {"textDocument": SECRET})
    assert SECRET not in (await fixed.told("invalid textDocument/didOpen"))["message"]
    buffer = fixed.open(tmp_path / "a.md", "\ud83d帐号")
    assert await buffer.flagged() == ["帐号"]
    buffer.notify("didClose")
    buffer.type("。")
    assert await buffer.hover("帐号") is None


async def test_headers_in_any_case_and_order(fixed):
    body = '{"jsonrpc": "2.0", "id": "头", "method": "$/unknown"}'.encode()
    kind = b"content-type: application/vscode-jsonrpc; charset=utf8"
    fixed.process.stdin.write(b"%b\r\ncontent-length:%d\r\n\r\n%b" % (kind, len(body), body))
    assert (await fixed.until(lambda m: m.get("id") == "头"))["error"]["code"] == -32601


async def test_a_cancelled_request_is_answered(fixed, tmp_path):
    buffer = fixed.open(tmp_path / "a.md", "帐号")
    await buffer.diagnostics()
    params = {
        "textDocument": {"uri": buffer.uri},
        "range": buffer.range(0, 2),
        "context": {"diagnostics": []},
    }
    fixed.send(id="soon", method="textDocument/codeAction", params=params)
    fixed.notify("$/cancelRequest", {"id": "soon"})
    fixed.notify("$/cancelRequest", {"id": "never sent"})
    answer = await fixed.until(lambda message: message.get("id") == "soon")
    assert answer.get("result") or answer["error"]["code"] == -32800
    assert await buffer.actions("帐号")


async def test_life_cycle(start):
    client = await start()
    assert await refusal(client, "shutdown") == -32002
    from_a_later_version = {
        "general": {"positionEncodings": ["utf-7"]},
        "textDocument": {"hover": {"contentFormat": ["asciidoc", "plaintext"]}},
        "workspace": {"symbol": {"symbolKind": {"valueSet": [99]}}},
    }
    await client.initialize(FIXED, capabilities=from_a_later_version)
    assert client.encoding == "utf-16"
    buffer = client.open("file:///c%3A/%E6%96%87%E6%A1%A3/a.tex", "\\label{帐号}帐号。", "")
    assert await buffer.flagged() == ["帐号"]
    assert (await buffer.hover("帐号。"))["contents"]["kind"] == "plaintext"
    buffer.type("字")
    assert await client.request("shutdown", {}) is None
    published = buffer.published()
    await asyncio.sleep(0.2)
    assert await refusal(client, "shutdown") == -32600
    assert buffer.published() == published
    client.notify("exit", {})
    assert await client.exit_code() == 0


async def test_a_crash_in_a_handler_says_where_and_quotes_nothing(start):
    script = """
from csc_lsp.lsp.positions import Text
from csc_lsp.main import main
Text.offset = lambda self, position: {}[self.string]
main()
"""
    client = await start(command=(*SERVER[:2], script, "--stdio"))
    await client.initialize(FIXED)
    buffer = client.open("untitled:1", SECRET)
    with pytest.raises(Refused, match="internal error: KeyError at") as refused:
        await buffer.hover("帐号")
    buffer.type("。")
    told = await client.told("internal error: KeyError at")
    assert "机密" not in f"{refused.value} {told}"


async def test_stray_output_and_crashes_reach_neither_the_stream_nor_the_log(start):
    noise = "print('noise'); os.write(1, b'noise'); os.read(0, 9)"
    statement = noise + "; '机密' in texts[0] and {}[texts[0]]"
    command = server_whose_checker_runs(statement)
    client = await start(command=command, stderr=asyncio.subprocess.PIPE)
    await client.initialize(FIXED)
    client.open("untitled:1", SECRET)
    assert SECRET not in (await client.told("term checker crashed: KeyError"))["message"]
    client.notify("textDocument/didChange", {"textDocument": SECRET})
    assert await client.open("untitled:2", "帐号").flagged() == ["帐号"]
    client.notify("exit")
    log = (await client.process.stderr.read()).decode()
    assert "noise" in log and "机密" not in log and ascii("机密")[1:-1] not in log
    assert await client.exit_code() == 1


@pytest.mark.parametrize("end", ["exit", "end of input", "death of the editor"])
async def test_in_mid_check_it_answers_and_it_ends(start, end):
    pipe = asyncio.subprocess.PIPE
    editor = await asyncio.create_subprocess_exec(sys.executable, "-c", "input()", stdin=pipe)
    forever = "print('busy', flush=True); __import__('threading').Event().wait()"
    client = await start(command=server_whose_checker_runs(forever), stderr=pipe)
    await client.initialize(FIXED, processId=editor.pid)
    buffer = client.open("untitled:1", "帐号")
    await client.process.stderr.readuntil(b"busy")
    assert await buffer.hover("帐号") is None
    if end == "exit":
        await client.request("shutdown")
        client.notify("exit")
    elif end == "end of input":
        client.process.stdin.close()
    await editor.communicate(b"\n")
    assert await client.exit_code() == (0 if end == "exit" else 1)


async def test_edits_leave_nothing_behind(start):
    count = "print((gc.collect(), len(gc.get_objects()))[1], flush=True)"
    command = server_whose_checker_runs(f"'数' in texts[0] and {count}")
    client = await start(command=command, stderr=asyncio.subprocess.PIPE)
    await client.initialize(FIXED)
    counts = []
    for turn in range(2):
        buffer = client.open(f"untitled:{turn}", "帐号")
        for _ in range(500):
            buffer.change({"text": "帐号"})
            client.notify("$/setTrace", {"value": "off"})
        await buffer.diagnostics()
        buffer.notify("didClose")
        client.open("untitled:count", "数")
        counts.append(int(await client.process.stderr.readline()))
    assert counts[1] - counts[0] < 500
