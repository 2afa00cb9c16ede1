"""The table of misspellings: the model-written forms that the shipped counts show to be rare."""

import re
import tomllib
from pathlib import Path

from csc_core.chinese.text.script import convert
from csc_core.proofreading.counted import count
from csc_core.proofreading.misspellings import AT_END, TABLE

# Two characters meet by chance, or in a name, far more often than three or four do.
_SHORT_SHARE, _LONG_SHARE = 0.03, 0.35  # of the right form's count


def write_misspellings() -> None:
    known = tomllib.loads(Path(__file__).with_name("known.toml").read_text("utf-8"))
    table = {}
    for entry in " ".join(known.values()).split():
        head, both, tail = re.split(r"[][]", entry.removesuffix(AT_END))
        half, mark = len(both) // 2, AT_END * entry.endswith(AT_END)
        wrong, right = head + both[:half] + tail, head + both[half:] + tail
        if len(wrong) == 2:
            keep = count(wrong) <= _SHORT_SHARE * count(right)
        else:
            keep = bool(mark) or count(wrong) <= max(_LONG_SHARE * count(right), 2)
        if keep or entry in known["settled"].split():
            table[wrong + mark] = right
            forms = convert("s2tw", wrong), convert("s2tw", right)
            if len(wrong) > 2 and forms[0] != forms[1] and not mark:
                table.setdefault(*forms)
    lines = (f"{wrong}\t{right}\n" for wrong, right in sorted(table.items()))
    TABLE.write_text("".join(lines), "utf-8", newline="\n")
