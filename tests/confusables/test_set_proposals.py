import tomllib

import pytest

from csc_core.confusables.proposals import one_edit_apart, sounding_alike
from csc_core.confusables.sets import team_sets
from csc_core.training.confusables.homophones import homophones


@pytest.mark.parametrize(
    ("way", "words", "expected"),
    [
        (one_edit_apart, "form table from lose loose", ["form from", "lose loose"]),
        (one_edit_apart, "affect effect Affect", ["affect effect"]),
        (one_edit_apart, "cat cats a I", []),
        (one_edit_apart, "权利 权限 权力 已经 己经", ["权利 权力", "已经 己经"]),
        (one_edit_apart, "事故 故事", ["事故 故事"]),
        (sounding_alike, "peace pace piece pass", ["peace piece"]),
        (sounding_alike, "Their they’re there three", ["Their they’re there"]),
        (sounding_alike, "accept expect except", ["accept except"]),
        (sounding_alike, "权利 权限 全力 權力", ["权利 全力 權力"]),
        (sounding_alike, "银行 引航 隐形", ["银行 引航"]),
    ],
)
def test_proposals(way, words, expected):
    assert list(map(" ".join, way(words.split()))) == expected


def test_homophones_share_a_pronunciation_but_for_weak_vowels():
    entries = ["affect AH0 F EH1 K T", "effect(2) IH0 F EH1 K T # a note", "infect IH0 N F EH1 K T"]
    assert homophones(entries) == ["affect effect"]


def test_the_command_prints_settings(csc, tmp_path):
    words = (
        "# ours\r\n权利\t12\r\n权\u200b力\t9\r\nform\r\nfrom\r\ncite\r\nsite\r\nsight\r\ntable\r\n"
    )
    (tmp_path / "words.txt").write_text(words, "utf-16", newline="")
    sets = tomllib.loads(csc("sets", "words.txt").stdout)["confusion_sets"]
    assert sets == [["cite", "site", "sight"], ["权利", "权力"], ["form", "from"]]
    assert len(team_sets(sets)) == 3


@pytest.mark.parametrize(("text", "said"), [("\n", "found none"), ("字" * 999, "not a word list")])
def test_what_is_no_list_is_an_error(csc, tmp_path, text, said):
    (tmp_path / "words.txt").write_text(text, "utf-8")
    done = csc("sets", "words.txt")
    assert done.returncode == 2
    assert said in done.stderr
