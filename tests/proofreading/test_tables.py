from collections import Counter

import numpy as np
import pytest

from csc_core.corpora.chinese import Pair
from csc_core.errors import CscError
from csc_core.proofreading.key_index import KeyIndex
from csc_core.training.proofreading.latin import typos_in
from csc_core.training.proofreading.stock import rows_of, slips_in
from csc_core.training.proofreading.tables import write_tables


def mined(wrong, right, *sentences):
    slips = slips_in(Pair(text.format(wrong), text.format(right)) for text in sentences)
    rows = [row.split("\t") for slip, seen in slips.items() for row in rows_of(slip, seen)]
    return {form for row in rows for form in row[3].split()}


def test_a_slip_that_makes_no_word_is_wrong_anywhere():
    assert mined("曾今", "曾经", "他{}来过", "我{}说过", "你{}用过") == {"曾今"}


def test_a_word_is_wrong_only_in_context_and_if_often_mistaken():
    sentences = [f"增加{whose}的{{}}负担" for whose in "你我他她它您谁人家己"]
    forms = mined("心里", "心理", *sentences)
    assert "心里负" in forms
    assert not {"心里", "在心里"} & forms
    assert not mined("心里", "心理", *sentences[:3])


@pytest.mark.parametrize(
    ("wrong", "right"), [("觉的", "觉得"), ("苹果", "香蕉"), ("应程", "应用程")]
)
def test_particles_and_rewordings_are_not_mined(wrong, right):
    assert not slips_in([Pair(f"我{wrong}很好", f"我{right}很好")])


def test_english_typos_have_one_fix_and_are_not_in_use(tmp_path):
    file = tmp_path / "dictionary.txt"
    file.write_text("recieve->receive\nteh->the\nwrold->world, wold,\nflannel->channel\n")
    assert typos_in(file, Counter(flannel=40)) == {"receive": ["recieve"]}


def test_no_table_is_written_from_missing_data(tmp_path):
    with pytest.raises(CscError, match="text"):
        write_tables(tmp_path, tmp_path)


def test_an_index_gives_every_entry_of_a_key():
    at, entries = KeyIndex(np.array([7, 3, 7])).matches(np.array([1, 7, 3]))
    assert sorted(zip(at.tolist(), entries.tolist(), strict=True)) == [(1, 0), (1, 2), (2, 1)]
