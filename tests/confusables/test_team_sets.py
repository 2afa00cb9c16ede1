import json
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from csc_core.confusables.checker import ConfusableChecker
from csc_core.confusables.model import TEAM_MODEL
from csc_core.errors import CscError, PartialError
from csc_core.settings import Settings
from csc_core.training.confusables.team import TeamTrainer, TooLittleTextError

CHINESE_RULES = "sound,shape,particle,pronoun,missing,extra,order,word"
STORED = Path(__file__).with_name("format-1.safetensors")  # of 权利/权力 and cache/cash


def sentences(*slots):
    return ["".join(parts) for parts in product(*slots)]


TIMES = ["今年", "如今", "过去", "一直以来", "今后"]
CHINESE = [
    *sentences(
        TIMES, ["公民", "工人", "学生", "妇女"], ["依法享有受教育的权利。", "的合法权利受到保护。"]
    ),
    *sentences(
        TIMES, ["官员", "干部", "机关", "部门"], ["不得滥用手中的权力。", "的行政权力受到监督。"]
    ),
]
WHO = ["We ", "They ", "Users ", "Admins ", "Some people "]
ENGLISH = [
    *sentences(
        WHO, ["clear ", "flush ", "fill ", "warm "], ["the cache on disk.", "the page cache."]
    ),
    *sentences(WHO, ["pay ", "settle ", "tip ", "buy "], ["in cash at the till.", "with cash."]),
]


def configure(folder, *sets):
    (folder / ".csc.toml").write_text(f"confusion_sets = {json.dumps(sets)}\n")


def check(folder, text, *sets):
    return ConfusableChecker(Settings(confusion_sets=sets, root=folder)).check([text])[0]


def train(folder, passages, members):
    trainer = TeamTrainer([members], passages)
    TEAM_MODEL.store(folder, trainer.model([trainer.train(members).model]).to_bytes())


def test_train_then_check(csc, tmp_path):
    configure(tmp_path, ["权利", "权力"], ["cash", "cache"], ["principal", "principle"])
    (tmp_path / "text").mkdir()
    (tmp_path / "text/zh.txt").write_bytes("\r\n\r\n".join(CHINESE).encode("gbk"))
    (tmp_path / "text/en.md").write_text("\n\n".join(ENGLISH), "utf-8-sig")
    (tmp_path / "a.md").write_text(
        "农民依法享有受教育的权力。他不得滥用手中的权力。\n\n"
        "You flush the cash on disk. You pay in cash.\n\n"
        "This violates the basic principal that all are equal.\n",
        "utf-8",
    )
    arguments = ("check", "a.md", "--format", "json", "--disable", CHINESE_RULES)

    untrained = csc(*arguments)
    assert untrained.returncode == 2
    assert "no model is trained for cache/cash, 权利/权力" in untrained.stderr
    assert "csc-lsp train sets" in untrained.stderr
    assert json.loads(untrained.stdout)["text"] == "principal"

    trained = csc("train", "sets", "text")
    assert trained.returncode == 0
    assert "cache/cash: 80 uses" in trained.stdout
    assert "The shipped English model is used" in trained.stderr

    findings = map(json.loads, csc(*arguments).stdout.splitlines())
    assert [(f["line"], f["text"], f["suggestions"], f["rule"]) for f in findings] == [
        (1, "权力", ["权利"], "confusable"),
        (3, "cash", ["cache"], "confusable"),
        (5, "principal", ["principle"], "confusable"),
    ]


@pytest.mark.parametrize(
    ("sets", "path", "said"),
    [
        ([], "a.txt", "no sets to train"),
        ([["Cash", "cash"]], "a.txt", "differ in more than letter case"),
        (
            [["权利", "权力"]],
            "a.txt",
            "needs 10 uses in different sentences (found: 权利 3, 权力 0)",
        ),
        ([["权利", "权力"]], "absent.txt", "absent.txt"),
    ],
)
def test_training_that_cannot_be_done_says_why(csc, tmp_path, sets, path, said):
    configure(tmp_path, *sets)
    (tmp_path / "a.txt").write_text("\n\n".join(CHINESE[:3]), "utf-8")
    done = csc("train", "sets", path)
    assert done.returncode == 2
    assert said in done.stderr
    assert not TEAM_MODEL.path(tmp_path).exists()


def test_a_repeated_sentence_is_one_use():
    members = ("权利", "权力")
    with pytest.raises(TooLittleTextError, match="权利 1, 权力 1"):
        TeamTrainer([members], [(CHINESE[0] + CHINESE[-1]) * 50]).train(members)


def test_a_member_across_two_chinese_words_is_left(tmp_path):
    members = ("权利", "权力")
    train(tmp_path, CHINESE, members)
    assert check(tmp_path, "干部不得滥用手中的权利。", members)
    assert not check(tmp_path, "干部不得滥用手中的特权利用职务。", members)


def test_a_retrained_shipped_set_keeps_what_it_knew(tmp_path):
    members = ("than", "then")
    train(
        tmp_path,
        sentences(WHO, ["log ", "sign "], ["in then out.", "no less than twice."]),
        members,
    )
    (found,) = check(tmp_path, "It is better to wait rather then retry.", members)
    assert found.suggestions == ("than",)


def test_the_model_holds_none_of_the_text(tmp_path):
    train(tmp_path, [f"Zanzibar says: {text}" for text in ENGLISH], ("cache", "cash"))
    assert b"anzibar" not in TEAM_MODEL.path(tmp_path).read_bytes()


@pytest.fixture
def stored(tmp_path):
    TEAM_MODEL.path(tmp_path).parent.mkdir()
    return Path(shutil.copy(STORED, TEAM_MODEL.path(tmp_path)))


def problem_beside_findings(folder, *sets):
    with pytest.raises(PartialError) as raised:
        check(folder, "The workers lost there jobs last year.", *sets)
    assert [found.suggestions[0] for found in raised.value.found[0]] == ["their"]
    return str(raised.value)


def test_a_model_of_the_first_release_still_works(tmp_path, stored):
    text = "干部不得滥用手中的权\u200b利。You flush the cash on disk."
    found = check(tmp_path, text, ("权利", "权力"), ("cache", "cash"))
    assert {(text[f.start : f.end], *f.suggestions) for f in found} == {
        ("权\u200b利", "权力"),
        ("cash", "cache"),
    }


def test_a_set_that_cannot_be_checked_leaves_the_others_on(tmp_path, stored):
    said = problem_beside_findings(tmp_path, ("制定", "制订"), ("Git", "git"), ("cache", "cash"))
    assert "no model is trained for 制定/制订. Run" in said
    assert "Git/git needs 2 to 20 words" in said


def test_a_running_checker_notices_new_training(tmp_path):
    members, texts = ("cache", "cash"), ["You flush the cash on disk."]
    checker = ConfusableChecker(Settings(confusion_sets=(members,), root=tmp_path))
    with pytest.raises(PartialError):
        checker.check(texts)
    train(tmp_path, ENGLISH, members)
    assert checker.check(texts)[0][0].suggestions == ("cache",)


@pytest.mark.parametrize("size", [0, 100, -1])
def test_a_model_cut_short_is_named(tmp_path, stored, size):
    stored.write_bytes(STORED.read_bytes()[:size])
    assert f"{stored} cannot be used" in problem_beside_findings(tmp_path, ("cache", "cash"))


@pytest.mark.parametrize(
    ("tensors", "config", "said"),
    [
        ({}, ('"format": 1', '"format": 99'), "has format 99"),
        ({}, ('"sets": ', '"sets": ' + "[" * 100_000), "cannot be used"),
        ({}, ('"cache"', '["cache"]'), "damaged"),
        ({}, ('"margins": [', '"margins": [-9, -9], "": ['), "damaged"),
        ({"words.vectors": np.zeros((1, 100_000), np.int8)}, ("", ""), "damaged"),
        ({"keys.0": np.zeros(0, np.uint32)}, ("", ""), "damaged"),
        ({"slopes.0": np.full((160, 2), np.nan, np.float32)}, ("", ""), "damaged"),
    ],
)
def test_a_newer_or_inconsistent_model_is_named(tmp_path, stored, tensors, config, said):
    with safe_open(STORED, "numpy") as file:
        metadata = {"config": file.metadata()["config"].replace(*config)}
    save_file(load_file(STORED) | tensors, stored, metadata)
    assert said in problem_beside_findings(tmp_path, ("cache", "cash"))


def test_a_huge_model_is_not_read(tmp_path, stored):
    with stored.open("r+b") as file:
        file.truncate(TEAM_MODEL.most_bytes + 1)
    assert "limit of 200 MB" in problem_beside_findings(tmp_path, ("cache", "cash"))


def test_training_writes_nothing_through_a_link(tmp_path):
    project, outside = tmp_path / "project", tmp_path / "outside"
    project.mkdir()
    outside.mkdir()
    (project / ".csc").symlink_to(outside, target_is_directory=True)
    with pytest.raises(CscError, match="link out of the project"):
        TEAM_MODEL.store(project, b"model")
    assert not list(outside.iterdir())

    (project / ".csc").unlink()
    (project / ".csc").mkdir()
    (outside / "notes").write_bytes(b"notes")
    TEAM_MODEL.path(project).symlink_to(outside / "notes")
    assert TEAM_MODEL.store(project, b"model").read_bytes() == b"model"
    assert (outside / "notes").read_bytes() == b"notes"
