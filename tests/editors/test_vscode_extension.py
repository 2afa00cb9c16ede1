"""The built .vsix in real VS Code (code-server), driven in Chromium by test/session.mjs."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sysconfig
from contextlib import contextmanager

from prerequisites import missing
from real_editors import EDITORS, PATIENCE, RIGHT, WRONG, environment, program, wait_for

EXTENSION = EDITORS / "vscode"
TYPO = "如果遇到问提，请及时联系我们。"

# Each holds the typo once in prose. All but the subtitles hold it in markup or code as well.
FORMATS = {
    "page.mdx": f"export const note = '{TYPO}'\n\n{TYPO}\n",
    "paper.tex": f"\\label{{{TYPO}}}\n\n{TYPO}\n",
    "paper.typ": f'#let note = "{TYPO}"\n\n{TYPO}\n',
    "page.rst": f"``{TYPO}``\n\n{TYPO}\n",
    "page.html": f'<p id="{TYPO}">\n{TYPO}</p>\n',
    "code.py": f"{TYPO[:6]} = 1\n# {TYPO}\n",
    "film.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{TYPO}\n",
    "film.vtt": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{TYPO}\n",
}
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {"language_info": {"name": "python"}},
    "cells": [{"cell_type": "code", "metadata": {}, "outputs": [], "source": FORMATS["code.py"]}],
}
GUIDE = """\
# 安装指南

我们己经完成了新版本的测试，现在可以放心升级。

如果遇到问提，请及时联系我们。
"""
# None of the extension's own.
USER_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.fontFamily": "WenQuanYi Micro Hei Mono",
    "editor.fontSize": 18,
    "editor.minimap.enabled": False,
    "editor.unicodeHighlight.ambiguousCharacters": False,
    "editor.unicodeHighlight.nonBasicASCII": False,
    "editor.unusualLineTerminators": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "scm.autoReveal": False,
    "security.workspace.trust.banner": "never",
    "security.workspace.trust.startupPrompt": "never",
    "workbench.editor.useModal": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
# Either would stop all checking, so squiggles in Restricted Mode show that both are ignored.
WORKSPACE_SETTINGS = {"csc.path": "./absent/csc-lsp", "csc.model": "./absent"}
MULTI_ROOT = {
    "both.code-workspace": {"folders": [{"path": "strict"}, {"path": "lenient"}]},
    "strict/strict.md": GUIDE,
    "lenient/lenient.md": GUIDE,
    "lenient/.vscode/settings.json": {"csc.words": ["己经"]},
}
LAUNCHER = f"""#!/bin/sh
echo $$ >"$0.pid"
exec {shlex.quote(sysconfig.get_path("scripts"))}/csc-lsp "$@"
"""


def write(folder, files):
    for name, content in files.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        file.write_text(text, encoding="utf-8")


@contextmanager
def vscode(home, vsix, hub):
    """Install the extension and serve VS Code on loopback. Yields its URL."""
    write(home, {"data/User/settings.json": USER_SETTINGS})
    command = [program("code-server"), "--user-data-dir=data", "--extensions-dir=extensions"]
    env = environment(home) | {"EXTENSIONS_GALLERY": "{}", "SHELL": "/bin/sh", "HF_ENDPOINT": hub}
    del env["HF_HUB_OFFLINE"]
    env["PATH"] = os.pathsep.join(
        folder
        for folder in env["PATH"].split(os.pathsep)
        if not any(shutil.which(name, path=folder) for name in ("csc-lsp", "uv"))
    )
    write(home, {".profile": f"export PATH={shlex.quote(env['PATH'])}"})  # it asks a login shell
    options = {"cwd": home, "env": env}
    # code-server's launcher splits its arguments at spaces, so paths are relative.
    (home / vsix.name).write_bytes(vsix.read_bytes())
    subprocess.run(
        [*command, "--install-extension", vsix.name], check=True, timeout=PATIENCE, **options
    )
    command += ["--bind-addr=127.0.0.1:0", "--auth=none"]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    log = home / "code-server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            command, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        address = re.compile(r"http://127\.0\.0\.1:\d+/")
        yield wait_for(lambda: address.search(log.read_text()), log.read_text)[0]
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def test_a_new_user_gets_from_the_vsix_to_a_fixed_typo(tmp_path):
    vsix = EXTENSION / "csc-lsp.vsix"
    if not vsix.exists():
        missing("needs the built extension: source .ci/editors")
    project = tmp_path / "project"
    write(project, FORMATS | {"guide.md": GUIDE, "cells.ipynb": NOTEBOOK})
    write(project, {".vscode/settings.json": WORKSPACE_SETTINGS})
    (project / "crlf.md").write_bytes(WRONG)
    subprocess.run([program("git"), "init", "--quiet", project], check=True)

    (project / "part").mkdir()
    write(tmp_path, MULTI_ROOT | {"launcher": LAUNCHER})
    (tmp_path / "launcher").chmod(0o755)

    home, session = tmp_path / "home", EXTENSION / "test" / "session.mjs"
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))  # it does not listen, so it refuses every connection
        with vscode(home, vsix, f"http://127.0.0.1:{hub.getsockname()[1]}") as url:
            subprocess.run(
                [program("node"), session, url, home / "data" / "User", *FORMATS],
                cwd=tmp_path,
                env=os.environ | {"CHROMIUM": program("chromium")},
                check=True,
                timeout=5 * PATIENCE,
            )

    assert (project / "crlf.md").read_bytes() == re.sub(b"\r(?!\n)", b"\r\n", RIGHT)  # its way
