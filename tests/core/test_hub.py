"""The real command, against a mock hub on loopback with tiny files."""

import hashlib
import os
import re
import select
import socket
import socketserver
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from pathlib import Path

import pytest

from csc_core.chinese.store.hub import REPOSITORY, REVISION

CONTENT = {"vocab.txt": b"[PAD]\n", "model.safetensors": b"weights" * 1000}
PINNED = [(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in CONTENT.items()]
COMMAND = f"""
import dataclasses, os, sys
from csc_core.chinese.store import hub, sources, transfer
from csc_lsp.main import main
hub.FILES = [hub.EncoderFile(*file) for file in {PINNED}]
transfer.SILENCE_SECONDS, transfer.PAUSES = float(sys.argv.pop(1)), (0, 0, 0)
mirror = dataclasses.replace(sources.SITES["mirror"], address=os.environ["MOCK_HUB"])
sources.SITES["mirror"] = mirror
sys.exit(main())
"""
TYPO = "如果遇到问提，请联系我们。"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.path, self.headers["Range"]))
        hub.headers.append(str(self.headers).lower())
        data = hub.content.get(self.path.removeprefix(hub.folder))
        if failure := next(hub.failures, None) or (data is None and 404):
            return self.send_error(failure)
        resumes = hub.resumes and self.headers["Range"]
        data = data[int(resumes[6:-1]) :] if resumes else data
        self.send_response(206 if resumes else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[:100])
        if len(data) > 100 and hub.drops:
            hub.drops -= 1
        elif len(data) > 100:
            hub.half_way.set()
            if not (resumes and hub.recovers):
                hub.go_on.wait()
            self.wfile.write(data[100:])
        return None

    def log_message(self, *args):
        pass


class Hub(ThreadingHTTPServer):
    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.content, self.requests, self.headers = dict(CONTENT), [], []
        self.failures, self.drops = iter(()), 0
        self.folder, self.resumes, self.recovers = f"/{REPOSITORY}/resolve/{REVISION}/", True, False
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.half_way, self.go_on = threading.Event(), threading.Event()
        self.go_on.set()
        self.cache = home / "hub"
        self.env = {
            **{k: v for k, v in os.environ.items() if not re.match("(?i)HF_|CSC_|.*_proxy$", k)},
            "HF_HOME": str(home),
            "XDG_CACHE_HOME": str(home / "cache"),
            **dict.fromkeys(("HF_ENDPOINT", "MODELSCOPE_DOMAIN", "MOCK_HUB"), self.address),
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

    def download(self, *arguments, **options):
        return self.run("model", "download", *arguments, **options)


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


def test_a_download_happens_once(hub):
    status, folder, err = hub.download()
    assert status == 0 and holds_the_encoder(folder) and "downloading" in err
    hub.requests.clear()
    assert hub.download() == (0, folder, "")
    assert f": {folder}" in hub.run("model", "info")[1]
    assert hub.requests == []


def test_no_credential_is_sent(hub, tmp_path):
    (tmp_path / "token").write_text("hf_secret")  # as a login leaves it
    netrc = tmp_path / ".netrc"
    netrc.write_text("default login me password secret")
    netrc.chmod(0o600)
    variables = {"HF_TOKEN": "hf_secret", "HF_ENDPOINT": hub.address.replace("//", "//me:secret@")}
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


@pytest.mark.parametrize("resumes", [True, False])
def test_a_dropped_connection_goes_on_with_one_notice(hub, resumes):
    hub.drops, hub.resumes = 1, resumes
    status, folder, err = hub.download()
    assert (status, hub.requests[-1][1]) == (0, "bytes=100-") and holds_the_encoder(folder)
    (notice,) = [line for line in err.splitlines() if "trying again" in line]
    assert notice.startswith("csc-lsp: the download was interrupted")


def test_the_next_run_goes_on_from_another_source(hub):
    hub.drops = 4
    assert hub.download()[0] == 2
    hub.requests.clear()
    assert holds_the_encoder(hub.download("--from", "mirror")[1])
    assert [asked for _, asked in hub.requests] == ["bytes=400-"]


def test_a_wrong_beginning_from_an_earlier_run_is_thrown_away(hub):
    hub.drops, hub.content["model.safetensors"] = 4, b"WEIGHTS" * 1000
    assert hub.download()[0] == 2
    hub.content = CONTENT
    assert holds_the_encoder(hub.download()[1])


@pytest.mark.parametrize("recovers", [True, False])
def test_a_stall_in_mid_file(hub, recovers):
    hub.go_on.clear()
    hub.recovers = hub.resumes = recovers
    status, _, err = hub.download(patience=1, HF_HUB_DOWNLOAD_TIMEOUT="300")
    assert (status, len(hub.requests)) == (0 if recovers else 2, 3) and "timed out" in err


@pytest.mark.parametrize(
    ("source", "folder"),
    [
        ("modelscope", f"/models/{REPOSITORY}/resolve/master/"),
        ("{}/hub/", f"/hub/{REPOSITORY}/resolve/{REVISION}/"),
        ("{}/files", "/files/"),
    ],
)
def test_other_sources(hub, port, source, folder):
    hub.folder = folder
    out = hub.download("--from", source.format(hub.address), HF_ENDPOINT=endpoint(port))[1]
    assert holds_the_encoder(out)


def test_an_unknown_source(hub):
    status, _, err = hub.download("--from", "modelscop")
    assert (status, hub.requests) == (2, []) and "modelscope" in err


def test_a_socks_proxy(hub, port):
    class Socks(socketserver.BaseRequestHandler):
        """Leads to the mock hub, whatever it is asked for."""

        def handle(self):
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                self.request.recv(512)
                self.request.sendall(reply)
            with socket.create_connection(hub.server_address) as far:
                other = {far: self.request, self.request: far}
                while data := (ready := select.select([*other], [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        address = f"socks5://127.0.0.1:{proxy.server_address[1]}"
        out = hub.download(all_proxy=address, no_proxy="", HF_ENDPOINT=endpoint(port))[1]
        proxy.shutdown()
    assert holds_the_encoder(out)


def test_a_copy_that_the_hubs_own_client_made_is_used(hub):
    repository = hub.cache / f"models--{REPOSITORY.replace('/', '--')}"
    snapshot = repository / "snapshots" / REVISION
    snapshot.mkdir(parents=True)
    (repository / "blobs").mkdir()
    for name, _, digest in PINNED:
        (repository / "blobs" / digest).write_bytes(CONTENT[name])
        (snapshot / name).symlink_to(f"../../blobs/{digest}")
    assert hub.download()[:2] == (0, str(snapshot)) and hub.requests == []


def test_a_hub_that_is_busy_for_a_moment_is_asked_again(hub):
    hub.failures = iter([503, None, 429, 502])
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
    assert len(hub.requests) == len(CONTENT)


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


def test_auto_does_not_ask_a_hub_that_just_failed(hub, tmp_path):
    hub.failures = repeat(404)
    assert hub.download()[0] == 2
    hub.requests.clear()
    status, _, err = hub.run("check", "-", text=TYPO)
    assert (status, hub.requests) == (1, []) and "--from modelscope" in err
    assert hub.run("check", "-", "--model", "base", text=TYPO)[0] == 2 and len(hub.requests) == 1
    (note,) = (tmp_path / "cache").rglob("unreachable/*")
    os.utime(note, (time.time() - 3700,) * 2)
    assert hub.run("check", "-", text=TYPO)[0] == 1 and len(hub.requests) == 2


def test_without_a_hub_base_is_an_error(hub, port):
    status, out, err = hub.run(
        "check", "-", "--model", "base", text=TYPO, HF_ENDPOINT=endpoint(port)
    )
    assert (status, out) == (2, "") and "cannot download" in err


def test_a_document_with_no_chinese_downloads_nothing(hub):
    assert hub.run("check", "-", text="Nothing to see here.")[0] == 0
    assert hub.requests == []
