import random

import pytest
from rapidfuzz.distance import OSA

from csc_core.spelling.edits import EditCosts
from csc_core.spelling.languages import ARABIC, ENGLISH, GERMAN
from csc_core.spelling.vocabulary import Vocabulary, frequencies


@pytest.mark.parametrize(
    ("language", "meant", "usual", "unusual"),
    [
        (ARABIC, "أحمد", "احمد", "قحمد"),
        (ARABIC, "مدرسة", "مدرسه", "مدرسق"),
        (ARABIC, "على", "علي", "علق"),
        (ARABIC, "كتاب", "كتلب", "كتضب"),
        (GERMAN, "nämlich", "nähmlich", "näxmlich"),
        (GERMAN, "zeit", "teit", "meit"),
        (ENGLISH, "address", "adress", "addess"),
    ],
)
def test_usual_slips_cost_less(language, meant, usual, unusual):
    costs = EditCosts(language)
    assert 0 == costs.between(meant, meant) <= costs.between(usual, meant)
    assert costs.between(usual, meant) < costs.between(unusual, meant)


def test_the_index_finds_what_a_full_scan_finds():
    vocabulary, words = Vocabulary(ENGLISH, []), list(frequencies("en"))
    for word in random.Random(0).sample(words[:20_000], 4):
        typo = word[1:] + "e"
        scanned = {other for other in words if OSA.distance(typo, other, score_cutoff=2) <= 2}
        assert word in scanned
        assert {other for other, _ in vocabulary.near(typo, 2)} == scanned
