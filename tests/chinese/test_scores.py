import pytest

from csc_core.corpora.chinese import Pair
from csc_core.corpora.scores import sentence_scores
from csc_core.evaluation.chinese import Checked, score_characters
from csc_core.finding import Finding, Rule


def test_a_wrong_fix_counts_against_precision():
    scores = sentence_scores(
        [
            ("问提", "问题", "问题"),  # a hit
            ("问提", "问题", "问体"),  # a wrong fix
            ("问提", "问题", "问提"),  # two misses
            ("己经", "已经", "己经"),
            ("问题", "问题", "问提"),  # a false alarm
            ("问题", "问题", "问题"),
        ]
    )
    assert (scores.precision, scores.recall, scores.false_positive_rate) == (1 / 3, 1 / 4, 1 / 2)
    assert scores.f1 == pytest.approx(2 / 7)


def checked(written, correct, *findings):
    found = [Finding(100 + a, 100 + b, Rule.WORD, c, tuple(fix)) for a, b, c, *fix in findings]
    return Checked(Pair(written, correct), found, 100)


def test_character_scores_are_the_papers():
    rows = [
        # Of a whole word, only the changed character counts. 己 is missed.
        checked("己经有问提", "已经有问题", (3, 5, 0.9, "问题")),
        checked("请登路系统", "请登录系统", (1, 3, 0.9, "登陆"), (3, 5, 0.9, "细统")),  # both wrong
        checked("在见", "再见", (0, 1, 0.9)),  # detected, with no suggestion
        checked("因该", "应该", (0, 2, 0.2, "应该")),  # under the threshold
        checked("谢谢", "谢谢", (0, 1, 0.9, "写")),  # a clean sentence does not count
    ]
    detection, correction = score_characters(rows, 0.5)
    # 5 are wrong and 4 changed; 3 are detected, and 1 of those corrected.
    assert (detection.precision, detection.recall) == (3 / 4, 3 / 5)
    assert (correction.precision, correction.recall) == (1 / 3, 1 / 5)
    assert (detection.f1, correction.f1) == pytest.approx((2 / 3, 1 / 4))


def test_a_missing_or_extra_character_shifts_no_other():
    rows = [
        checked("神经络有问提", "神经网络有问题", (0, 3, 1, "神经网络"), (4, 6, 1, "问题")),
        checked("好有问提", "好有问题", (0, 1, 1, ""), (2, 4, 1, "问题")),
    ]
    detection, correction = score_characters(rows)
    assert (detection.precision, detection.recall, correction.precision) == (3 / 4, 1, 1)
