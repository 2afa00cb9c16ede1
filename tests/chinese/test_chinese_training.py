"""`csc-lsp train chinese`, `csc-lsp eval chinese` and model folders, through the real command."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from safetensors.numpy import load_file, save_file

from csc_core import Engine
from csc_core.chinese.decide.decision import Decision
from csc_core.chinese.store import checksums
from csc_core.chinese.store.folders import load_model, model_folder
from csc_core.errors import CscError, ModelError
from csc_core.training.chinese.recipe import Recipe
from csc_core.training.chinese.run import prepare

COMMAND = Path(sysconfig.get_path("scripts")) / "csc-lsp"
FORMAT_1 = Path(__file__).with_name("format-1")  # as `train chinese` wrote it at 821b0b9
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
    recipe = Recipe.of_files(data, held_out=0)
    training = prepare(recipe, out, "small", adapts=True, tokens=first + 1, device="cpu")
    assert len(list(training.trainer.steps(training.examples, training.schedule))) == 1
    assert seen(out) > first >= 4000
    with pytest.raises(ModelError, match="to finish it"):
        load_model(str(out))
    training.refit()
    ours, parents = (Decision.load(f).classifiers["verdict"] for f in (out, model_folder("small")))
    assert not ours.layers[-1].equal(parents.layers[-1])

    source = "如果遇到问提，请联系我们。我们己经完成了测试。"
    flagged = [
        [source[f.start : f.end] for f in Engine({"model": model}).check(source, "plaintext")]
        for model in ("small", str(out))
    ]
    assert flagged == [["问提", "己经"], ["己经"]]


def test_training_from_scratch_lowers_the_loss(tmp_path):
    (tmp_path / "text.txt").write_text(TEAM_TEXT, encoding="utf-8")
    training = prepare(
        Recipe.of_files([tmp_path / "text.txt"], held_out=0),
        tmp_path / "out",
        "small",
        adapts=False,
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
            Recipe.of_files([tmp_path / "a.txt"], held_out=0),
            tmp_path / out,
            "small",
            adapts=True,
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


def marked(text, wrong, fix, kind):
    start = text.index(wrong)
    typo = {"start": start, "end": start + len(wrong), "fix": fix, "kind": kind}
    return json.dumps({"path": "a.md", "text": text, "typos": [typo]}) + "\n"


def test_eval_counts_the_mended_typos_of_whole_documents_by_kind(tmp_path):
    rows = marked("# 说明\n\n如果遇到问提，请联系我们。我们己经完成了测试。", "提", "题", "sound")
    rows += marked("今天天气很好。", "今", "明", "other")
    (tmp_path / "a.jsonl").write_text(rows, encoding="utf-8")
    lines = run("eval", "chinese", tmp_path / "a.jsonl", "--model", "small").stdout.splitlines()
    assert [line.split() for line in lines[1:4]] == [
        ["100.0%", "1", "of", "1", "sound"],
        ["0.0%", "0", "of", "1", "other"],
        ["50.0%", "1", "of", "2", "all"],
    ]
    assert sum(int(line.split()[0]) for line in lines[5:]) == 1


def test_one_command_goes_from_a_recipe_to_a_model_and_resumes(tmp_path, monkeypatch):
    people, things = (
        "我们 用户 管理员 同学们 记者 大家 他们 工程师",
        "问题 文件 计划 数据 结果 方案",
    )
    sentences = [
        f"{who}{when}{verb}这个{thing}，然后继续工作。"
        for who in people.split()
        for when in ("已经", "必须", "可以", "应该", "正在")
        for verb in ("检查", "讨论", "分析", "处理")
        for thing in things.split()
    ]
    (tmp_path / "text.txt").write_text("\n\n".join(sentences), encoding="utf-8")
    slips = [("已经", "己经"), ("问题", "问提"), ("继续", "继绪"), ("工作", "工做")]
    pairs = [f"{s.replace(*slips[i % 4])}\t{s}\n" for i, s in enumerate(sentences[::3])]
    (tmp_path / "pairs.tsv").write_text("".join(pairs), encoding="utf-8")
    (tmp_path / "a.jsonl").write_text(marked("我们己经检查了。", "己", "已", "shape"))
    (tmp_path / "toy.toml").write_text(
        'documents = ["a.jsonl"]\ntext = {"*.txt" = 1}\n'
        'pairs = [{file = "pairs.tsv", held_out = 1.0, dense = true}]'
    )
    out, recipe = tmp_path / "out", Recipe.read(tmp_path / "toy.toml", tmp_path)
    monkeypatch.setattr("csc_core.training.chinese.decision.fit_verdict", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        prepare(recipe, out, "small", adapts=False, tokens=3000, device="cpu").complete()
    trained = seen(out)
    assert any((out / "refit").iterdir())

    options = ["--recipe", tmp_path / "toy.toml", "--model", "small", "--tokens", "3000"]
    done = run("train", "chinese", tmp_path, *options, "--out", out)
    assert done.returncode == 0, done.stderr
    assert seen(out) == trained and not (out / "refit").exists()
    assert "probe0" in Decision.load(out).classifiers
    [finding] = Engine({"model": str(out)}).check("记者己经分析这个结果。", "plaintext")
    assert finding.suggestions[0] == "已经"


def test_a_model_of_format_1_finds_what_it_found_then():
    source = "如果遇到问提，请联系我们。我们己经完成了测试。请先按装依赖再启动服务。"
    engine = Engine({"model": str(FORMAT_1), "disable": ["misspelling"]})  # it knows 按装 too
    findings = engine.check(source, "plaintext")
    assert [(f.suggestions, f.confidence) for f in findings] == [
        (("已经",), pytest.approx(0.93, abs=0.011)),
        (("安装",), pytest.approx(0.84, abs=0.011)),
    ]


@pytest.mark.parametrize(("format", "message"), [(1, "no number"), (2, "network.safetensors is")])
def test_damaged_weights_are_an_error_and_not_a_clean_text(tmp_path, format, message):
    folder = shutil.copytree(FORMAT_1, tmp_path / "damaged")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format": format}))
    checksums.record(folder)
    weights = load_file(folder / "network.safetensors")
    weights["gate.bias"] = weights["gate.bias"] * float("nan")
    save_file(weights, folder / "network.safetensors")
    with pytest.raises(CscError, match=message):
        Engine({"model": str(folder)}).check("我们己经完成了测试。", "plaintext")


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
            json.dumps({"format": 1, "encoder": "lstm", "guidance": "mask", "hidden": 9}),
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
    folder = shutil.copytree(FORMAT_1, tmp_path / "broken")
    (folder / name).write_text(content, encoding="utf-8")
    with pytest.raises(ModelError, match=message) as caught:
        load_model(str(folder))
    assert str(folder) in str(caught.value)
