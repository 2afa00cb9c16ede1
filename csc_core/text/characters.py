"""Han characters, those that readers do not see, and those that only look like the one meant."""

import re
import unicodedata
from functools import cache
from pathlib import Path

# These are the insides of regular expressions' character classes.
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
ZERO_WIDTH = "\u200b-\u200f\u2060\ufeff"
INVISIBLE = f"\u00ad{ZERO_WIDTH}"  # with the soft hyphen
VARIATION_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
STAND_INS = "\u2236\u3127\u2e80-\u2fd5\uf900-\ufad9\U0002f800-\U0002fa1d"

HAN_CHARACTER = re.compile(f"[{HAN}]")

RADICALS_FILE = Path(__file__).parents[1] / "data" / "chinese" / "radicals.txt"
"""Each radical of Unicode's supplement, followed by the ideograph that looks the same."""


@cache
def real_characters() -> dict[int, str]:
    """For `str.translate`: what each stand-in is meant for. PDFs are full of them."""
    pairs = RADICALS_FILE.read_text(encoding="utf-8").split()
    forms = (*range(0x2F00, 0x2FD6), *range(0xF900, 0xFADA), *range(0x2F800, 0x2FA1E))
    real = {form: unicodedata.normalize("NFKC", chr(form)) for form in forms}
    real |= {ord(pair[0]): pair[1] for pair in pairs}
    real |= {ord("\N{RATIO}"): "：", ord("\N{BOPOMOFO LETTER I}"): "一"}
    return {form: meant for form, meant in real.items() if meant != chr(form)}
