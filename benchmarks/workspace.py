"""The workspace check on a large project, while somebody types.

python benchmarks/workspace.py DOCUMENTS [--model small|base|DIR] [--files N] [--han N]

The project is made of the documents' sentences, each numbered so that none repeats. It is checked
twice, with a cache of its own that is empty at first.
"""

import argparse
import asyncio
import os
import re
import time
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from documents import read_documents
from lsp_session import Session, add_arguments, started
from lsprotocol import types as lsp

from csc_core.text.characters import HAN_CHARACTER

TYPO = "如果遇到问提，请及时联系我们。"
TYPED = "untitled:typed"
PAUSE = 1.0  # seconds between edits
_NUMERALS = str.maketrans("0123456789", "零一二三四五六七八九")


def write_project(folder: Path, texts: list[str], files: int, han: int) -> None:
    found = (s for text in texts for s in re.findall("(?<=[。\n])[一-龥，、]{10,60}。", text))
    sentences = (f"第{str(n).translate(_NUMERALS)}条，{s}" for n, s in enumerate(cycle(found)))
    written = 0
    for number in range(files):
        page = []
        while written < han * (number + 1):
            page.append(next(sentences))
            written += len(HAN_CHARACTER.findall(page[-1]))
        file = folder / str(number // 400) / str(number // 20) / f"{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n\n".join(page), encoding="utf-8")


async def check_while_typing(session: Session, project: Path, label: str) -> None:
    params = lsp.ExecuteCommandParams("csc.checkWorkspace", [project.as_uri()])
    wall, cpu = time.perf_counter(), session.cpu_seconds()
    checking = asyncio.ensure_future(session.client.workspace_execute_command_async(params))
    waits, sizes = [], []
    for number in count():
        typed = time.perf_counter()
        session.edit(TYPED, 0, 0, 100, f"{label}的第{number}次，{TYPO}")
        await session.diagnostics(TYPED)
        waits.append(1000 * (time.perf_counter() - typed))
        sizes.append(session.megabytes())
        if (await asyncio.wait([checking], timeout=PAUSE))[0]:
            break
    quarters = ", ".join(f"{sizes[(len(sizes) - 1) * n // 4]:.0f}" for n in range(5))
    print(f"{label}: {checking.result()}")
    print(f"  {time.perf_counter() - wall:.1f} s, {session.cpu_seconds() - cpu:.1f} s of CPU")
    print(f"  edit to squiggle: median {median(waits):.0f} ms, worst {max(waits):.0f} ms")
    print(f"  memory by quarter: {quarters} MB", flush=True)


async def measure(model: str, project: Path) -> None:
    async with started(model) as session:
        session.client.protocol.fm.features[lsp.WINDOW_SHOW_MESSAGE] = lambda summary: None
        session.open(TYPED, TYPO)
        await session.diagnostics(TYPED)
        await check_while_typing(session, project, "first")
        await check_while_typing(session, project, "cached")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add_arguments(parser)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--han", type=int, default=250, help="in each file")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ["CSC_CACHE_DIR"] = str(Path(folder, "cache"))
        project = Path(folder, "project")
        write_project(project, read_documents(args.documents), args.files, args.han)
        asyncio.run(measure(args.model, project))


if __name__ == "__main__":
    main()
