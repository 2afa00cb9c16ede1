"""A whole project through the command line: `python benchmarks/project.py TEXT`.

TEXT is a folder or file of Chinese prose. `--files 20000 --han 5000000` is the large case. If the
text runs out, it is used again with its clauses paired anew, so that no sentence repeats.
"""

import argparse
import os
import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from command import check

from csc_core.corpora.chinese import files_in, read_paragraphs

SENTENCE = re.compile(r"[\u4e00-\u9fff][\u4e00-\u9fff，、]{9,80}。")
FILES_IN_FOLDER = 100


def sentences(text: Path, han: int) -> Iterator[str]:
    seen: dict[str, None] = {}
    for paragraph in (p for file in files_in([text]) for p in read_paragraphs(file)):
        for sentence in SENTENCE.findall(paragraph):
            if sentence not in seen and han > 0:
                seen[sentence] = None
                han -= len(sentence)
                yield sentence
        if han <= 0:
            return
    clauses, rng = re.findall("[^，。]+", "".join(seen)), random.Random(0)
    while han > 0:
        sentence = "，".join(rng.sample(clauses, 3)) + "。"
        han -= len(sentence)
        yield sentence


def write_project(folder: Path, lines: list[str], files: int) -> Path:
    for number in range(files):
        own = lines[number * len(lines) // files : (number + 1) * len(lines) // files]
        path = folder / f"{number // FILES_IN_FOLDER:04}" / f"{number:06}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(own) + "\n", encoding="utf-8")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--model", default="small")
    parser.add_argument("--han", type=int, default=150_000)
    parser.add_argument("--files", type=int, nargs="+", default=[1, 500])
    args, flags = parser.parse_known_args()  # the rest goes to `check`
    lines = list(sentences(args.text, args.han))
    print(f"{'Files':>6} {'Run':22}{'Seconds':>8}{'CPU':>8}{'MB':>6}")
    for files in args.files:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CSC_CACHE_DIR"] = str(Path(folder, "cache"))
            project = write_project(Path(folder, "project"), lines, files)
            for run in ("first", "nothing changed", "one sentence changed"):
                if run == "one sentence changed":
                    with (project / "0000" / "000000.md").open("a", encoding="utf-8") as file:
                        file.write("\n如果遇到问提，请联系我们。\n")
                cost = check(project, "--model", args.model, *flags, cached=True)
                figures = f"{cost.seconds:8.2f}{cost.cpu_seconds:8.2f}{cost.megabytes:6.0f}"
                print(f"{files:6} {run:22}{figures}", flush=True)


if __name__ == "__main__":
    main()
