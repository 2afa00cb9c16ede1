import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csc_core import Engine
from csc_core.confusables.checker import ConfusableChecker
from csc_core.finding import Rule
from csc_core.settings import Settings
from csc_lsp.messages import message

OTHER_RULES = [str(rule) for rule in Rule if rule != Rule.CONFUSABLE]
CASES = [
    case
    for line in (Path(__file__).parents[1] / "cases.jsonl").read_text("utf-8").splitlines()
    if (case := json.loads(line))["kind"] == "english-confusables"
]


def check(source, **keys):
    return Engine({"disable": OTHER_RULES, **keys}).check(source, "markdown")


def fixed(source, **keys):
    for found in reversed(check(source, **keys)):
        source = source[: found.start] + found.suggestions[0] + source[found.end :]
    return source


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_shared_cases(case):
    expected = case["text"]
    for error in case["expected"]:
        expected = expected.replace(error["wrong"], error["right"])
    assert fixed(case["text"]) == expected


@pytest.mark.parametrize(
    ("sentence", "wrong", "right"),
    [
        ("The workers lost {} jobs last year.", "there", "their"),
        ("This takes more time {} we have.", "then", "than"),
        ("Each thread has {} own stack.", "it's", "its"),
        ("Please enter {} password again.", "you're", "your"),
        ("It checks {} or not the file exists.", "weather", "whether"),
        ("This option has no {} on the output.", "affect", "effect"),
        ("The server will not {} new connections.", "except", "accept"),
        ("The results are {} different from ours.", "quiet", "quite"),
        ("Here is a small {} of code.", "peace", "piece"),
        ("The file is {} large to open.", "to", "too"),
        ("You will {} all your changes.", "loose", "lose"),
        # Letter case and apostrophes
        ("{} is no need to restart.", "Their", "There"),
        ("THIS TAKES MORE TIME {} WE HAVE.", "THEN", "THAN"),
        ("I think {} a good idea.", "its", "it's"),
        ("I don’t think {} a good idea.", "its", "it’s"),
        ("The workers lost {} own jobs.", "they’re", "their"),
        # Among Chinese, markup and line ends
        ("😀 日志显示：The workers lost **{}** jobs。请重试。", "there", "their"),
        ("This takes more time\r\n{} we have.\r\n", "then", "than"),
        # Full-width marks and zero-width characters
        ("It\u3000is\u3000{}\u3000late。", "to", "too"),
        ("{} late！", "Its", "It's"),
        ("\u200bThis takes mo\u200dre\u2060 time \ufeff{}\u200b we have.", "th\u200ben", "than"),
    ],
)
def test_a_slip_is_fixed_and_the_right_word_is_left(sentence, wrong, right):
    assert fixed(sentence.format(wrong)) == sentence.format(right)
    assert check(sentence.format(right)) == []


@pytest.mark.parametrize(
    "source",
    [
        "Run `more time then we have` in a shell.",
        "It takes more time .then(done) we have.",
        'They wrote "there" own in the title.',
        "We sailed on the Piece Corps ferry.",
        "Select the rows that WHERE filters out.",
        "Ils ont lu la piece de Molière hier soir.",
        "调用 then 方法之后再调用 accept 方法。",
        "then",
    ],
)
def test_code_mentions_names_and_other_languages_are_left(source):
    assert check(source, sensitivity="high") == []


def test_the_message_names_the_evidence():
    (found,) = check("This takes more time then we have.")
    assert "more" in found.evidence
    assert "more" in message(found, "then")


def test_a_matter_of_style_is_flagged_at_high_only():
    source = "They want to rise the price of bread."
    assert check(source) == []
    assert fixed(source, sensitivity="high") == "They want to raise the price of bread."


@pytest.mark.parametrize("keys", [{"languages": []}, {"words": ["there"]}])
def test_settings_silence_it(keys):
    assert check("The workers lost there jobs last year.", **keys) == []


PIECES = [
    "there",
    "own",
    "it's",
    "more",
    "then",
    "a",
    "İ",
    "ß",
    "权",
    "😀",
    "’",
    ".",
    "-",
    "́",
    "\u200b",
    "￼",
]


PASSAGES = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "", "\n"]))).map(
    lambda pieces: "".join(map("".join, pieces)) + ". The workers lost there jobs."
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(PASSAGES, min_size=2, max_size=4))
def test_findings_lie_on_members_and_are_the_same_after_an_edit(texts):
    edited, fresh = (ConfusableChecker(Settings(sensitivity="high")) for _ in range(2))
    edited.check(texts[1:])
    found = edited.check(texts)
    assert found == fresh.check(texts)
    for text, findings in zip(texts, found, strict=True):
        assert set() < {text[f.start : f.end] for f in findings} <= {"there", "it's", "then"}


def test_a_long_passage_is_checked_to_its_end():
    source = "We have to go. " * 2_500 + "The file is to large to open."
    assert fixed(source) == source.replace("to large", "too large")
