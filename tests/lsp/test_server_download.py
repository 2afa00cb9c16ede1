"""`auto` against a mock hub on loopback."""

import shutil
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from lsp_client import PATIENCE, TYPO
from prerequisites import missing

from csc_core.chinese.store import hub

pytestmark = pytest.mark.asyncio(loop_scope="session")

PROGRESS = {"window": {"workDoneProgress": True}}


class MockHub(ThreadingHTTPServer):
    """Serves the files in `folder`, or else has none, and answers nothing until `go` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.go, self.asked = None, threading.Event(), []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.go.wait(PATIENCE)
        with suppress(ConnectionError):
            if self.server.folder is None:
                self.send_error(404)
                return
            file = self.server.folder / self.path.rpartition("/")[2]
            self.send_response(200)
            self.send_header("Content-Length", str(file.stat().st_size))
            self.end_headers()
            with file.open("rb") as stream:
                shutil.copyfileobj(stream, self.wfile)

    def log_message(self, *args):
        pass


@pytest.fixture
def mock_hub():
    with MockHub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.go.set()
        server.shutdown()


@pytest.fixture
def start_new(start, mock_hub, tmp_path):
    """Starts a server on a machine that has downloaded nothing."""
    yield lambda: start(
        HF_ENDPOINT=f"http://127.0.0.1:{mock_hub.server_port}",
        MODELSCOPE_DOMAIN=f"http://127.0.0.1:{mock_hub.server_port}",
        XDG_CACHE_HOME=str(tmp_path / "cache"),
        HF_HUB_OFFLINE="0",
        HF_HOME=str(tmp_path / "hf"),
        HF_HUB_CACHE=str(tmp_path / "hf" / "hub"),
        CSC_ENCODER="",
        no_proxy="127.0.0.1",
    )
    shutil.rmtree(tmp_path / "hf", ignore_errors=True)


async def checks_with_small_while_downloading(client):
    await client.initialize({}, capabilities=PROGRESS)
    buffer = client.open("untitled:1", TYPO)
    assert await buffer.flagged() == ["问提"]
    status = client.all_heard("csc/status")[-1]
    assert (status["state"], status["model"], status["percent"]) == ("downloading", "small", 0)
    assert status["standsInFor"] == "base"
    await client.heard("$/progress", lambda params: params["value"]["kind"] == "begin")
    return buffer


async def test_a_failed_download_leaves_small_and_says_so(start_new, mock_hub):
    client = await start_new()
    buffer = await checks_with_small_while_downloading(client)
    mock_hub.go.set()
    assert "cannot download" in (await client.told("small model"))["message"]
    assert client.all_heard("$/progress")[-1]["value"]["kind"] == "end"
    buffer.type("谢谢。")
    assert await buffer.flagged() == ["问提"]
    status = client.all_heard("csc/status")[-1]
    assert (status["state"], status["standsInFor"]) == ("ready", "base")
    assert "cannot download" in status["message"]
    assert len(client.all_heard("window/showMessage")) == 1

    client.notify("workspace/didChangeConfiguration", {"settings": {"csc": {"model": "base"}}})
    await client.heard("csc/status", lambda status: status["state"] == "error")


async def test_a_finished_download_switches_to_base(start_new, mock_hub):
    mock_hub.folder = hub.encoder_folder()
    if mock_hub.folder is None:
        missing("needs the encoder: run `csc-lsp model download`")
    client = await start_new()
    buffer = await checks_with_small_while_downloading(client)
    mock_hub.go.set()
    assert await buffer.flagged() == ["问提"]
    status = client.all_heard("csc/status")[-1]
    assert (status["state"], status["model"]) == ("ready", "base") and "standsInFor" not in status
    percentages = [params["value"].get("percentage") for params in client.all_heard("$/progress")]
    assert len(percentages) > 3 and percentages[:-1] == sorted(percentages[:-1])


async def test_the_notice_has_a_button_for_each_source(start_new, mock_hub):
    async def notice(since):
        return await client.until(lambda m: m.get("method") == "window/showMessageRequest", since)

    encoder = hub.encoder_folder() or missing("needs the encoder: run `csc-lsp model download`")
    mock_hub.go.set()
    client = await start_new()
    await client.initialize({}, capabilities={"window": {"showMessage": {}}})
    client.open("untitled:1", TYPO)
    first = await notice(0)
    modelscope, *others = first["params"]["actions"]
    assert "small model" in first["params"]["message"] and len(others) == 2
    since = len(client.received)
    client.send(id=first["id"], result=modelscope)
    second = await notice(since)  # that failed too
    mock_hub.folder = encoder
    client.send(id=second["id"], result=modelscope)
    await client.heard("csc/status", lambda s: (s["state"], s["model"]) == ("ready", "base"))
    assert mock_hub.asked[-1].startswith("/models/")
    assert len(client.all_heard("window/showMessageRequest")) == 2


async def test_the_command_downloads_from_the_source_that_it_names(start_new, mock_hub):
    mock_hub.go.set()
    client = await start_new()
    await client.initialize({"model": "small"})
    command = {"command": "csc.downloadModel", "arguments": ["modelscope"]}
    await client.request("workspace/executeCommand", command)
    await client.told("404")
    assert mock_hub.asked == [f"/models/{hub.REPOSITORY}/resolve/master/vocab.txt"]


async def test_a_repository_cannot_start_a_download_that_the_user_ruled_out(
    start_new, mock_hub, tmp_path
):
    (tmp_path / ".csc.toml").write_text('model = "base"')
    client = await start_new()
    await client.initialize({"model": "small"})
    client.open(tmp_path / "a.md", TYPO)
    await client.told("csc-lsp model download")
    assert mock_hub.asked == []


async def test_nor_can_chinese_that_is_written_as_entities(start_new, mock_hub, tmp_path):
    (tmp_path / ".csc.toml").write_text('model = "base"')
    client = await start_new()
    await client.initialize({"model": "small"})
    client.open(tmp_path / "a.md", TYPO.encode("ascii", "xmlcharrefreplace").decode())
    await client.told("csc-lsp model download")
    assert mock_hub.asked == []
