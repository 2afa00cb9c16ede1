"""What `base` gives up for speed: `python benchmarks/tradeoff.py DOCUMENTS PAIRS... --every 6`.

Each row is scored on the equal-length pairs, pooled, and timed on the documents, without start-up.
"""

import argparse
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch
from documents import read_documents

from csc_core import Engine, Rule
from csc_core.chinese.checker import ChineseChecker
from csc_core.chinese.decide.decision import Decision
from csc_core.chinese.model import Model
from csc_core.chinese.network import building
from csc_core.chinese.store.folders import load_examiner, model_folder
from csc_core.corpora.chinese import read_pairs
from csc_core.evaluation.chinese import check_pairs, han_in_prose, score


def harder(decision: Decision, log_odds: float) -> Decision:
    """With the threshold of every probe raised."""
    raised = {
        name: 1 / (1 + (1 / threshold - 1) * math.exp(-log_odds))
        for name, threshold in decision.thresholds.items()
        if name.startswith("probe")
    }
    return replace(decision, thresholds=decision.thresholds | raised)


def models(unskimmed_threshold: float) -> Iterator[Model]:
    folder = model_folder("base")
    decision, examiner = Decision.load(folder), load_examiner(folder, "cpu")
    whole = {"verify": decision.thresholds["verify"], "normal": unskimmed_threshold}
    with patch.multiple(
        building, int8_is_fast=lambda _: False, pick_precision=lambda *_, **__: torch.float32
    ):
        exact = load_examiner(folder, "cpu")
    yield Model("float32, read in full", exact, replace(decision, thresholds=whole))
    yield Model("int8, read in full", examiner, replace(decision, thresholds=whole))
    yield Model("skimmed, as shipped", examiner, decision)
    for log_odds in (1, 2):
        yield Model(f"probes raised by {log_odds}", examiner, harder(decision, log_odds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("pairs", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="sample the pairs and the documents")
    parser.add_argument("--unskimmed-threshold", type=float, default=0.55)
    args = parser.parse_args()
    pairs = [pair for path in args.pairs for pair in read_pairs(path)[:: args.every]]
    pairs = [pair for pair in pairs if len(pair.written) == len(pair.correct)]
    sources = read_documents(args.documents)[:: args.every]
    han = sum(han_in_prose(source, "markdown") for source in sources)
    print(f"{len(pairs):,} pairs; {han:,} Han in documents")
    for model in models(args.unskimmed_threshold):
        checker = ChineseChecker(lambda m=model: m, "normal", frozenset(Rule) - {Rule.PRONOUN})
        engine = Engine(checkers=[checker])
        scores, start = score(check_pairs(engine, pairs)), time.perf_counter()
        flags = sum(len(engine.check(source, "markdown")) for source in sources)
        print(
            f"{model.name}: F1 {100 * scores.f1:.1f}, FPR {100 * scores.false_positive_rate:.1f}, "
            f"{flags} flags, {han / (time.perf_counter() - start):,.0f} Han/s",
            flush=True,
        )


if __name__ == "__main__":
    main()
