"""Propose confusion sets from a word list: words that are one edit apart or sound alike."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from csc_core.catalogue import _, plural
from csc_core.confusables.proposals import one_edit_apart, sounding_alike
from csc_core.confusables.tokens import visible
from csc_core.errors import CscError
from csc_core.text.lines import LINE_END
from csc_core.text_file import MAX_BYTES, decode, read_text
from csc_lsp.cli.terminal import notify

_WAYS = {"sound": sounding_alike, "edit": one_edit_apart}
_LONGEST_WORD = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "list", metavar="FILE", help=_("a word at the start of each line; - for standard input")
    )
    parser.add_argument("--by", choices=_WAYS, help=_("default: both"))
    parser.epilog = _("Copy the sets you want into .csc.toml, then run `csc-lsp train sets`.")


def run(args: Namespace) -> int:
    words = _read_words(args.list)
    ways = [_WAYS[args.by]] if args.by else _WAYS.values()
    proposed: list[tuple[str, ...]] = []
    holding: dict[str, list[set[str]]] = {word: [] for word in words}
    for members in (members for way in ways for members in way(words)):
        if not any(earlier.issuperset(members) for earlier in holding[members[0]]):
            proposed.append(members)
            for member in members:
                holding[member].append(set(members))
    print("confusion_sets = [")
    for members in proposed:
        print(f"  {json.dumps(members, ensure_ascii=False)},")
    print("]")
    listed = plural("{count} word", "{count} words", len(words))
    notify(
        plural("{count} set from {words}", "{count} sets from {words}", len(proposed), words=listed)
    )
    return 0


def _read_words(name: str) -> list[str]:
    stdin = name == "-"
    file = (
        decode(sys.stdin.buffer.read(MAX_BYTES + 1), "<stdin>") if stdin else read_text(Path(name))
    )
    firsts = (word for line in LINE_END.split(visible(file.text)) for word in line.split()[:1])
    words = [word for word in firsts if word.isprintable() and not word.startswith("#")]
    if not words:
        raise CscError(
            _("{name}: expected a word at the start of each line, and found none", name=name)
        )
    if max(map(len, words)) > _LONGEST_WORD:
        raise CscError(
            _(
                "{name}: not a word list: it has a word of over {longest_word} characters",
                name=name,
                longest_word=_LONGEST_WORD,
            )
        )
    return list(dict.fromkeys(words))
