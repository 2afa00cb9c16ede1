"""The tokens of our Pygments lexers for markup, and what each does to the passage."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Token

from csc_core.prose.collector import Collector

TEXT = Token.Text
MARKUP = Token.Markup  # not seen; the passage goes on
COMMENT = Token.Comment  # likewise
OBJECT = Token.Object  # seen but not read: code, maths, a reference
ESCAPE = Token.Escape  # stands for its last character
SPACE = Token.Space
WRAP = Token.Wrap
BREAK = Token.Break
BEGIN_ASIDE = Token.BeginAside
END_ASIDE = Token.EndAside


def add_tokens(out: Collector, lexer: Lexer, start: int, end: int) -> None:
    """Lex a range of the source and collect its prose."""
    for offset, token, value in _text_joined(lexer.get_tokens_unprocessed(out.source[start:end])):
        if token is TEXT:
            out.text(start + offset, start + offset + len(value))
        elif token is OBJECT:
            out.stand_in()
        elif token is BREAK:
            out.end()
        elif token is COMMENT:
            out.comment(start + offset, start + offset + len(value))
        elif token is WRAP:
            out.wrap()
        elif token is ESCAPE:
            out.stand_in(value[-1])
        elif token is SPACE:
            out.stand_in(" ")
        elif token is BEGIN_ASIDE:
            out.begin_aside()
        elif token is END_ASIDE:
            out.end_aside()


def _text_joined(tokens: Iterable[tuple[int, Any, str]]) -> Iterator[tuple[int, Any, str]]:
    """The collector tells a space that pads markup only if it comes with its neighbours."""
    for kind, run in groupby(tokens, itemgetter(1)):
        if kind is TEXT:
            offsets, _, values = zip(*run, strict=True)
            yield offsets[0], kind, "".join(values)
        else:
            yield from run
