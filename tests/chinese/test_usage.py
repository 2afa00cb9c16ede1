"""Regional usage, accepted forms and lesser suggestions. The sentences here are model-written."""

import pytest

from csc_core import Engine, Rule
from csc_core.chinese.checker import ChineseChecker
from csc_core.chinese.text.edit import Edit, Scored
from csc_core.chinese.text.region import SURE
from csc_core.training.chinese.regions import usage_of


class Insistent:
    """Stands in for a model that wants these edits of a document's first sentence, best first."""

    def __init__(self, start, end, *new):
        self.edits, self.thresholds = [Edit(start, end, one) for one in new], {"normal": 0.5}

    def score_many(self, documents, *_, **__):
        scored = [Scored(0.7 / 2**i, edit) for i, edit in enumerate(self.edits)]
        return [{sentences[0]: scored} for sentences in documents]


def offered(marked, *new, region="auto"):
    """The suggestions when a model wants `new` for what `marked` has in brackets."""
    model = Insistent(marked.index("["), marked.index("]") - 1, *new)
    text = marked.replace("[", "").replace("]", "")
    [findings] = ChineseChecker(lambda: model, "normal", frozenset(Rule), region).check([text])
    return [suggestion for finding in findings for suggestion in finding.suggestions]


@pytest.mark.parametrize(
    ("marked", "new", "on_the_mainland"),
    [
        ("請保留交易的[紀]錄。", "记", "記錄"),
        ("你在說[甚]麼？", "什", "什麼"),
        ("這個函[式]沒有參數。", "数", "函數"),  # from OpenCC
        ("他向法院[聲]請調解。", "申", "申請"),  # from the corpus
        ("這裏的服務[質素]很好。", "素质", "素質"),
        ("這件事由你來[作]。", "做", "來做"),
    ],
)
def test_regional_usage_is_right_unless_the_region_is_the_mainland(marked, new, on_the_mainland):
    assert [offered(marked, new, region=region) for region in ("auto", "tw", "hk")] == [[]] * 3
    assert offered(marked, new, region="cn") == [on_the_mainland]


def test_simplified_text_is_from_the_mainland_unless_the_setting_says_otherwise():
    assert offered("请出示身[分]证。", "份") == ["身份证"]
    assert offered("请出示身[分]证。", "份", region="tw") == []


@pytest.mark.parametrize(
    ("marked", "new", "region", "expected"),
    [
        ("請確認你的身[粉]。", "份", "auto", "身分"),
        ("請確認你的身[粉]。", "份", "hk", "身份"),
        ("這個計[話]很好。", "划", "tw", "計畫"),
        ("這個計[話]很好。", "划", "hk", "計劃"),
        ("請輸入[丈]號。", "账", "tw", "帳號"),
        ("這個函[樹]沒有極限。", "数", "tw", "函數"),
        ("他住在這[理]。", "里", "auto", "這裡"),
        ("他住在這[理]。", "里", "hk", "這裏"),
        ("他住在這[理]。本港的屋邨都很高。", "里", "auto", "這裏"),
        ("他住在這[理]。他看着窗外。", "里", "auto", "這裏"),
        ("請看[水]明。", "说", "hk", "說明"),
        ("請看[水]明。他是這樣説的。", "说", "hk", "説明"),
        ("因[位]下雨。這是爲了誰？", "为", "auto", "因爲"),
    ],
)
def test_suggestions_use_the_regions_words_and_forms(marked, new, region, expected):
    assert offered(marked, new, region=region) == [expected]


@pytest.mark.parametrize(
    ("marked", "new", "expected"),
    [
        ("佢[哋]今日去飲茶。", "们", []),
        ("[邊]個話你知嘅？", "这", []),
        ("[而]家幾點？我唔知。佢冇講。", "大", []),
        ("如果遇到問[提]，記得搵我哋。", "题", ["問題"]),
        ("呢件事我[己]經同佢講咗。", "已", ["已經"]),
        ("俾斯麥[再]柏林演說。", "在", ["在"]),
    ],
)
def test_cantonese_keeps_only_the_mends_of_non_words(marked, new, expected):
    assert offered(marked, new) == expected


@pytest.mark.parametrize(
    ("marked", "new", "expected"),
    [
        ("我们[作]了一些修改。", "做", []),
        ("我们[做]了一些修改。", "作", []),
        ("这种结构叫[作]堆。", "做", []),
        ("这是[订]制的家具。", "定", []),
        ("这家小店的[帐]本丢了。", "账", []),
        ("他在这里工[做]了三年。", "作", ["工作"]),
        ("这种结构叫[坐]堆。", "做", ["叫做"]),
    ],
)
def test_one_accepted_form_is_not_corrected_to_another(marked, new, expected):
    assert offered(marked, new) == expected


@pytest.mark.parametrize(
    ("marked", "new", "expected"),
    [
        ("[是]实上并非如此。", ("事", "实"), ["事实上"]),
        ("如果遇到问[提]，请联系我们。", ("题", "题提", "候"), ["问题", "问候"]),
        ("请先[校]查配置。", ("检", "校检"), ["检查"]),
    ],
)
def test_lesser_suggestions_are_words(marked, new, expected):
    assert offered(marked, *new) == expected


def test_the_table_has_what_traditional_text_says_more_often_in_varied_company():
    taiwan = [f"{a}聲請{b}，這個問題，固定說法" for a in "他我你誰們" for b in "了過的嗎呢"]
    mainland = [f"{a}申请{b}，这个问题，没有别的" for a in "他我你谁们" for b in "了过的吗呢"]
    leans = usage_of([taiwan, mainland]).leans
    counted = [word for lean in leans if lean != SURE for word in leans[lean].split()]
    assert counted == ["声请"]


@pytest.mark.parametrize("model", ["small", "base"])
def test_the_models_pass_taiwans_usage_and_catch_its_typos(model):
    source = (
        "請保留每一筆交易的紀錄。你到底想說甚麼？系統會自動回復到先前的狀態。"
        "申請時請攜帶身分證。這部份的內容下週再討論。如果遇到問提，請連絡我們。"
    )
    findings = Engine({"model": model}).check(source, "plaintext")
    assert [(source[f.start : f.end], f.suggestions[0]) for f in findings] == [("問提", "問題")]


@pytest.mark.parametrize(
    "marked",
    [
        "大家再研究[研究]。",
        "下面展开讲[讲]。",
        "让我们一个[一个]看。",
        "网络、算法等[等]相关知识。",
    ],
)
def test_a_word_that_is_doubled_on_purpose_is_left_alone(marked):
    assert offered(marked, "") == []


@pytest.mark.parametrize(
    "marked",
    ["请使用[使用]新的版本。", "这是[是]一本书。", "请先检查[查]配置。", "他一般[一般]不来。"],
)
def test_other_doubled_words_may_be_deleted(marked):
    assert offered(marked, "") == [""]


@pytest.mark.parametrize(
    ("marked", "new", "suggestions"),
    [
        ("如[]需要，请联系我们。", "果", []),
        ("用户选[]了别的版本。", "择", []),
        ("请输入密[]。", "码", ["密码"]),
        ("比如[]汁和牛奶。", "果", ["果汁"]),
    ],
)
def test_terse_wording_lacks_no_character(marked, new, suggestions):
    assert offered(marked, new) == suggestions
