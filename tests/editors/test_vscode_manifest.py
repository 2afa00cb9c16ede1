"""The extension's settings and strings stay in step with the server and with each other."""

import json
import re
from importlib.resources import files

import pytest
from real_editors import EDITORS

from csc_core import Rule, Settings

EXTENSION = EDITORS / "vscode"


def read(name):
    return (EXTENSION / name).read_text(encoding="utf-8")


def declared_settings():
    properties = json.loads(read("package.json"))["contributes"]["configuration"]["properties"]
    return {key.removeprefix("csc."): schema for key, schema in properties.items()}


def test_every_setting_is_declared_with_the_servers_default():
    shown = {key: schema["default"] for key, schema in declared_settings().items() if key != "path"}
    keys = json.loads(files("csc_core").joinpath("data/settings.schema.json").read_bytes())
    defaults = {key: getattr(Settings(), key) for key in keys["properties"]}
    assert shown == json.loads(json.dumps(defaults))


@pytest.mark.parametrize("key", ["enable", "disable"])
def test_every_rule_can_be_chosen(key):
    assert declared_settings()[key]["items"]["enum"] == list(Rule)


@pytest.mark.parametrize("strings", ["package.nls.json", "package.nls.zh-cn.json"])
def test_the_manifest_is_translated(strings):
    assert set(re.findall(r'"%(.+?)%"', read("package.json"))) == set(json.loads(read(strings)))


def test_the_code_is_translated():
    code = "".join(read(file) for file in (EXTENSION / "src").glob("*.ts"))
    chinese = json.loads(read("l10n/bundle.l10n.zh-cn.json"))
    assert set(re.findall(r'l10n\.t\(\s*"(.+?)"', code)) == set(chinese)


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in read("package-lock.json")
