"""The real models, through the engine. The sentences here are model-written."""

from functools import cache

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from csc_core import Engine, Rule
from csc_core.chinese.checker import ChineseChecker
from csc_core.chinese.findings import rule_of
from csc_core.chinese.text.edit import Edit, Scored, apply_edits
from csc_core.text.characters import HAN_CHARACTER

both_models = pytest.mark.parametrize("model", ["small", "base"])


@cache
def engine(model, **keys):
    return Engine(
        {"model": model, **{k: list(v) if isinstance(v, tuple) else v for k, v in keys.items()}}
    )


def mend(source, findings):
    return apply_edits(source, (Edit(f.start, f.end, f.suggestions[0]) for f in findings))


def found(source, model, **keys):
    findings = engine(model, **keys).check(source, "markdown")
    return [(source[f.start : f.end], f.suggestions[0], f.rule) for f in findings]


@both_models
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("如果遇到问提，请联系我们。", [("问提", "问题", "sound")]),
        ("😀𠮷 我们己经完成了 3 项 API 测试。", [("己经", "已经", "shape")]),
        (
            "如果遇到问提,请联系我们,我们己经准备好了.",
            [("问提", "问题", "sound"), ("己经", "已经", "shape")],
        ),
        ("\u3000\u3000如果遇到问\u200b提，请联系我们。", [("问\u200b提", "问\u200b题", "sound")]),
        ("如果遇到問提，請聯絡我們。", [("問提", "問題", "sound")]),
        ("這個問題己經解決了。", [("己經", "已經", "shape")]),
    ],
)
def test_everyday_typos(model, source, expected):
    assert found(source, model) == expected


@both_models
def test_a_doubled_character_is_one_finding(model):
    """The model and a rule both see it, and mark one 的 or both."""
    source = "这是我们公司的的最新产品。"
    [finding] = engine(model).check(source, "markdown")
    assert (mend(source, [finding]), finding.rule) == ("这是我们公司的最新产品。", Rule.EXTRA)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("他每天都跑的很快。", [("跑的", "跑得", "particle")]),
        ("我们应该认真学习科学文化识知。", [("识知", "知识", "order")]),
        ("这个函数的返值是一个数组。", [("返值", "返回值", "missing")]),
        ("政府将采取有效错失，保障群众的生活。", [("错失", "措施", "sound")]),
    ],
)
def test_other_kinds_of_typo(source, expected):
    assert found(source, "base") == expected


def test_high_finds_a_missing_character_that_the_model_is_less_sure_of():
    source = "中华人民共国成立于一九四九年。"
    assert found(source, "base", sensitivity="high") == [("共国", "共和国", "missing")]


@both_models
@pytest.mark.parametrize(
    "source",
    [
        "如果遇到问题，请联系我们。",
        "因该文件已损坏，导入失败。",
        "升级时无须重启，也无需备份。",
        "大家高高兴兴地讨论讨论，慢慢就明白了。",
        "子曰：“温故而知新，可以为师矣。”",
        "請把這支程式的原始碼存到硬碟，再用滑鼠點選視窗裡的按鈕。",
        "他看著窗外，心裡想著那個計畫。",
        "# 設定方法\n\n問題が発生した場合は、管理者に連絡してください。",
    ],
)
def test_right_text_is_left_alone(model, source):
    assert found(source, model) == []


@both_models
def test_repetition_does_not_hide_a_plain_error(model):
    source = (
        "任务己经完成。我们己经收到通知。他己经离开北京了。文件己经上传到服务器。会议己经结束了。"
    )
    assert found(source, model) == [("己经", "已经", "shape")] * 5


TERM_USES = (
    "每个{0}都有自己的编号。系统启动时会加载{0}。你可以在设置里删除{0}。{0}的数量没有上限。"
    "管理员负责审核新的{0}。这个{0}保存在本地。我们为{0}提供了接口。"
)


@both_models
def test_a_repeated_term_is_not_flagged_and_its_lone_homophone_is(model):
    source = TERM_USES.format("隐状态")
    assert found(source, model) == []
    lone = source + "请先初始化隐状太再开始计算。"
    assert mend(lone, engine(model).check(lone, "markdown")) == lone.replace("状太", "状态")


def test_rules_and_sensitivity():
    source = "这款软件很好用，他的功能很强大。如果遇到问提，请联系我们。"
    chosen = found(source, "base", sensitivity="high", disable=("pronoun",))
    assert [rule for *_, rule in chosen] == ["sound"]
    chosen = found(source, "base", sensitivity="high", disable=("sound",))
    assert [rule for *_, rule in chosen] == ["pronoun"]


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("提", "题", Rule.SOUND),
        ("县城", "线程", Rule.SOUND),
        ("己", "已", Rule.SHAPE),
        ("的", "地", Rule.PARTICLE),
        ("他", "它", Rule.PRONOUN),
        ("", "网", Rule.MISSING),
        ("可以", "", Rule.EXTRA),
        ("试测", "测试", Rule.ORDER),
        ("天", "狗", Rule.WORD),
    ],
)
def test_rule_of(old, new, rule):
    assert rule_of(old, new) == rule


class Scattergun:
    """Stands in for a model, to put edits of every kind everywhere."""

    def __init__(self, rng):
        self.rng, self.thresholds = rng, {"normal": 0.5}

    def score_many(self, documents, progress, **_):
        return [{sentence: list(self.edits(sentence)) for sentence in d} for d in documents]

    def edits(self, sentence):
        for match in HAN_CHARACTER.finditer(sentence):
            at, new = match.start(), self.rng.choice(["题", "网", "发"])
            edit = self.rng.choice(
                [
                    Edit(at, at + 1, new),
                    Edit(at, at + 1, ""),
                    Edit(at, at, new),
                    Edit(at + 1, at + 1, new),
                ]
            )
            yield Scored(self.rng.random(), edit)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(["问", "神经", "络", "們", "開", "a", " ", "，", "。", "😀", "\u200b"])
    ),
    st.randoms(),
)
def test_findings_are_apart_and_change_only_han(pieces, rng):
    text = "".join(pieces)
    [findings] = ChineseChecker(lambda: Scattergun(rng), "normal", frozenset(Rule)).check([text])
    edges = [edge for f in findings for edge in (f.start, f.end)]
    assert edges == sorted(edges)
    for finding in findings:
        assert finding.start < finding.end and 1 <= len(finding.suggestions) <= 3
        assert text[finding.start : finding.end] not in finding.suggestions
    others = [HAN_CHARACTER.sub("", t).replace("\u200b", "") for t in (mend(text, findings), text)]
    assert others[0] == others[1]


def test_only_changed_sentences_are_read_again():
    source, totals = "今天的会议改到下午三点。请大家提前准备好材料。", []
    engine("small").check(source, "plaintext")
    engine("small").check(source + "谢谢各位。", "plaintext", lambda _, total: totals.append(total))
    assert totals == [len("谢谢各位。")]


@both_models
@pytest.mark.skipif(not (torch.cuda.is_available() or torch.mps.is_available()), reason="no GPU")
def test_the_gpu_agrees_with_the_cpu(model):
    source = "如果遇到问提，请联系我们。我们己经完成了测试。今天天气很好。"
    assert found(source, model, device="auto") == found(source, model, device="cpu") != []
