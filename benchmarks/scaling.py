"""Each interface on a line, a chapter and a book: `python benchmarks/scaling.py PAIRS`.

The text is the correct side of the pairs, which should be new to the model: what the n-grams have
seen is skimmed faster. Every figure is from a new process, and only the API's leaves out start-up.
"""

import argparse
import asyncio
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from command import check
from lsp_session import started

from csc_core import Engine
from csc_core.corpora.chinese import read_pairs

SIZES = {"line": 30, "chapter": 10_000, "book": 100_000}  # in characters
LAST_LINE = "\n\n如果遇到问提，请联系我们。"
FILE_CHARACTERS = 200


def through_the_api(text: str, model: str) -> float:
    engine = Engine({"model": model})
    engine.check("我们己经完成了测试。", "markdown")
    start = time.perf_counter()
    engine.check(text, "markdown")
    return time.perf_counter() - start


async def through_the_server(text: str, model: str, uri: str) -> float:
    """Until the last line is underlined, which is the last to be reached."""
    async with started(model) as session:
        session.open(uri, text)
        last = text.count("\n")
        await session.diagnostics(uri, lambda found: any(d.range.start.line == last for d in found))
        return time.perf_counter() - session.born


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--model", default="small")
    args = parser.parse_args()
    prose = "\n\n".join(dict.fromkeys(pair.correct for pair in read_pairs(args.pairs)))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "text.md")

        def report(name: str, path: Path, more: str = "") -> None:
            cost = check(path, "--model", args.model)
            print(f"{name}: CLI {cost.seconds:.1f} s, {cost.megabytes:.0f} MB{more}", flush=True)

        for name, size in SIZES.items():
            text = prose[: size - len(LAST_LINE)] + LAST_LINE
            file.write_text(text, encoding="utf-8")
            with ProcessPoolExecutor(1) as pool:
                api = pool.submit(through_the_api, text, args.model).result()
            server = asyncio.run(through_the_server(text, args.model, file.as_uri()))
            report(name, file, f"; API {api:.2f} s; server {server:.1f} s")

        file.write_text(re.sub(r"\W", "", prose[: SIZES["book"]]), encoding="utf-8")
        report("the book on one line, with no punctuation", file)
        file.unlink()
        for name in ("chapter", "book"):
            for start in range(0, SIZES[name], FILE_CHARACTERS):
                part = prose[start : start + FILE_CHARACTERS]
                Path(folder, f"{start}.md").write_text(part, encoding="utf-8")
            report(f"the {name} in {SIZES[name] // FILE_CHARACTERS} files", Path(folder))


if __name__ == "__main__":
    main()
