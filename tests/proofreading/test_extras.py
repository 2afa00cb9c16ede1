import pytest

from csc_core.proofreading.extras import ExtraChecker
from csc_core.settings import Settings


@pytest.mark.parametrize(
    ("text", "fixes"),
    [
        ("我们需要需要重新评估。", ["需要"]),
        ("函数返回返回一个列表。", ["返回"]),
        ("大家研究研究，一个一个说。", []),
        ("先配置配置文件，再返回返回值。", []),
        ("请使用使用者的名字。", []),
    ],
)
def test_only_words_that_are_never_doubled_are_flagged(text, fixes):
    [found] = ExtraChecker(Settings.parse({})).check([text])
    assert [finding.suggestions[0] for finding in found] == fixes
