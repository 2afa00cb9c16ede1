"""Feed the extractors scrambled markup, and report crashes, wrong offsets and slow input.

python benchmarks/fuzz_extractors.py [--seconds N] [--seed N] [LANGUAGE...]
"""

import argparse
import random
import time

from csc_core.errors import CscError
from csc_core.finding import Finding, Rule
from csc_core.prose import comments, extract, markdown
from csc_core.prose.languages import LANGUAGES
from csc_core.prose.passage import STAND_IN

MARKUP = r"""
* ** _ __ ~~ == ` `` ``` $ $$ \ \( \) \[ \] [ ] ( ) [[ ]] ]( ![ [^1] [^1]: [a]: { } {{ }} {% %}
< > </ <b> </b> <p> <code> <pre> <script> <rt> <a <![ <!-- --> <? & &amp; &#20013; &# ; = " '
# ## - + 1. | |-| : :: ::: !!! --- +++ === .. note:: :ref: >>> @ @a % ~ / // /* */ /** -- ''' ,
\begin{ \end{ \begin{equation} \begin{verbatim} \emph{ \footnote{ \section{ \verb \a \item \href{
#let #f( #f[ #text( https:// a@b.c 00:01.000 @param import a word int f( 0 .
---- |=== << >> link: image: #+begin_src [fn: @a{ title= title: alt=" docs/ .md ```c \setup{ #if
\u95ee \u{ ${ #{ <<A A <?php ?> R"( %q( echo msgstr <string> <![CDATA[ ]]> </script>
{n,plural, in t(
"""
PIECES = [
    *MARKUP.split(),
    *['"""', " ", "    ", "\t", "\r", "\r\n", "\n\n", "\n", "\n", "\n", "\n    ", "\n> ", "\n- "],
    *["\0", "\ud800", "\ufeff", "\ufffc", "\u2028", "\u3000", "\u200b", "\x0c", "😀", "𠮷"],
    *["我们", "已经", "完成了", "，", "。"] * 5,
]
LONG_INPUT = 20_000  # characters
TOO_SLOW = 0.6  # CPU seconds for a long input: ten times the usual at least
GRACE = 0.1  # for a lexer that stalls: to be refused is right, and to run on is not


def check_offsets(source: str, language: str, rng: random.Random) -> None:
    read = set()
    for prose in extract(source, language):
        literal = [
            (c, at) for c, at in zip(prose.text, prose.offsets, strict=True) if at != STAND_IN
        ]
        spelled = {prose.offsets[index]: escape for index, escape in prose.escapes.items()}
        assert all(source.startswith(spelled.get(at, c), at) for c, at in literal), "wrong offset"
        assert read.isdisjoint(at for _, at in literal), "read twice"
        read.update(at for _, at in literal)
        start = rng.randrange(len(prose.text))
        end = min(start + rng.randint(1, 3), len(prose.text))
        word = prose.text[start:end]
        fix = rng.choice([word[1:], word + "字", "字" + word[1:], word[::-1] + "字"])
        if moved := prose.to_source(Finding(start, end, Rule.WORD, 1.0, (fix,))):
            assert moved.start < moved.end, "empty finding"
            own = {at + n for _, at in literal for n in range(len(spelled.get(at, " ")))}
            assert set(range(moved.start, moved.end)) <= own, "touches markup"


def try_once(language: str, rng: random.Random) -> None:
    """Try a jumble of pieces or, now and then, a few of them repeated at length."""
    if rng.random() < 0.03:
        unit = "".join(rng.choices(PIECES, k=rng.randint(1, 3)))
        source = rng.choice(["", "我们", '"我们']) + unit * (LONG_INPUT // len(unit)) + '我们"'
        shown = f"{unit!r} repeated"
    else:
        source = "".join(rng.choices(PIECES, k=rng.randint(1, 40)))
        shown = repr(source)
    markdown._SECTION = rng.choice([1, 1000])  # so that short input is cut into sections too
    start = time.process_time()
    try:
        check_offsets(source, language, rng)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        if not isinstance(error, CscError) or error.__cause__:
            raise AssertionError(f"{language}: {error!r} on {shown}") from error
    seconds = time.process_time() - start
    assert seconds < TOO_SLOW, f"{language}: {seconds:.1f} s on {shown}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--seconds", type=float, default=60, help="CPU time")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    markup = [name for name, language in LANGUAGES.items() if not language.lexer]
    languages = args.languages or markup * 4 + list(LANGUAGES)
    for language in set(languages):
        extract("", language)  # imports and compiles
    comments._GRACE_SECONDS = GRACE
    rng = random.Random(args.seed)
    deadline = time.process_time() + args.seconds
    tries = failures = 0
    while time.process_time() < deadline:
        tries += 1
        try:
            try_once(rng.choice(languages), rng)
        except AssertionError as failure:
            failures += 1
            print(failure, flush=True)
    print(f"{tries} inputs, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
