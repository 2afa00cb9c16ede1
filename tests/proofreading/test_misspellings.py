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


def fixed(text, language="plaintext", **settings):
    engine = Engine(checkers=[MisspellingChecker(Settings.parse(settings))])
    return [(text[f.start : f.end], *f.suggestions) for f in engine.check(text, language)]


@pytest.mark.parametrize(
    ("text", "wrong", "fix"),
    [
        ("😀 这里的美景枚不胜收。", "枚不胜收", "美不胜收"),
        ("這裡的美景枚不勝收。", "枚不勝收", "美不勝收"),
        ("他们的做法有些风雨漂摇的意味。", "风雨漂摇", "风雨飘摇"),
        ("调优后任然无法获得较好的性能。", "任然", "仍然"),
        ("我認為我們己經同意了。", "己經", "已經"),
        ("本篇教程中，我们将像你展示如何安装。", "像", "向"),
        ("这是我们de产品。", "de", "的"),
        ("我们需要jiejue这个问题。", "jiejue", "解决"),
        ("我們需要jiejue這個問題。", "jiejue", "解決"),
        ("今天天气hen好。", "hen", "很"),
        ("客户端会 recieve 一条消息。", "recieve", "receive"),
        ("说明如下。\n\nRecieve the data first.", "Recieve", "Receive"),
    ],
)
def test_forms_on_no_list_of_ours_are_mended(text, wrong, fix):
    assert fixed(text) == [(wrong, fix)]


@pytest.mark.parametrize(
    "text",
    [
        "桃之夭夭，灼灼其华。",
        "主题为“格物致智，数实共生”。",
        "今年的“国潮四季美好申活”系列活动开始了。",
        "四、具氯乙烯單體儲槽之儲運業者。",
        "而是越来越多地使用窄波通信和光纤电缆。",
        "优势种为 Melosira varians 等。",
        "他的表现不孚众望。",
        "我们读了佛洛伊德的书，去了圣地牙哥。",
        "本年度之工作計畫由合作夥伴擬具。",
        "他心里负担着全家的希望，她在心里想。",
        "后序遍历在编译期完成。",
        "代码变的更加简洁。",
        "己經という書き方はありません。",
        "两台机器可以相互ping通。",
        "用户zhangsan的name是必填的。",
        "德语的代码是de，法语的是fr。",
        "调用 recieve() 或 socket.recieve，见 recieve_all 和 /recieve。",
        "变量 recieve 没有定义。",
        "他在 Sematic 工作。",
        "不要写成“recieve”。",
        "法语例句：\n\nQuelle est votre adresse ?",
        "We recieve the data.",
        "好",
    ],
)
def test_right_text_passes(text):
    assert fixed(text) == []


def test_english_is_left_alone_in_code_and_where_it_is_not_checked():
    assert fixed("客户端会 `recieve` 一条消息。", "markdown") == []
    assert fixed("客户端会 recieve 一条消息。", languages=[]) == []
