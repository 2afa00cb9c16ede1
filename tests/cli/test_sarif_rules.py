"""SARIF's rules come from the rule table, and its levels from the `severity` setting."""

import json
import subprocess
import sys
from pathlib import Path

from csc_core import Rule


def test_rules_are_described_and_levels_follow_the_settings(tmp_path):
    others = json.dumps([rule for rule in Rule if rule != Rule.TERM])
    settings = (
        f'disable = {others}\nreplace = {{ "帐号" = "账号" }}\nseverity = {{ term = "hint" }}'
    )
    (tmp_path / ".csc.toml").write_text(settings, encoding="utf-8")
    (tmp_path / "a.md").write_text("帐号", encoding="utf-8")
    command = [Path(sys.executable).with_name("csc-lsp"), "check", "a.md", "--format", "sarif"]
    [run] = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)["runs"]
    [result] = run["results"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (result["level"], rule["defaultConfiguration"]["level"]) == ("note", "warning")
    assert rule["fullDescription"]["text"] == Rule.TERM.about.finds
    assert Rule.TERM.about.explanation in rule["help"]["text"]
