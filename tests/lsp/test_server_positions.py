"""The server's copy of a document, against a plain string."""

import os
import random

import pytest
from lsp_client import offset_of, position
from lsprotocol import types as lsp

from csc_core import Finding, Rule
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.positions import Counting, Text

SEEDS = int(os.environ.get("CSC_FUZZ_SEEDS", 4))  # each makes 300 edits in each encoding
ENCODINGS = ["utf-8", "utf-16", "utf-32"]
PIECES = [*"a é问😀𠮷\n\r\u2028\u2029\x0b\x0c\x1c\x85\ufeff", "\r\n"]


def text_of(string, *counting):
    return Text(Counting(*counting)).replaced(0, 0, string)


def random_string(rng, longest):
    return "".join(rng.choices(PIECES, k=rng.randint(0, longest)))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_any_edits_leave_the_plain_string_and_findings_on_their_text(encoding):
    for seed in range(SEEDS):
        edit_at_random(random.Random(seed), encoding)


def edit_at_random(rng, encoding):
    plain = random_string(rng, 30)
    document = Document("untitled:1", None, "plaintext", 1, text_of(plain, encoding))
    first, changes = document.text, []
    for _ in range(300):
        document.findings = [
            Finding(i, i + 2, Rule.SOUND, 1.0, (plain[i : i + 2],))
            for i in range(0, len(plain) - 1, 3)
        ]
        # Many of these lie past the end of a line or of the text, or inside a character.
        ends = sorted((rng.randint(0, 8), rng.randint(0, 12)) for _ in range(2))
        start, end = (offset_of(plain, {"line": n, "character": c}, encoding) for n, c in ends)
        new = random_string(rng, 12)
        plain = plain[:start] + new + plain[end:]
        if rng.random() < 0.1:
            changes.append(lsp.TextDocumentContentChangeWholeDocument(plain))
        else:
            where = lsp.Range(*(lsp.Position(*end) for end in ends))
            changes.append(lsp.TextDocumentContentChangePartial(where, new))
        document.apply(changes[-1])
        assert first.after(changes) == plain
        if len(changes) == 10:
            first, changes = document.text, []

        assert document.text == text_of(plain, encoding)
        assert all(document.flagged(f) == f.suggestions[0] for f in document.findings)
        offset = rng.randint(0, len(plain))
        if plain[offset - 1 : offset + 1] != "\r\n":
            assert document.text.position(offset) == lsp.Position(
                **position(plain, offset, encoding)
            )


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_columns_in_a_very_long_line(encoding):
    plain = "标题\n" + "a问😀é" * 1024
    text = text_of(plain, encoding)
    for offset in [*range(0, len(plain), 97), 2048, len(plain)]:
        assert text.position(offset) == lsp.Position(**position(plain, offset, encoding))
        assert text.offset(text.position(offset)) == offset


def test_half_a_surrogate_pair_keeps_its_width():
    assert text_of("\ud83d问提").position(1) == lsp.Position(0, 1)


@pytest.mark.parametrize(
    ("client", "expected"), [("Neovim", (0, 2)), ("Visual Studio Code", (1, 0))]
)
def test_a_lone_cr_is_counted_as_the_editor_counts_it(client, expected):
    text = Text(Counting.of(client, "utf-16")).replaced(0, 0, "甲\r乙\n")
    assert text.position(2) == lsp.Position(*expected)
    assert text.offset(lsp.Position(*expected)) == 2
