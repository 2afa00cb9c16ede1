import json
from itertools import product

import pytest
from safetensors.numpy import save_file

from csc_core.context.checker import ConfusableChecker
from csc_core.context.model import team_model_path
from csc_core.errors import CscError
from csc_core.settings import Settings
from csc_core.training.confusables_team import TeamTrainer, TooLittleTextError

CHINESE_RULES = "sound,shape,particle,missing,extra,order,word"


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
    trainer.model([trainer.train(members).model]).save(team_model_path(folder))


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
    assert not team_model_path(tmp_path).exists()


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
    assert b"anzibar" not in team_model_path(tmp_path).read_bytes()


def test_a_damaged_or_newer_model_is_named(tmp_path):
    path = team_model_path(tmp_path)
    path.parent.mkdir()
    path.write_bytes(b"not a model")
    with pytest.raises(CscError, match="not a readable model"):
        check(tmp_path, "We pay in cash.", ("cache", "cash"))
    save_file({}, path, {"config": '{"format": 99}'})
    with pytest.raises(CscError, match="has format 99"):
        check(tmp_path, "We pay in cash.", ("cache", "cash"))
