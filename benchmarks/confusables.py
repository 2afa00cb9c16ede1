"""The CPU time that the `confusable` rule adds to Chinese Markdown: confusables.py FOLDER."""

import sys
import time
from pathlib import Path

from csc_core import Engine
from csc_core.chinese.checker import ChineseChecker
from csc_core.context.checker import ConfusableChecker
from csc_core.finding import Checker
from csc_core.model_choice import obtain_model
from csc_core.prose import extract
from csc_core.text_file import read_text


def seconds(checker: Checker, documents: list[list[str]]) -> float:
    began = time.process_time()
    for texts in documents:
        checker.check(texts)
    return time.process_time() - began


def main() -> None:
    sources = [read_text(path).text for path in sorted(Path(sys.argv[1]).rglob("*.md"))]
    documents = [[prose.text for prose in extract(source, "markdown")] for source in sources]
    settings, model = Engine().settings, obtain_model("small", "cpu", None)
    chinese = seconds(ChineseChecker(lambda: model, "normal", settings.rules), documents)
    rule = seconds(ConfusableChecker(settings), documents)
    print(f"Chinese rules, small model already loaded: {chinese:.2f} s")
    print(f"confusable, with loading its model: {rule:.2f} s ({rule / chinese:.1%})")


if __name__ == "__main__":
    main()
