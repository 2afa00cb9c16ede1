"""The extension's settings and strings stay in step with the server and with each other."""

import json
import re

import pytest
from manifests import generated
from real_editors import EDITORS

EXTENSION = EDITORS / "vscode"


def read(name):
    return (EXTENSION / name).read_text(encoding="utf-8")


def test_the_generated_files_are_current():
    stale = [file.name for file, text in generated() if file.read_text(encoding="utf-8") != text]
    assert stale == [], "run tools/manifests.py"


@pytest.mark.parametrize(
    "strings", ["package.nls.json", "package.nls.zh-cn.json", "package.nls.zh-tw.json"]
)
def test_the_manifest_is_translated(strings):
    assert set(re.findall(r'"%(.+?)%"', read("package.json"))) == set(json.loads(read(strings)))


def test_the_code_is_translated():
    code = "".join(read(file) for file in (EXTENSION / "src").glob("*.ts"))
    chinese = json.loads(read("l10n/bundle.l10n.zh-cn.json"))
    assert set(re.findall(r'l10n\.t\(\s*"(.+?)"', code)) == set(chinese)


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in read("package-lock.json")
