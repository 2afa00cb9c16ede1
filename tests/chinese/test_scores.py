import pytest

from csc_core.evaluation.scores import sentence_scores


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
