import pytest

from csc_core import Engine
from csc_core.proofreading.extras import ExtraChecker
from csc_core.settings import Settings

ENGINE = Engine(checkers=[ExtraChecker(Settings.parse({}))])


@pytest.mark.parametrize(
    ("text", "wrong", "fix"),
    [
        ("我们需要需要重新评估。", "需要需要", "需要"),
        ("函数返回返回一个列表。", "返回返回", "返回"),
        ("😀 事故共造成造成三人受伤。", "造成造成", "造成"),
        ("這段時期時期的作品最多。", "時期時期", "時期"),
        ("请先备份数，据再升级。", "数，据", "数据"),
        ("请先备份数。据再升级。", "数。据", "数据"),
        ("系统会保存所有数，据。", "数，据", "数据"),
        ("我們正在解決這個問，題的原因。", "問，題", "問題"),
        ("这个服务，器已经停机。", "务，器", "务器"),
        ("这是是一个例子。", "是是", "是"),
        ("这是我们的的计划。", "的的", "的"),
        ("他在在北京工作。", "在在", "在"),
    ],
)
def test_what_is_added_is_taken_out(text, wrong, fix):
    found = ENGINE.check(text, "plaintext")
    assert [(text[f.start : f.end], *f.suggestions) for f in found] == [(wrong, fix)]


@pytest.mark.parametrize(
    "text",
    [
        "大家研究研究，一个一个说。",
        "先配置配置文件，再返回返回值。",
        "请使用使用者的名字。",
        "它告诉我们我们错了。",
        "这些归集体所有，有些归个人。",
        "这是一个很大的数，据说没人算得出。",
        "不，是他先来的。好，好的。",
        "按照根，左，右的顺序遍历中、小学的名单。",
        "以学习为目的的活动。",
        "他现在在北京，存在在这里。",
        "是是非非，的的确确说不清。",
        "问题是是否可行。",
        "是是是，年年都要看看。",
        "图里一定有有向环。",
        "何时通过仍是未定之数。据报道，他已离开。",
        "的",
        "No Chinese, none.",
    ],
)
def test_right_text_passes(text):
    assert ENGINE.check(text, "plaintext") == []
