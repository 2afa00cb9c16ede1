import random

import pytest

from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.tables.ngrams import NGrams, shipped_counts
from csc_core.chinese.text.edit import Edit

SLIP, MEND = "请先初始化隐状太。", Edit(7, 8, "态")


def document(uses, symbols):
    """With a term, a misspelling of it, and filler."""
    rng = random.Random(0)
    filler = ["".join(rng.choices("A0，一二三", k=100)) for _ in range(symbols // 100)]
    sentences = [SLIP, *(f"{'很' * i}好的隐状态。" for i in range(uses)), *filler]
    return DocumentEvidence(sentences, NGrams([shipped_counts()]))


@pytest.mark.parametrize(
    ("uses", "symbols", "is_term"), [(6, 1000, True), (6, 300_000, False), (60, 300_000, True)]
)
def test_a_term_is_frequent_for_the_length_of_its_document(uses, symbols, is_term):
    assert (MEND in document(uses, symbols).hints().get(SLIP, ())) == is_term


def test_a_few_uses_in_a_book_say_less_for_an_edit_than_in_a_note():
    note, book = (document(6, n).features([(SLIP, MEND)])["new_uses_3"] for n in (1000, 300_000))
    assert note > 3 * book > 0


def test_a_person_who_was_just_mentioned_speaks_for_a_pronoun():
    def nearness(*sentences):
        at = sentences[-1].index("他")
        evidence = DocumentEvidence(sentences, NGrams([shipped_counts()]))
        return evidence.features([(sentences[-1], Edit(at, at + 1, "它"))])["person_before"][0]

    near, far = nearness("提醒用户他要保存。"), nearness("用户改了设置。", "然后提醒他要保存。")
    assert near > far > nearness("这个函数很快。", "他没有参数。") == 0
