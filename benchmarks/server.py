"""How long a writer waits for the language server, and what it costs to keep it running.

python benchmarks/server.py DOCUMENTS [--model small|base|DIR] [--rows ROW...] [--edits N]

Each row starts a server of its own, and takes under two minutes on two cores.

  note     start-up, and typing in a short note
  chapter  typing in a long document
  backlog  the same while other documents await their first check
  open     the same once they are checked; then the idle server
  book     typing in 10 MB of repeated paragraphs, and the wait for a request meanwhile

Times are on the wall clock and include the debounce. The server's CPU time stands beside each,
which is the figure to trust on a busy machine.
"""

import argparse
import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice, product
from statistics import median

from documents import read_documents
from lsp_session import Diagnostics, Session, add_arguments, started
from lsprotocol import types as lsp

TYPO = "如果遇到问提，请及时联系我们。"
PLACES = "北京 上海 天津 重庆 广州 深圳 杭州 南京 武汉 成都 西安 长沙 青岛 厦门"
TEAMS = "开发 测试 运维 设计 产品 销售 市场 财务"
PAUSES = 0.3, 0.9  # seconds between edits; in the longer one the server turns to its backlog
IDLE = 10  # seconds
SHORT = 400  # characters kept of each other document, where all must be checked before typing
BOOK_BYTES = 10**7


def sentences() -> Iterator[str]:
    """Each has a blatant typo, and is new to the server, which so cannot have cached it."""
    for team, place in product(TEAMS.split(), PLACES.split()):
        yield f"{place}的{team}团队在使用过程中{TYPO}"


@contextmanager
def timed(session: Session, times: list[tuple[float, float]]) -> Iterator[None]:
    cpu, wall = session.cpu_seconds(), time.perf_counter()
    yield
    times.append((time.perf_counter() - wall, session.cpu_seconds() - cpu))


def underlines(typo: lsp.Position, diagnostics: Diagnostics) -> bool:
    return any(d.range.start <= typo < d.range.end for d in diagnostics)


def uri_of(args: argparse.Namespace, name: object) -> str:
    return (args.documents.resolve() / f"{name}.md").as_uri()


async def typing(session: Session, uri: str, line: int, edits: int) -> None:
    """Put one finished sentence after another on an empty line, and time each squiggle.

    Each replaces the last, since a typo made twenty times passes for a term.
    """
    times: list[tuple[float, float]] = []
    for sentence, pause in islice(zip(sentences(), cycle(PAUSES)), edits):
        has_squiggle = partial(underlines, lsp.Position(line, sentence.index("提")))
        with timed(session, times):
            session.edit(uri, line, 0, 0, sentence)
            await session.diagnostics(uri, has_squiggle)
        session.edit(uri, line, 0, len(sentence), "")
        await asyncio.sleep(pause)
    wall, cpu = ([1000 * seconds for seconds in each] for each in zip(*times, strict=True))
    print(
        f"  sentence to squiggle: median {median(wall):.0f} ms, worst {max(wall):.0f} ms "
        f"(CPU {median(cpu):.0f} and {max(cpu):.0f} ms), {session.megabytes():.0f} MB"
    )


def show(session: Session, label: str) -> None:
    wall, cpu = time.perf_counter() - session.born, session.cpu_seconds()
    print(f"  start to {label}: {wall:.2f} s (CPU {cpu:.2f} s), {session.megabytes():.0f} MB")


async def open_chapter(session: Session, args: argparse.Namespace) -> tuple[str, int]:
    """Have the long document checked. Return its URI and an empty line in its middle."""
    texts, uri = read_documents(args.documents), uri_of(args, "chapter")
    head = ""  # whole documents, so that the line after them is not inside markup
    for text in texts:
        if len(head) + len(text) <= args.characters // 2:
            head += f"{text}\n\n"
    rest = "\n\n".join(text for text in texts if text not in head)
    session.open(uri, f"{head}\n\n{rest}"[: args.characters])
    await session.diagnostics(uri)
    await session.settled()
    return uri, head.count("\n")


def open_others(session: Session, args: argparse.Namespace, length: int | None = None) -> None:
    for number, text in enumerate(read_documents(args.documents)[::-1][: args.open]):
        session.open(uri_of(args, number), text[:length])


async def note(session: Session, args: argparse.Namespace) -> None:
    show(session, "initialized")
    uri = uri_of(args, "note")
    session.open(uri, f"{TYPO}\n\n")
    await session.diagnostics(uri, len)
    show(session, "first squiggle")
    await typing(session, uri, 2, args.edits)


async def chapter(session: Session, args: argparse.Namespace) -> None:
    await typing(session, *await open_chapter(session, args), args.edits)


async def backlog(session: Session, args: argparse.Namespace) -> None:
    place = await open_chapter(session, args)
    open_others(session, args)
    await typing(session, *place, args.edits)


async def all_open(session: Session, args: argparse.Namespace) -> None:
    open_others(session, args, SHORT)
    await typing(session, *await open_chapter(session, args), args.edits)
    cpu = session.cpu_seconds()
    await asyncio.sleep(IDLE)
    print(f"  idle: {(session.cpu_seconds() - cpu) / IDLE:.2%} of a core")


async def book(session: Session, args: argparse.Namespace) -> None:
    uri, page = uri_of(args, "book"), "今天天气很好，我们一起去公园散步，路上的行人很多。\n\n" * 200
    half = f"{page}{TYPO}\n\n" * (BOOK_BYTES // 2 // len(page.encode()))
    session.open(uri, f"{half}\n\n{half}")
    checked = asyncio.create_task(session.diagnostics(uri, len))
    where = lsp.HoverParams(lsp.TextDocumentIdentifier(uri), lsp.Position(0, 0))
    times: list[tuple[float, float]] = []
    while not checked.done():
        with timed(session, times):
            await session.client.text_document_hover_async(where)
        await asyncio.sleep(0.1)
    show(session, f"its {len(await checked)} squiggles")
    waits = [1000 * wall for wall, _ in times]
    print(f"  hover meanwhile: median {median(waits):.0f} ms, worst {max(waits):.0f} ms")
    await typing(session, uri, half.count("\n"), args.edits)


ROWS = {"note": note, "chapter": chapter, "backlog": backlog, "open": all_open, "book": book}


async def measure(args: argparse.Namespace) -> None:
    for row in args.rows:
        print(row, flush=True)
        async with started(args.model) as session:
            await ROWS[row](session, args)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add_arguments(parser)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--characters", type=int, default=30_000, help="of the long document")
    parser.add_argument("--open", type=int, default=50, help="other documents to open")
    parser.add_argument("--edits", type=int, default=20, choices=range(1, 101), metavar="1..100")
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
