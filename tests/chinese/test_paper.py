"""The paper's experiment, on a language so small that every method learns it in seconds."""

import random
from itertools import islice

import pytest
import torch

from csc_core.chinese.network.config import PRESETS
from csc_core.chinese.text.edit import apply_edits
from csc_core.chinese.text.symbols import alphabet
from csc_core.corpora.chinese import Corpus
from csc_core.errors import CscError
from csc_core.evaluation.paper.data import PaperConfusions, Sighan, stand_in
from csc_core.evaluation.paper.experiment import SIZES, Experiment, measure
from csc_core.training.chinese.trainer import Schedule
from csc_lsp.cli.dispatch import dispatch

CLEAN = [
    f"{who}已经{verb}问题，{then}。"
    for who in ("你们", "用户", "我们", "管理员")
    for verb in ("遇到", "解决", "发现", "报告")
    for then in ("请先登录", "请联系客服", "就能看到首页")
]
SLIPS = ("题提", "已己", "请情")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "confusion.txt").write_text("题:提\n已:己\n请:情清\n", encoding="utf-8")
    (tmp_path / "text.txt").write_text("\n\n".join(CLEAN), encoding="utf-8")
    rows = [f"{s.replace(*slip)}\t{s}" for s in CLEAN for slip in SLIPS if slip[0] in s]
    for i, year in enumerate((13, 14, 15)):
        (tmp_path / f"sighan{year}_train.tsv").write_text("\n".join(rows), encoding="utf-8")
        (tmp_path / f"sighan{year}_test.tsv").write_text("\n".join(rows[i:18:3]), encoding="utf-8")
    return tmp_path


def experiment(folder, config, schedule):
    confusions = PaperConfusions(folder / "confusion.txt")
    made = stand_in(Corpus([(CLEAN, 1.0)]), confusions, random.Random(0))
    examples = list(islice(made, 500))
    return Experiment(examples, confusions, config, schedule, torch.device("cpu"), folder / "out")


def test_the_stand_in_has_only_the_confusion_sets_errors(folder):
    examples = experiment(folder, *SIZES["small"]).examples
    assert {apply_edits(*example) for example in examples} <= set(CLEAN)
    slips = {mend.new + written[mend.start] for written, mends in examples for mend in mends}
    assert slips == {*SLIPS, "请清"}


def test_no_test_sentence_is_trained_on(folder):
    sighan = Sighan.read(folder)
    tested = {pair.correct for pairs in sighan.tests.values() for pair in pairs}
    assert sighan.training and sighan.development
    assert not tested & {pair.correct for pair in sighan.training + sighan.development}


@pytest.mark.parametrize("name", ["LMC", "SL", "Without", "With"])
def test_each_method_learns_the_errors(folder, name):
    method = experiment(folder, PRESETS["small"], Schedule(9000, 256, 3e-3, False)).trained(name)
    for detection, correction in measure(method, Sighan.read(folder)).values():
        assert detection.f1 > 0.9
        assert correction.f1 == 0 if name == "SL" else correction.f1 > 0.6


def test_at_the_papers_sizes_the_mask_is_the_papers_confusion_set(folder):
    method = experiment(folder, SIZES["paper"][0], Schedule(1, 64, 1e-3, False)).trained("With")
    method._network.sentinels.bias.data[0] = 30  # always generate
    ids = torch.from_numpy(alphabet().encode_sentences(["问提己经"]))[None]
    with torch.no_grad():
        assert [(at, meant) for _, at, _, meant in method.suspects(ids)] == [(2, "题"), (3, "已")]


@pytest.mark.parametrize("source", [("--text", "text.txt"), ("--synthetic", "sighan13_train.tsv")])
def test_one_command_prints_the_table(folder, source, capfd, monkeypatch):
    monkeypatch.chdir(folder)
    assert dispatch(["eval", "paper", ".", *source, "--out", "out", "--tokens", "300"]) == 0
    rows = [line.split() for line in capfd.readouterr().out.splitlines()[2:]]
    assert [len(row) for row in rows] == [10] * 3 + [6] * 3 + [10] * 6
    assert [rows[-1][i] for i in (0, 1, 5, 9)] == ["With", "15", "69.8", "64.9"]


def test_a_malformed_confusion_row_names_its_line(tmp_path):
    (tmp_path / "confusion.txt").write_text("题：提\r\n\r\n已己\r\n", encoding="utf-16")
    with pytest.raises(CscError, match=r"confusion\.txt:3: expected"):
        PaperConfusions(tmp_path / "confusion.txt")
