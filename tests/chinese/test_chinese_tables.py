import random

import numpy as np
import pytest

from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.idioms import completed_idioms
from csc_core.chinese.propose.variants import VARIANTS_FILE
from csc_core.chinese.tables.confusion import Shape, Sound, confusion_sets
from csc_core.chinese.tables.error_model import error_model
from csc_core.chinese.tables.ngrams import CountTable, NGrams, shipped_counts
from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.edit import Edit, apply_edits
from csc_core.chinese.text.symbols import alphabet
from csc_core.training.chinese.counts import write_counts
from csc_core.training.chinese.noise import ErrorGenerator
from csc_core.training.chinese.variants import variant_pairs


def grades(pair):
    written, meant = alphabet().encode(pair)
    return divmod(int(confusion_sets().rows(np.array([written]))[0, meant]), len(Shape))


@pytest.mark.parametrize(
    ("pair", "sound"),
    [
        ("提题", Sound.SAME),
        ("行航", Sound.SAME),  # by its second reading
        ("制自", Sound.FUZZY),
        ("类内", Sound.FUZZY),
        ("因应", Sound.FUZZY),
        ("好跑", Sound.NEAR),
        ("天狗", Sound.UNLIKE),
    ],
)
def test_sound_grades(pair, sound):
    assert grades(pair)[0] == sound


@pytest.mark.parametrize("pair", ["己已", "人入", "未末", "侍待", "坏环", "千干"])
def test_look_alikes(pair):
    assert grades(pair)[1] == Shape.CLOSE


@pytest.mark.parametrize("pair", ["聚骤", "歇竭", "乔矫"])
def test_a_shared_phonetic_part_is_a_likeness(pair):
    assert grades(pair)[1] >= Shape.SIMILAR


def test_idioms_one_like_character_away_are_proposed():
    texts = ["他锲而不舍", "他契而不舍", "天", "锲而不狗"]
    proposed = completed_idioms(Batch(texts, {}, NGrams([shipped_counts()]), error_model()))
    assert (proposed.rows.tolist(), proposed.edits()) == ([1], [Edit(1, 2, "锲")])


def test_the_shipped_variants_are_those_of_the_corpus():
    pairs = list(variant_pairs(NGrams([shipped_counts()])))
    assert ("无须", "无需") in pairs and ("己经", "已经") not in pairs
    assert [" ".join(pair) for pair in pairs] == VARIANTS_FILE.read_text("utf-8").splitlines()


def test_counts_come_back_from_a_table(tmp_path):
    write_counts(["数据库连接", "数据库索引", "数据库索引", "数据结构"], tmp_path / "t", 10_000)
    counts = NGrams([CountTable(tmp_path / "t")]).counts_in(alphabet().encode("数据库索连")[None])
    assert [order[0].tolist() for order in counts[1:]] == [[3, 2, 1, 0], [2, 1, 0], [1, 0]]


def test_the_ngrams_prefer_the_right_spelling():
    ngrams = NGrams([shipped_counts()])
    ids = np.stack([alphabet().encode(text) for text in ("如果遇到问题", "如果遇到问提")])
    right, wrong = ngrams.log_probabilities(ngrams.counts_in(ids)).sum(1)
    assert right > wrong + 5


def test_generated_errors_come_with_their_mends_and_are_mostly_homophones():
    generator = ErrorGenerator(NGrams([shipped_counts()]), random.Random(0), error_model())
    sentence = "修改A配置文件之后，需要重启服务才能生效，否则系统会继续使用0个旧的设置。"
    sounds, growths = [], set()
    for _ in range(300):
        written, mends = generator.corrupt(sentence, 2)
        assert apply_edits(written, mends) == sentence
        assert [s for s in written if s in "A0，。"] == list("A，，0。")
        for start, end, new in mends:
            growths.add(len(new) - end + start)
            pairs = zip(written[start:end], new, strict=False)
            sounds += [grades(a + b)[0] for a, b in pairs if a != b]
    assert {-1, 0, 1} <= growths
    assert 0.55 < sounds.count(Sound.SAME) / len(sounds) < 0.9


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("如果遇到问题, OK 管理员", "如果 遇到 问题 管理员"),
        ("研究結果顯示", "研究 結果 顯示"),
        ("再接再厉", "再接再厉"),
    ],
)
def test_words(text, words):
    assert [text[a:b] for a, b in word_spans(text)] == words.split()
