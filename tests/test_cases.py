"""Each case in cases.jsonl, with each model: the first suggestions give just the expected text."""

import json
import tomllib
from functools import cache
from pathlib import Path

import pytest

from csc_core import Engine
from csc_core.containers import open_container

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_bytes().splitlines()]
KNOWN_FAILURES = tomllib.loads((HERE / "known_failures.toml").read_text(encoding="utf-8"))


@cache
def engine(model):
    return Engine({"model": model})


def runs():
    known = pytest.mark.xfail(raises=AssertionError, reason="in known_failures.toml")
    for model, failures in KNOWN_FAILURES.items():
        for case in CASES:
            marks = known if case["id"] in failures else ()
            yield pytest.param(model, case, marks=marks, id=f"{model}-{case['id']}")


@pytest.mark.parametrize(("model", "case"), list(runs()))
def test_case(model, case):
    file = open_container(Path(case["file_name"]), case["text"].encode())
    expected = mended = file.source
    for typo in case["expected"]:
        expected = expected.replace(typo["wrong"], typo["right"])
    findings = engine(model).check_sections(file.text, file.sections)
    for found in map(file.to_source, reversed(findings)):
        fix = found.suggestions[0] if found.suggestions else "\N{REPLACEMENT CHARACTER}"
        mended = mended[: found.start] + fix + mended[found.end :]
    assert mended == expected


def test_every_known_failure_is_a_case():
    listed = {name for failures in KNOWN_FAILURES.values() for name in failures}
    assert listed <= {case["id"] for case in CASES}
