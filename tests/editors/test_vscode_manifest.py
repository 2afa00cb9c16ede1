"""The extension's settings and strings stay in step with the server and with each other."""

import json
import re

import pytest
from manifests import generated
from messages import extension_texts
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
def test_the_manifest_has_all_its_texts(strings):
    assert set(re.findall(r'"%(.+?)%"', read("package.json"))) == set(json.loads(read(strings)))


@pytest.mark.parametrize("locale", ["zh-cn", "zh-tw"])
def test_no_text_is_left_in_english(locale):
    code = "".join(read(file) for file in (EXTENSION / "src").rglob("*.ts"))
    assert not re.search(r'l10n\.t\(\s*[^"\s]', code), "the catalogue takes only literals"
    bundle = json.loads(read(f"l10n/bundle.l10n.{locale}.json"))
    assert [text for text in extension_texts() if bundle[text] == text] == []
    english = json.loads(read("package.nls.json"))
    chinese = json.loads(read(f"package.nls.{locale}.json"))
    assert [name for name, text in english.items() if chinese[name] == text] == []


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in read("package-lock.json")
