"""A long day in the editor: how much the server's memory grows over 100,000 edits.

python benchmarks/soak.py DOCUMENTS [--model small|base|DIR] [--edits N]

Five documents are open at a time, and the oldest gives way to another after each 1,000 edits.
Text is typed in bursts, each followed by a check, a hover and a request for code actions.
The first tenth is the warm-up. Exits with 1 if memory then grows by more than the budget.
"""

import argparse
import asyncio
import random
import re
import sys
from collections import deque

from documents import read_documents
from lsp_session import Session, add_arguments, started
from lsprotocol import types as lsp

BUDGET = 20  # megabytes
OPEN, BURST, BURSTS = 5, 100, 10  # documents; edits in a burst; bursts in a document
LENGTH = 2000  # characters kept of each document
TYPO = "如果遇到问提，请及时联系我们。"


async def burst(session: Session, uri: str, line: int, typed: str) -> None:
    """Type over a line, a character an edit, and then look at the document's first finding."""
    for column, character in enumerate(typed):
        session.edit(uri, line, column, BURST, character)
    where = (await session.diagnostics(uri, len))[0].range
    client, document = session.client, lsp.TextDocumentIdentifier(uri)
    await client.text_document_hover_async(lsp.HoverParams(document, where.start))
    asked = lsp.CodeActionParams(document, where, lsp.CodeActionContext([]))
    await client.text_document_code_action_async(asked)


async def soak(args: argparse.Namespace) -> float:
    texts, rng = read_documents(args.documents), random.Random(0)
    prose = "".join(re.findall("[一-龥，。]", "".join(texts)))
    rounds, opened, sizes = args.edits // (BURST * BURSTS), deque[str](), []
    async with started(args.model) as session:
        for number in range(rounds):
            opened.append((args.documents.resolve() / f"{number}.md").as_uri())
            session.open(opened[-1], f"{TYPO}\n\n\n\n{texts[number % len(texts)][:LENGTH]}")
            if len(opened) > OPEN:
                session.close(opened.popleft())
            for _ in range(BURSTS):
                start = rng.randrange(len(prose) - BURST)
                await burst(session, rng.choice(opened), 2, prose[start : start + BURST])
            if (number + 1) % (rounds // 10) == 0:
                sizes.append(session.megabytes())
                print(f"{(number + 1) * BURST * BURSTS:,} edits: {sizes[-1]:.1f} MB", flush=True)
        growth = sizes[-1] - sizes[0]
        print(f"growth after warm-up: {growth:.1f} MB; CPU {session.cpu_seconds():.0f} s")
    return growth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add_arguments(parser)
    parser.add_argument("--edits", type=int, default=100_000, help="10,000 or more")
    args = parser.parse_args()
    if args.edits < 10_000:
        parser.error("--edits must be 10,000 or more")
    sys.exit(asyncio.run(soak(args)) > BUDGET)


if __name__ == "__main__":
    main()
