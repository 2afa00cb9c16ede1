"""What each kind of evidence adds: `python benchmarks/evidence.py MODEL_FOLDER DATA`.

It fits the verdict again on more and more of the features, for the same screened edits.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from csc_core.chinese.decide.decision import Decision
from csc_core.chinese.store.folders import load_examiner
from csc_core.training.chinese import decision
from csc_core.training.chinese.labelled import NATURAL, Case, Labelled

# Each step, and a part of the name of each feature that it brings.
STEPS = {
    "Network": ("network_", "change_", "gap_nearby", "delete_nearby"),
    "N-grams, words and likeness": (),  # all that no other step names
    "Masked re-scoring": ("hidden_",),
    "Reading the mended text": ("mended_",),
    "The document": ("_uses_", "_term_", "hinted"),
}
QUIET = 2000


def step_of(feature: str) -> int:
    named = (i for i, parts in enumerate(STEPS.values()) if any(p in feature for p in parts))
    return next(named, 1)


def report(labelled: Sequence[Labelled], cases: Sequence[Case]) -> None:
    steps = {feature: step_of(feature) for feature in cases[0][1].features}
    thresholds = [step / 50 for step in range(10, 50)]
    for step in sorted(set(steps.values())):
        verdict = decision.fit_verdict(cases, [name for name in steps if steps[name] > step])
        results = decision.Development(labelled, cases, verdict)
        f1 = {t: 100 * results.scores(NATURAL, t).f1 for t in thresholds}
        quiet = max(f1[t] for t in thresholds if results.han_per_flag(t) >= QUIET)
        print(f"{list(STEPS)[step]}: best F1 {max(f1.values()):.1f}, quiet {quiet:.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--planted", type=int, default=30_000)
    args = parser.parse_args()
    examiner = load_examiner(args.folder, "auto")
    labelled = decision.documents(args.data, args.planted)
    proposed = list(decision.propose(examiner, labelled))
    report(
        labelled,
        list(decision.verify(examiner, proposed, Decision.load(args.folder).classifiers["screen"])),
    )
