"""How long a writer waits for the language server, and what it costs to keep it running.

python benchmarks/server.py DOCUMENTS [--model small|base|DIR] [--characters N] [--edits N]

Times are on the wall clock and include the debounce. The server's CPU time stands beside each,
which is the figure to trust on a busy machine.
"""

import argparse
import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, cycle, islice
from statistics import median

from lsp_session import Diagnostics, Session, add_arguments, read_documents, started
from lsprotocol import types as lsp

TYPO = "如果遇到问提，请及时联系我们。"
PLACES = "北京上海天津重庆广州深圳杭州南京武汉成都西安长沙青岛厦门"
TEAMS = "开发测试运维设计产品销售市场财务"
PAUSES = 0.3, 0.9  # seconds between edits; in the longer one the server turns to its backlog
IDLE = 10  # seconds

_numbers = count()


def new_sentence() -> str:
    """One with a blatant typo, which the server has not seen and so cannot have cached."""
    team, place = divmod(next(_numbers), len(PLACES) // 2)
    names = PLACES[2 * place :][:2], TEAMS[2 * team :][:2]
    return "{}的{}团队在使用过程中".format(*names) + TYPO


@contextmanager
def timed(session: Session, times: list[tuple[float, float]]) -> Iterator[None]:
    cpu, wall = session.cpu_seconds(), time.perf_counter()
    yield
    times.append((time.perf_counter() - wall, session.cpu_seconds() - cpu))


def underlines(typo: lsp.Position, diagnostics: Diagnostics) -> bool:
    return any(d.range.start <= typo < d.range.end for d in diagnostics)


async def typing(session: Session, uri: str, line: int, edits: int, label: str) -> None:
    """Put one finished sentence after another on an empty line, and time each squiggle."""
    times: list[tuple[float, float]] = []
    for pause in islice(cycle(PAUSES), edits):
        sentence = new_sentence()
        has_squiggle = partial(underlines, lsp.Position(line, sentence.index("提")))
        with timed(session, times):
            session.edit(uri, line, 0, len(sentence), sentence)
            await session.diagnostics(uri, has_squiggle)
        await asyncio.sleep(pause)
    wall, cpu = ([1000 * seconds for seconds in column] for column in zip(*times, strict=True))
    print(
        f"sentence to squiggle, {label}: median {median(wall):.0f} ms, worst {max(wall):.0f} ms "
        f"(CPU {median(cpu):.0f} and {max(cpu):.0f} ms)"
    )


async def measure(args: argparse.Namespace) -> None:
    texts = read_documents(args.documents)
    folder = args.documents.resolve()
    note, chapter = (folder / "note.md").as_uri(), (folder / "chapter.md").as_uri()

    def show(label: str, since: float, cpu: float) -> None:
        wall, cpu = time.perf_counter() - since, session.cpu_seconds() - cpu
        print(f"{label}: {wall:.2f} s (CPU {cpu:.2f} s), {session.megabytes():.0f} MB")

    start = time.perf_counter()
    async with started(args.model) as session:
        show("start to initialized", start, 0)
        session.open(note, f"{TYPO}\n\n")
        await session.diagnostics(note, len)
        show("start to first squiggle", start, 0)
        await typing(session, note, 2, args.edits, "in a note")

        # Whole documents stand before the line that is typed on, so that it is not inside markup.
        head = ""
        for text in texts:
            if len(head) + len(text) <= args.characters // 2:
                head += f"{text}\n\n"
        rest = "\n\n".join(text for text in texts if text not in head)
        source = f"{head}\n\n{rest}"[: args.characters]
        start, cpu, line = time.perf_counter(), session.cpu_seconds(), head.count("\n")
        session.open(chapter, source)
        await session.diagnostics(chapter)
        show(f"opening {len(source):,} characters, to the first results", start, cpu)
        await session.settled()
        spent = session.cpu_seconds() - cpu
        print(f"the whole of it: CPU {spent:.2f} s, {session.megabytes():.0f} MB")
        await typing(session, chapter, line, args.edits, "in that document")

        others = texts[::-1][: args.open]
        for number, text in enumerate(others):
            session.open((folder / f"{number}.md").as_uri(), text)
        await typing(session, chapter, line, args.edits, f"{len(others)} others just opened")
        await session.settled()
        await typing(session, chapter, line, args.edits, f"{len(others)} others open")

        cpu = session.cpu_seconds()
        await asyncio.sleep(IDLE)
        share = (session.cpu_seconds() - cpu) / IDLE
        print(f"idle: {share:.2%} of a core, {session.megabytes():.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add_arguments(parser)
    parser.add_argument("--characters", type=int, default=30_000, help="of the long document")
    parser.add_argument("--open", type=int, default=50, help="other documents to open")
    parser.add_argument("--edits", type=int, default=20, choices=range(1, 29), metavar="1..28")
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
