import pytest

from csc_core import Engine
from csc_core.proofreading.misspellings import MisspellingChecker
from csc_core.proofreading.terms import TermChecker
from csc_core.settings import Settings


@pytest.mark.parametrize(
    ("text", "fixes"),
    [
        ("两人谈笑风声。", ["谈笑风生"]),
        ("不能墨守陳規。", ["墨守成規"]),
        ("超过阀值就报警。", ["阈值"]),
        ("请稍后……", ["请稍候"]),
        ("请稍后再试。", []),
        ("安全阀值得检查。", []),
        ("台风在福建登陆。", []),
        ("“阀值”是错的。", []),
        ("我的帐号名", ["账号"]),
        ("这种蚊帐号称最好。", []),
    ],
)
def test_wrong_forms_count_only_as_whole_words(text, fixes):
    checkers = [MisspellingChecker(Settings.parse({})), TermChecker({"帐号": "账号"})]
    assert [f.suggestions[0] for f in Engine(checkers=checkers).check(text, "plaintext")] == fixes
