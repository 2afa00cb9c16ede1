"""The real hub client and the real command, against a mock hub on loopback with tiny files."""

import hashlib
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from pathlib import Path

import pytest

from csc_core.chinese.store.hub import REPOSITORY, REVISION

CONTENT = {"vocab.txt": b"[PAD]\n", "model.safetensors": b"weights" * 1000}
PINNED = [(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in CONTENT.items()]
COMMAND = f"""
import sys
from csc_core.chinese.store import hub
from csc_lsp.main import main
hub.FILES = [hub.EncoderFile(*file) for file in {PINNED}]
hub.ANSWER_SECONDS = float(sys.argv.pop(1))
sys.exit(main())
"""
TYPO = "如果遇到问提，请联系我们。"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.requests.append((self.command, self.path, self.headers["User-Agent"]))
        hub.headers.append(str(self.headers).lower())
        data = hub.content.get(self.path.removeprefix(f"/{REPOSITORY}/resolve/{REVISION}/"))
        if failure := next(hub.failures, None):
            return self.send_error(failure)
        if data is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", hashlib.sha256(data).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        data = self.do_HEAD() or b""
        self.wfile.write(data[:100])
        if len(data) > 100 and self.server.drops:
            self.server.drops -= 1
        elif len(data) > 100:
            self.server.half_way.set()
            self.server.go_on.wait()
            self.wfile.write(data[100:])

    def log_message(self, *args):
        pass


class Hub(ThreadingHTTPServer):
    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.content, self.requests, self.headers = dict(CONTENT), [], []
        self.failures, self.drops = iter(()), 0
        self.half_way, self.go_on = threading.Event(), threading.Event()
        self.go_on.set()
        self.cache = home / "hub"
        self.env = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("HF_", "CSC_"))},
            "HF_HOME": str(home),
            "XDG_CACHE_HOME": str(home / "cache"),
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
            "no_proxy": "127.0.0.1",
        }

    def start(self, *arguments, patience=60, **env):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", COMMAND, str(patience), *arguments]
        return subprocess.Popen(command, env=self.env | env, encoding="utf-8", **pipes)

    def run(self, *arguments, text="", **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(text, timeout=180)
        assert "Traceback" not in err
        return process.returncode, out.strip(), err

    def download(self, **options):
        return self.run("model", "download", **options)


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()


@pytest.fixture
def port():
    """A socket of our own, which refuses connections until it listens and then never answers."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved


def endpoint(port):
    return f"http://127.0.0.1:{port.getsockname()[1]}"


def holds_the_encoder(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()} == CONTENT


def test_a_download_happens_once_and_sends_no_telemetry(hub):
    status, folder, err = hub.download()
    assert status == 0 and holds_the_encoder(folder) and "downloading" in err
    assert all("/resolve/" in path and "torch" not in agent for _, path, agent in hub.requests)
    hub.requests.clear()
    assert hub.download() == (0, folder, "")
    assert f": {folder}" in hub.run("model", "info")[1]
    assert hub.requests == []


@pytest.mark.parametrize("variables", [{}, {"HF_TOKEN": "hf_secret"}])
def test_no_credential_is_sent(hub, tmp_path, variables):
    (tmp_path / "token").write_text("hf_secret")  # as a login leaves it
    netrc = tmp_path / ".netrc"
    netrc.write_text("default login me password secret")
    netrc.chmod(0o600)
    status, folder, _ = hub.download(HOME=str(tmp_path), NETRC=str(netrc), **variables)
    assert status == 0 and holds_the_encoder(folder)
    assert not [sent for sent in hub.headers if "authorization" in sent or "secret" in sent]


def test_a_damaged_cache_is_repaired(hub):
    folder = hub.download()[1]
    (Path(folder) / "model.safetensors").write_bytes(b"WEIGHTS" * 1000)
    (Path(folder) / "vocab.txt").write_bytes(b"")
    assert "missing or damaged" in hub.run("model", "info")[1]
    assert hub.download()[0] == 0 and holds_the_encoder(folder)


def test_other_weights_are_refused(hub):
    hub.content["model.safetensors"] = b"WEIGHTS" * 1000
    status, _, err = hub.download()
    assert status == 2 and "model.safetensors has the wrong checksum" in err
    hub.content = CONTENT  # as after a change of mirror
    assert holds_the_encoder(hub.download()[1])


def test_a_killed_download_leaves_nothing_in_the_way(hub):
    hub.go_on.clear()
    with hub.start("model", "download") as killed:
        assert hub.half_way.wait(120)
        killed.kill()
    hub.go_on.set()
    status, folder, _ = hub.download()
    assert status == 0 and holds_the_encoder(folder)
    assert not list(hub.cache.rglob("*.incomplete"))


def test_a_dropped_connection_is_tried_again(hub):
    hub.drops = 1
    status, folder, _ = hub.download()
    assert (status, hub.drops) == (0, 0) and holds_the_encoder(folder)


def test_a_hub_that_is_busy_for_a_moment_is_asked_again(hub):
    hub.failures = iter([503, None, 429])
    assert holds_the_encoder(hub.download()[1])


@pytest.mark.parametrize("failure", [404, 503])
def test_a_mirror_that_fails(hub, failure):
    hub.failures = repeat(failure)
    status, _, err = hub.download(patience=8)
    assert status == 2 and str(failure) in err and "HF_ENDPOINT" in err


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_disk_that_fills_up(hub):
    import resource

    hub.go_on.clear()
    with hub.start("model", "download") as process:
        assert hub.half_way.wait(120)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        hub.go_on.set()
        err = process.communicate(timeout=180)[1]
    assert process.returncode == 2 and "cannot save" in err and "HF_HUB_CACHE" in err
    assert holds_the_encoder(hub.download()[1])


def test_two_at_once_fetch_each_file_once(hub):
    for process in [hub.start("model", "download") for _ in range(2)]:
        assert holds_the_encoder(process.communicate(timeout=180)[0].strip())
    assert sum(method == "GET" for method, _, _ in hub.requests) == len(CONTENT)


def test_a_hub_that_never_answers(hub, port):
    port.listen()
    status, _, err = hub.download(patience=0.2, HF_ENDPOINT=endpoint(port))
    assert status == 2 and "timed out" in err and "HF_ENDPOINT" in err


def test_a_cache_that_cannot_be_written(hub):
    hub.cache.write_text("not a folder")
    status, _, err = hub.download()
    assert status == 2 and "HF_HUB_CACHE" in err


def test_offline_mode_asks_nothing(hub):
    status, _, err = hub.download(HF_HUB_OFFLINE="1")
    assert (status, hub.requests) == (2, []) and "HF_HUB_OFFLINE" in err


def test_a_named_folder_is_checked_and_never_replaced_by_a_download(hub, tmp_path):
    (tmp_path / "vocab.txt").write_bytes(CONTENT["vocab.txt"])
    status, _, err = hub.download(CSC_ENCODER=str(tmp_path))
    assert status == 2 and "where model.safetensors is missing" in err
    (tmp_path / "model.safetensors").write_bytes(CONTENT["model.safetensors"])
    assert hub.download(CSC_ENCODER=str(tmp_path))[:2] == (0, str(tmp_path))
    assert hub.requests == []


def test_without_a_hub_auto_turns_to_small_and_says_so_once(hub, port, tmp_path):
    (tmp_path / "a.md").write_text(TYPO, "utf-8")
    arguments = ("check", "-", str(tmp_path / "a.md"), "--format", "json")
    status, out, err = hub.run(*arguments, text=TYPO, HF_ENDPOINT=endpoint(port))
    assert (status, out.count("问题"), err.count("using the small model")) == (1, 2, 1)


def test_without_a_hub_base_is_an_error(hub, port):
    status, out, err = hub.run(
        "check", "-", "--model", "base", text=TYPO, HF_ENDPOINT=endpoint(port)
    )
    assert (status, out) == (2, "") and "cannot download" in err


def test_a_document_with_no_chinese_downloads_nothing(hub):
    assert hub.run("check", "-", text="Nothing to see here.")[0] == 0
    assert hub.requests == []
