"""The figures of docs/accuracy.md: `python benchmarks/accuracy.py DATA --model base --out DIR`.

With `--plot FILE` it draws the curves that earlier runs left in DIR.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from documents import read_documents

from csc_core import Engine
from csc_core.chinese.store.folders import load_model
from csc_core.corpora.chinese import read_pairs
from csc_core.corpora.marked import han_in_prose
from csc_core.evaluation.chinese import Checked, check_pairs, score
from csc_core.settings import SENSITIVITIES

LEMON = [f"lemon_{domain}" for domain in ("car", "cot", "enc", "gam", "mec", "new", "nov")]
OTHERS = ["cscd_ns", "lemon_missing_extra", "sighan15", "sighan15_traditional"]
OTHERS += ["ecspell_law", "ecspell_med", "ecspell_odw", "cctc", "clean_news"]

Runs = dict[str, list[Checked]]  # by sensitivity


def check_set(engines: dict[str, Engine], path: Path) -> Runs:
    """The model remembers the sentences, so only the first sensitivity takes time."""
    pairs = read_pairs(path)
    if path.stem in LEMON:
        pairs = [pair for pair in pairs if len(pair.written) == len(pair.correct)]
    return {name: list(check_pairs(engine, pairs)) for name, engine in engines.items()}


def row(name: str, sets: list[Runs]) -> str:
    cells = []
    for sensitivity in SENSITIVITIES:
        scores = [score(runs[sensitivity]) for runs in sets]
        f1, recall, alarms = (
            100 * mean(getattr(one, figure) for one in scores)
            for figure in ("f1", "recall", "false_positive_rate")
        )
        cells.append(f"F1 {f1:.1f}, recall {recall:.1f}, FPR {alarms:.1f}")
    return " | ".join([name, *cells])


def check_documents(engines: dict[str, Engine], folder: Path) -> tuple[int, list[float]]:
    """Print Han per flag. Return the Han characters, and the confidences at `high`."""
    sources = read_documents(folder)
    han = sum(han_in_prose(source, "markdown") for source in sources)
    flags = {
        name: [f.confidence for source in sources for f in engine.check(source, "markdown")]
        for name, engine in engines.items()
    }
    cells = [f"{han / max(len(found), 1):,.0f} Han per flag" for found in flags.values()]
    print(" | ".join([folder.name, *cells]), flush=True)
    return han, flags["high"]


def measure(data: Path, model: str, out: Path) -> None:
    engines = {name: Engine({"model": model, "sensitivity": name}) for name in SENSITIVITIES}
    print(" | ".join([model, *SENSITIVITIES]))
    han, flags = check_documents(engines, data / "documents" / "textbook")
    sets = {}
    for name in [*LEMON, *OTHERS]:
        sets[name] = check_set(engines, data / "eval" / f"{name}.tsv")
        print(row(name, [sets[name]]), flush=True)
        if name == LEMON[-1]:
            print(row("LEMON", list(sets.values())), flush=True)
    check_documents(engines, data / "documents" / "guide")

    def point(threshold: float) -> dict[str, float]:
        return {
            "han": han / max(sum(confidence >= threshold for confidence in flags), 1),
            "LEMON": mean(score(sets[name]["high"], threshold).recall for name in LEMON),
            "CSCD-NS": score(sets["cscd_ns"]["high"], threshold).recall,
        }

    thresholds = load_model(model).thresholds
    steps = [step / 100 for step in range(round(100 * thresholds["high"]), 93, 2)]
    marks = {name: point(thresholds[name]) for name in SENSITIVITIES}
    out.mkdir(parents=True, exist_ok=True)
    curve = {"points": list(map(point, steps)), "marks": marks}
    (out / f"{Path(model).name}.json").write_text(json.dumps(curve), encoding="utf-8")


def plot(curves: Path, file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, name in zip(panels, ("LEMON", "CSCD-NS"), strict=True):
        for path in sorted(curves.glob("*.json")):
            curve = json.loads(path.read_bytes())
            han, recall = zip(*((p["han"], 100 * p[name]) for p in curve["points"]), strict=True)
            [line] = axes.semilogx(han, recall, label=path.stem)
            for sensitivity, mark in curve["marks"].items():
                place = mark["han"], 100 * mark[name]
                axes.plot(*place, "o", color=line.get_color())
                axes.annotate(sensitivity, place, (3, 5), textcoords="offset points", size=8)
        ticks = [1000, 3000, 10_000, 30_000]
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.set(
            title=name, xlabel="Han per flag on the textbook", xlim=(1000, 40_000), ylim=(0, 75)
        )
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Wrong sentences mended, %")
    panels[0].legend()
    figure.savefig(file, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="holds eval/ and documents/")
    parser.add_argument("--model", default="base")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--plot", type=Path, metavar="FILE")
    args = parser.parse_args()
    if args.data:
        measure(args.data, args.model, args.out)
    if args.plot:
        plot(args.out, args.plot)
