import lzma
from itertools import product
from math import prod

import pytest

from csc_core.corpora.tagged import TaggedSentence, read_tagged
from csc_core.errors import CscError
from csc_core.evaluation.confusables.classic.corpus import Blank, TagDictionary, cases_of
from csc_core.evaluation.confusables.classic.evidence import Evidence, Feature
from csc_core.evaluation.confusables.classic.methods import ClassicMethods
from csc_core.evaluation.confusables.classic.trigrams import TagTrigrams
from csc_core.evaluation.confusables.methods import PUBLISHED, published_percents


def tagged(text):
    return TaggedSentence("", *zip(*(token.split("/") for token in text.split()), strict=True))


def blank(text):
    return Blank(*(tuple(side.split()) for side in text.split("_")))


CORPUS = [
    *[tagged("they/PP want/VB peace/NN not/RB war/NN ./.")] * 12,
    *[tagged("they/PP want/VB a/AT piece/NN of/IN cake/NN ./.")] * 8,
    *[tagged("dogs/NN want/VB their/PS cake/NN ./.")] * 12,
    *[tagged("they/PP walk/VB there/RB ./.")] * 8,
    *[tagged("a/AT walk/NN of/IN dogs/NN ./.")] * 3,
]


def choices(members, text):
    cases = cases_of([members], (sentence.words for sentence in CORPUS))[members]
    methods = ClassicMethods(CORPUS).train(cases)
    return {name: choose(blank(text)) for name, choose in methods.items()}


def test_tags_cannot_part_two_nouns_but_words_can():
    chosen = choices(("peace", "piece"), "dogs want a _ of cake .")
    assert len(chosen) == 7
    assert [name for name in chosen if chosen[name] == "peace"] == ["Baseline", "Trigrams"]


def test_tags_decide_among_words_never_seen_beside_the_set():
    chosen = choices(("their", "there"), "they want _ .")
    assert (chosen["Baseline"], chosen["Trigrams"], chosen["Tribayes"]) == (
        "their",
        "there",
        "there",
    )


def test_an_unknown_word_and_a_long_sentence_are_no_obstacle():
    chosen = choices(("their", "there"), "a walk of dogs . " * 100 + "Zorgs walk _ .")
    assert chosen["Trigrams"] == "there"


def test_trigram_likelihoods_sum_over_every_tagging():
    dictionary = TagDictionary(CORPUS)
    model = TagTrigrams(CORPUS, dictionary)

    def by_enumeration(words):
        total = 0
        for tags in product(*map(dictionary.tags, words)):
            path = ("", "", *tags, "")
            moves = (model._chance(path[i + 2], *path[i : i + 2]) for i in range(len(path) - 2))
            pairs = zip(words, tags, strict=True)
            total += prod(moves) * prod(
                dictionary.tags(w)[t] / dictionary.totals[t] for w, t in pairs
            )
        return total

    found = model.likelihoods(blank("walk walk _ walk of walk"), ["walk", "their"])
    walk, their = (by_enumeration(f"walk walk {w} walk of walk".split()) for w in found)
    assert sum(found["walk"].values()) / sum(found["their"].values()) == pytest.approx(walk / their)


def test_weak_features_are_pruned_and_of_two_in_conflict_the_stronger_stays():
    strong, overlapping = Feature((1, 2), ("of", "cake")), Feature((1,), ("<IN>",))
    spelled_out, apart = Feature((), ("cake",)), Feature((-1,), ("a",))
    everywhere, rare = Feature((), ("the",)), Feature((), ("zebra",))
    features = [{strong, overlapping, spelled_out, apart}] * 20 + [{overlapping, spelled_out}] * 2
    features += [{apart}, {rare}] + [set()] * 16
    features = [present | {everywhere} if i % 2 else present for i, present in enumerate(features)]
    cases = [(blank("_"), "piece")] * 20 + [(blank("_"), "peace")] * 20
    assert Evidence(cases, features).matches(set().union(*features)) == [strong, apart]


def test_the_published_mean():
    assert round(published_percents()["Tribayes"][-1], 1) == 89.0


def write_corpus(folder, rows):
    (folder / "corpus.xz").write_bytes(lzma.compress("\n".join(rows).encode()))


def table(output):
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in output.splitlines()]
    return {row[0]: dict(zip(rows[0], row, strict=True)) for row in rows if row}


def test_the_command_scores_every_method_beside_the_published_figures(csc, tmp_path):
    cues = ["red/JJ", "go/VB", "in/IN"]
    rows = [
        f"a\t{cue} {member}/T{cue[-2:]} ./."
        for members in PUBLISHED
        for member, cue in zip(members, cues, strict=False)
    ]
    write_corpus(tmp_path, rows * 25)
    mean = table(csc("eval", "confusables", "corpus.xz", "--splits", "1").stdout)["Mean"]
    assert mean["Tribayes"] == "100.0 (89.0)"
    assert mean["Decision list"] == mean["Ours, Brown only"] == "100.0"
    assert float(mean["Baseline"].split()[0]) < 60


def test_the_command_counts_planted_errors_and_false_alarms(csc, tmp_path):
    (tmp_path / "a.html").write_text(
        "<p>The workers lost their jobs last year.</p><p>This takes more time then we have.</p>"
    )
    output = csc("eval", "confusables", ".", "--rule").stdout
    their, than = (
        list(table(output)[s].values())[1:] for s in ("their/there/they're", "than/then")
    )
    assert (their, than) == (["2", "100.0%", "0"], ["1", "0.0%", "1"])
    assert "(1 in 14)" in output


def test_the_command_trains_and_scores_chinese_sets(csc, tmp_path):
    uses = ["公民/n 享有/v 权利/n", "官员/n 滥用/v 权力/n"]
    write_corpus(tmp_path, [f"1-1-{n}-1\t{n}/m {uses[n % 2]} 。/w" for n in range(100)])
    output = csc("eval", "confusables", "corpus.xz", "--sets", "权利/权力", "--splits", "1").stdout
    assert list(table(output)["权利/权力"].values())[1:] == ["20", "100.0%", "0"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_corpus_reads_the_same_however_it_is_saved(tmp_path, encoding, end):
    data = (f"a\t公民/n 享有/v 权利/n{end}" * 3 + end).encode(encoding)
    (tmp_path / "a.tsv").write_bytes(data)
    (tmp_path / "a.xz").write_bytes(lzma.compress(data, preset=0))
    expected = [TaggedSentence("a", ("公民", "享有", "权利"), ("n", "v", "n"))] * 3
    assert read_tagged(tmp_path / "a.tsv") == read_tagged(tmp_path / "a.xz") == expected


def test_a_corpus_cut_short_is_an_error(tmp_path):
    (tmp_path / "a.xz").write_bytes(lzma.compress(b"a\tHi/UH", preset=0)[:-9])
    with pytest.raises(CscError, match=r"a\.xz: cannot be read"):
        read_tagged(tmp_path / "a.xz")


@pytest.mark.parametrize(
    ("row", "said"), [("a\tno tags", "word/TAG"), ("a\tHi/UH", "too few uses")]
)
def test_a_wrong_corpus_is_an_error(csc, tmp_path, row, said):
    write_corpus(tmp_path, [row])
    done = csc("eval", "confusables", "corpus.xz")
    assert done.returncode == 2
    assert said in done.stderr
