"""An editor for tests. It speaks raw JSON-RPC and counts positions on a plain string."""

import asyncio
import itertools
import json
import os
import re
import sys
from contextlib import asynccontextmanager, suppress

from csc_core import Rule

PATIENCE = 40  # seconds
SERVER = (sys.executable, "-c", "from csc_lsp.main import main; main()", "--stdio")
# A fixed checker, for tests of positions and formats. With these settings no model is loaded.
FIXED = {"model": "small", "replace": {"帐号": "账号"}, "disable": [r for r in Rule if r != "term"]}
TYPO = "如果遇到问提，请及时联系我们。"


def width(text, encoding):
    if encoding == "utf-8":
        return len(text.encode())
    return len(text) + (encoding == "utf-16") * sum(ord(c) > 0xFFFF for c in text)


def position(text, offset, encoding="utf-16"):
    lines = re.split("\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": width(lines[-1], encoding)}


def offset_of(text, where, encoding="utf-16"):
    pieces = re.split("(\r\n|\r|\n)", text)
    if 2 * where["line"] >= len(pieces):
        return len(text)
    line = pieces[2 * where["line"]]
    widths = itertools.accumulate(width(c, encoding) for c in line)
    column = sum(total <= where["character"] for total in widths)
    return len("".join(pieces[: 2 * where["line"]])) + column


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.code = error["code"]


class Client:
    def __init__(self, process):
        self.process = process
        self.received = []
        self.sections = {}  # the `csc` section of each scope
        self.encoding = "utf-16"
        self._ids = itertools.count(1)
        self._arrived = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    async def initialize(self, options, folders=(), capabilities=None, **params):
        params = {
            "processId": None,
            "capabilities": capabilities or {},
            "initializationOptions": options,
            "workspaceFolders": [{"uri": f.as_uri(), "name": f.name} for f in folders],
            "locale": "en",
            **params,
        }
        self.capabilities = (await self.request("initialize", params))["capabilities"]
        self.encoding = self.capabilities["positionEncoding"]
        self.notify("initialized", {})

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, params=None):
        self.send(method=method, params=params)

    def configure(self, **settings):
        self.notify("workspace/didChangeConfiguration", {"settings": {"csc": settings}})

    async def request(self, method, params=None):
        number, since = next(self._ids), len(self.received)
        self.send(id=number, method=method, params=params)
        response = await self.until(lambda m: m.get("id") == number, since)
        if "error" in response:
            raise Refused(response["error"])
        return response["result"]

    async def until(self, wanted, since=0):
        """The first wanted message from the index `since` on."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for message in self.received[since:]:
                    if wanted(message):
                        return message
                since = len(self.received)
                assert not self._reader.done(), f"the server is gone: {self.received[-3:]}"
                self._arrived.clear()
                await self._arrived.wait()

    async def heard(self, method, wanted=lambda params: True, since=0):
        found = await self.until(lambda m: m.get("method") == method and wanted(m["params"]), since)
        return found["params"]

    async def told(self, words):
        return await self.heard("window/showMessage", lambda params: words in params["message"])

    def all_heard(self, method):
        return [m["params"] for m in self.received if m.get("method") == method]

    def open(self, where, text, language="markdown"):
        buffer = Buffer(self, where if isinstance(where, str) else where.as_uri(), text)
        self.notify("textDocument/didOpen", {"textDocument": buffer.item(language)})
        return buffer

    async def exit_code(self):
        return await asyncio.wait_for(self.process.wait(), PATIENCE)

    async def _read(self):
        try:
            with suppress(asyncio.IncompleteReadError):
                while True:
                    header = await self.process.stdout.readuntil(b"\r\n\r\n")
                    length = int(re.match(rb"Content-Length: (\d+)\r\n", header)[1])
                    self._receive(json.loads(await self.process.stdout.readexactly(length)))
        finally:
            self._arrived.set()

    def _receive(self, message):
        if message.get("method") == "workspace/configuration":
            scopes = [item.get("scopeUri") for item in message["params"]["items"]]
            self.send(id=message["id"], result=[self.sections.get(scope) for scope in scopes])
        elif message.get("method") == "window/showMessageRequest":
            pass  # the test presses a button
        elif "method" in message and "id" in message:
            self.send(id=message["id"], result=None)
        self.received.append(message)
        self._arrived.set()


class Buffer:
    def __init__(self, client, uri, text):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.since = len(client.received)

    def item(self, language):
        return {"uri": self.uri, "languageId": language, "version": self.version, "text": self.text}

    def range(self, start, end):
        encoding = self.client.encoding
        return {
            "start": position(self.text, start, encoding),
            "end": position(self.text, end, encoding),
        }

    def span(self, where):
        return [offset_of(self.text, where[end], self.client.encoding) for end in ("start", "end")]

    def change(self, *changes):
        for change in changes:
            start, end = self.span(change["range"]) if "range" in change else (0, len(self.text))
            self.text = self.text[:start] + change["text"] + self.text[end:]
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        params = {"textDocument": document, "contentChanges": changes}
        self.client.notify("textDocument/didChange", params)

    def edit(self, start, end, text):
        self.change({"range": self.range(start, end), "text": text})

    def type(self, text):
        self.edit(len(self.text), len(self.text), text)

    def notify(self, event):
        self.client.notify(f"textDocument/{event}", {"textDocument": {"uri": self.uri}})

    def published(self):
        heard = self.client.all_heard("textDocument/publishDiagnostics")
        return [params for params in heard if params["uri"] == self.uri]

    def texts(self, diagnostics):
        return [self.text[slice(*self.span(d["range"]))] for d in diagnostics]

    async def diagnostics(self, wanted=lambda diagnostics: True):
        """The next diagnostics of the current version."""
        message = await self.client.until(
            lambda m: (
                m.get("method") == "textDocument/publishDiagnostics"
                and (m["params"]["uri"], m["params"].get("version")) == (self.uri, self.version)
                and wanted(m["params"]["diagnostics"])
            ),
            self.since,
        )
        self.since = self.client.received.index(message, self.since) + 1
        return message["params"]["diagnostics"]

    async def flagged(self):
        return self.texts(await self.diagnostics())

    async def comes_to_flag(self, *texts):
        await self.diagnostics(lambda diagnostics: self.texts(diagnostics) == list(texts))

    async def actions(self, at, **context):
        """The code actions with the cursor before the first `at`."""
        cursor = self.text.index(at)
        params = {
            "textDocument": {"uri": self.uri},
            "range": self.range(cursor, cursor),
            "context": {"diagnostics": [], **context},
        }
        return await self.client.request("textDocument/codeAction", params)

    async def hover(self, at):
        where = position(self.text, self.text.index(at), self.client.encoding)
        params = {"textDocument": {"uri": self.uri}, "position": where}
        return await self.client.request("textDocument/hover", params)

    async def take(self, at, title=""):
        """Take the first action whose title holds `title`."""
        action = next(a for a in await self.actions(at) if title in a["title"])
        if "data" in action:
            action = await self.client.request("codeAction/resolve", action)
        if "command" in action:
            await self.client.request("workspace/executeCommand", action["command"])
        else:
            edits = reversed(action["edit"]["changes"][self.uri])
            self.change(*({"range": e["range"], "text": e["newText"]} for e in edits))


def environment(home, **variables):
    """That of a user with no dictionary, whose server may download nothing."""
    own = {"XDG_CONFIG_HOME": str(home), "CSC_CACHE_DIR": f"{home}/cache", "HF_HUB_OFFLINE": "1"}
    return {**os.environ, **own, **variables}


@asynccontextmanager
async def running(home, command=SERVER, stderr=None, **variables):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, stderr=stderr, env=environment(home, **variables)
    )
    try:
        yield Client(process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
