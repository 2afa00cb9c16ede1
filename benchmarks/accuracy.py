"""The test sets' figures in docs/accuracy.md: `python benchmarks/accuracy.py DATA --model base`."""

import argparse
from pathlib import Path
from statistics import mean

from csc_core import Engine
from csc_core.corpora.chinese import read_pairs
from csc_core.corpora.scores import SentenceScores
from csc_core.evaluation.chinese import check_pairs, score
from csc_core.settings import SENSITIVITIES

LEMON = [f"lemon_{domain}" for domain in ("car", "cot", "enc", "gam", "mec", "new", "nov")]
OTHERS = ["cscd_ns", "lemon_missing_extra", "sighan15", "sighan15_traditional", "clean_news"]


def scores(engines: list[Engine], path: Path, every: int) -> list[SentenceScores]:
    """The model remembers the sentences, so `low` takes no time beside `normal`."""
    pairs = read_pairs(path)
    if path.stem in LEMON:
        pairs = [pair for pair in pairs if len(pair.written) == len(pair.correct)]
    return [score(check_pairs(engine, pairs[::every])) for engine in engines]


def row(name: str, sets: list[list[SentenceScores]]) -> str:
    cells = []
    for column in zip(*sets, strict=True):
        f1, recall, alarms = (
            100 * mean(getattr(one, figure) for one in column)
            for figure in ("f1", "recall", "false_positive_rate")
        )
        cells.append(f"F1 {f1:.1f}, recall {recall:.1f}, FPR {alarms:.1f}")
    return " | ".join([name, *cells])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds eval/")
    parser.add_argument("--model", default="base")
    parser.add_argument("--sensitivities", nargs="+", choices=SENSITIVITIES, default=SENSITIVITIES)
    parser.add_argument("--every", type=int, default=1, help="sample the pairs")
    args = parser.parse_args()
    engines = [Engine({"model": args.model, "sensitivity": name}) for name in args.sensitivities]
    print(" | ".join([args.model, *args.sensitivities]))
    sets = []
    for name in [*LEMON, *OTHERS]:
        sets.append(scores(engines, args.data / "eval" / f"{name}.tsv", args.every))
        print(row(name, sets[-1:]), flush=True)
        if name == LEMON[-1]:
            print(row("LEMON", sets), flush=True)
