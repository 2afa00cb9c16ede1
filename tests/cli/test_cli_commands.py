"""The smaller commands, and what only a real process shows."""

import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from subprocess import PIPE

import pytest

from csc_core.chinese.store.hub import download_encoder
from csc_lsp.cli import progress

COMMAND = str(Path(sys.executable).with_name("csc-lsp"))
WATCHED = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(99))
from csc_lsp.main import main
status = main()
print("torch" in sys.modules, file=sys.stderr)
sys.exit(status)
"""


def test_help_and_version(csc):
    assert csc("--version").out == f"csc-lsp {version('csc-lsp')}\n"
    assert "Mend typos" in csc("--help").out
    assert "chinese" in csc("train", "--help").out
    assert [csc(*arguments).status for arguments in [(), ("typo",), ("eval",)]] == [2, 2, 2]


def test_a_missing_extra_is_installed_by_path(csc, monkeypatch):
    monkeypatch.setitem(sys.modules, "csc_lsp.cli.commands.train_chinese", None)
    outcome = csc("train", "chinese")
    assert outcome.status == 2 and 'pip install ".[train]"' in outcome.err


def test_words_proposes_repeated_terms_that_no_dictionary_has(csc, write):
    uses = [
        "我们使用{}表示标签。",
        "{}的长度等于类别数。",
        "把输入变成{}，然后计算。",
        "这里的{}很稀疏。",
    ]
    write("a.md", "\n\n".join(use.format("隐状态") for use in uses))
    assert csc("words", ".", "--counts").out == "隐状态\t4\n"
    write(".csc-words.txt", csc("words", ".").out)
    outcome = csc("words", ".")
    assert (outcome.status, outcome.out) == (0, "")


def test_a_long_run_shows_a_bar_on_a_terminal(csc, write, terms_only, monkeypatch):
    write("a.md", "帐号")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    assert "checking" not in csc("check", ".").err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    outcome = csc("check", ".", "--format", "json")
    assert "checking: " in outcome.err and len(outcome.findings) == 1


def test_the_c_locale(write, terms_only):
    write("文 档/说明.md", "帐号")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = [COMMAND, "check", ".", "--format", "json"]
    finding = json.loads(subprocess.run(arguments, env=os.environ | ascii_only, stdout=PIPE).stdout)
    assert (finding["path"], finding["text"]) == ("文 档/说明.md", "帐号")


@pytest.mark.parametrize(
    ("stop", "status"),
    [(lambda p: p.stdout.close(), 141), (lambda p: p.send_signal(signal.SIGINT), 130)],
    ids=["closed pipe", "ctrl-c"],
)
def test_stopping_prints_no_traceback(write, terms_only, stop, status):
    write("a.txt", "帐号\n" * 5000)  # more output than a pipe holds
    with subprocess.Popen(
        [COMMAND, "check", "a.txt", "--format", "json"],
        stdout=PIPE,
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        stop(process)
        if not process.stdout.closed:
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", status)


@pytest.mark.skipif(sys.platform != "linux", reason="writes to /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status", "said"),
    [(">/dev/full", 2, "No space left on device\n"), (">&-", 1, "in 1 file\n"), ("2>&-", 1, "")],
)
def test_output_that_cannot_be_written(write, terms_only, redirection, status, said):
    write("a.txt", "帐号")
    command = ["sh", "-c", f'"$0" check a.txt {redirection}', COMMAND]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status and done.stderr.endswith(said)


@pytest.mark.parametrize(
    ("text", "model", "status"),
    [("遇到问提请联系我们。", "small", 1), ("遇到问提请联系我们。", "auto", 1), ("Hi.", "auto", 0)],
)
def test_checking_opens_no_socket_and_only_chinese_loads_torch(write, text, model, status):
    download_encoder()
    write("a.md", text)
    command = [sys.executable, "-c", WATCHED, "check", "a.md", "--model", model]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.split()[-1:]) == (status, [str(bool(status))])
