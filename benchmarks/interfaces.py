"""The share of Han that is read in unpacked packages, the flags in their strings, and the time.

python benchmarks/interfaces.py [--model NAME] [--list] FOLDER...

Markdown and other documents are left out. A file that repeats another counts once.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from csc_core import CscError, Engine
from csc_core.project.selection import why_unread
from csc_core.prose import extract, language_of
from csc_core.prose.languages import LANGUAGES
from csc_core.prose.quoting import unescaped
from csc_core.settings import Settings
from csc_core.text.characters import HAN_CHARACTER
from csc_core.text_file import read_text


def han(text: str) -> int:
    return len(HAN_CHARACTER.findall(text))


def measure(folder: Path, engine: Engine, listing: bool) -> Counter[str]:
    tally, seen = Counter[str](), set()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        language = language_of(path.name)
        row = LANGUAGES.get(language or "")
        is_code = row and (row.lexer or row.reader.startswith("components"))
        if not (language and is_code) or why_unread(path, Settings()):
            continue
        try:
            source = read_text(path).text
            if source in seen or not (total := han(unescaped(source))):
                continue
            seen.add(source)
            start = time.process_time()
            passages = extract(source, language)
            tally["reading ms"] += round(1000 * (time.process_time() - start))
            findings = engine.check(source, language)
            tally["checking ms"] += round(1000 * (time.process_time() - start))
        except CscError as error:
            print(path, error)
            continue
        strings = [passage for passage in passages if passage.quoting]
        tally["Han"] += total
        tally["read"] += sum(han(passage.text) for passage in passages)
        tally["in strings"] += sum(han(passage.text) for passage in strings)
        for finding in findings:
            if passage := next((p for p in strings if finding.start in p.offsets), None):
                tally["warnings" if finding.severity.fails else "notes"] += 1
                if listing:
                    at = passage.offsets.index(finding.start)
                    flagged = unescaped(source[finding.start : finding.end])
                    fixes = [unescaped(fix) for fix in finding.suggestions[:1]]
                    context = passage.text[max(at - 12, 0) : at + 14]
                    print(" ", path.name, finding.rule, flagged, fixes, context, flush=True)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", default="small")
    parser.add_argument("--list", action="store_true", help="print each flag in a string")
    args = parser.parse_args()
    engine = Engine({"model": args.model})
    for folder in args.folders:
        print(folder.name, dict(measure(folder, engine, args.list)), flush=True)


if __name__ == "__main__":
    main()
