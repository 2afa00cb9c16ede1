"""`csc-lsp train chinese`, `csc-lsp eval chinese` and model folders, through the real command."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from csc_core import Engine
from csc_core.chinese.store.folders import load_model, model_folder
from csc_core.errors import CscError, ModelError
from csc_core.training.chinese.run import prepare

COMMAND = Path(sysconfig.get_path("scripts")) / "csc-lsp"
# A team whose product is called 问提, which the shipped model takes for a typo.
TEAM_TEXT = "\n\n".join(
    f"{who}{verb}问提，{then}。"
    for who in ("如果", "用户", "我们", "管理员")
    for verb in ("遇到", "打开", "安装", "升级")
    for then in ("请先登录", "请联系客服", "就能看到首页")
)


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8", check=False)


def seen(folder):
    return int(load_file(folder / "checkpoint.safetensors")["seen"])


def test_an_adapted_model_learns_a_teams_term_and_training_resumes(tmp_path):
    (tmp_path / "team.md").write_text(TEAM_TEXT, encoding="gb18030")
    (tmp_path / "pairs.tsv").write_text("请先登路系统。\t请先登录系统。\n", encoding="utf-8")
    data, out = [tmp_path / "team.md", tmp_path / "pairs.tsv"], tmp_path / "模型"
    done = run("train", "chinese", *data, "--model", "small", "--out", out, "--tokens", "4000")
    assert done.returncode == 0, done.stderr
    first = seen(out)
    training = prepare(data, out, "small", from_scratch=False, tokens=first + 1, device="cpu")
    assert len(list(training.trainer.steps(training.examples, training.schedule))) == 1
    assert seen(out) > first >= 4000

    source = "如果遇到问提，请联系我们。我们己经完成了测试。"
    flagged = [
        [source[f.start : f.end] for f in Engine({"model": model}).check(source, "plaintext")]
        for model in ("small", str(out))
    ]
    assert flagged == [["问提", "己经"], ["己经"]]


def test_training_from_scratch_lowers_the_loss(tmp_path):
    (tmp_path / "text.txt").write_text(TEAM_TEXT, encoding="utf-8")
    training = prepare(
        [tmp_path / "text.txt"],
        tmp_path / "out",
        "small",
        from_scratch=True,
        tokens=30_000,
        device="cpu",
    )
    losses = list(training.trainer.steps(training.examples, training.schedule))
    assert losses[-1] < 0.9 * losses[0]


@pytest.mark.parametrize(
    ("text", "out", "message"),
    [("Only English.", "new", "too little Chinese"), (TEAM_TEXT, ".", "is not empty")],
)
def test_training_refuses(tmp_path, text, out, message):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    with pytest.raises(CscError, match=message):
        prepare(
            [tmp_path / "a.txt"],
            tmp_path / out,
            "small",
            from_scratch=False,
            tokens=1,
            device="cpu",
        )
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_eval_scores_pairs_and_documents(tmp_path):
    rows = [
        "如果遇到问提，请联系我们。\t如果遇到问题，请联系我们。",
        "今天天气很好。\t明天天气很好。",
        "谢谢大家。\t谢谢大家。",
    ]
    (tmp_path / "pairs.tsv").write_text("\r\n".join(rows), encoding="utf-16")
    (tmp_path / "a.md").write_text("我们己经完成了测试。`代码`", encoding="utf-8")
    lines = run("eval", "chinese", tmp_path, "--model", "small").stdout.splitlines()
    assert lines[1].split()[:5] == ["66.7", "0.0", "100.0", "50.0", "3"]
    assert lines[1].split()[5:11] == ["66.7", "100.0", "50.0"] * 2
    assert lines[2].startswith("Han per flag: 9 ")


def test_a_malformed_pair_names_its_line(tmp_path):
    (tmp_path / "pairs.tsv").write_text("好\t好\n没有制表符\n", encoding="utf-8")
    done = run("eval", "chinese", tmp_path / "pairs.tsv", "--model", "small")
    assert done.returncode == 2
    assert "pairs.tsv:2:" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", "{", "config.json"),
        ("config.json", json.dumps({"format": 99}), "format 99"),
        (
            "config.json",
            json.dumps({"format": 1, "encoder": "lstm", "guidance": "mask", "hidden": 8}),
            "size mismatch",
        ),
        (
            "config.json",
            json.dumps({"format": 1, "encoder": "lstm", "guidance": "mask", "hidden": 10**6}),
            "hidden",
        ),
        ("network.safetensors", "cut short", "cannot be loaded"),
        ("decision.safetensors", "", "cannot be loaded"),
        ("counts.safetensors", "", "cannot be loaded"),
    ],
)
def test_a_broken_model_folder_is_named(tmp_path, name, content, message):
    folder = shutil.copytree(model_folder("small"), tmp_path / "broken")
    (folder / name).write_text(content, encoding="utf-8")
    with pytest.raises(ModelError, match=message) as caught:
        load_model(str(folder))
    assert str(folder) in str(caught.value)
