"""What sets the checked languages apart.

Likelihoods throughout this package are on the Zipf scale, log10 of the occurrences in a billion
words, and a cost is what a slip takes off one: a cost of 2 makes it a hundred times rarer.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from csc_core.catalogue import N_
from csc_core.settings import LanguageCode

Script = Literal["latin", "arabic"]


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    code: LanguageCode
    name: str
    script: Script
    dictionaries: tuple[str, ...]  # Hunspell's names, in order of preference
    package: str  # Debian's
    keyboard: tuple[str, ...]  # the rows of letters, each half a key right of the one above
    alike: Mapping[str, str]  # letters that the search for candidates takes for one another
    confusions: Mapping[tuple[str, str], float]  # the cost of (written, meant), up to 2 letters
    shortest: int  # the letters of the shortest word that is checked
    slip: float  # the cost of misspelling a word at all
    further_edit: float  # taken off each edit but the first, since slips come together
    distrust: float  # taken off a word's frequency when the dictionary rejects it


def _either_way(cost: float, groups: str) -> dict[tuple[str, str], float]:
    """Every ordered pair within each group. Spaces part the groups, slashes their members."""
    members = [group.split("/") for group in groups.split()]
    return {(a, b): cost for group in members for a in group for b in group if a != b}


def _one_way(cost: float, pairs: str) -> dict[tuple[str, str], float]:
    """Pairs in the form written>meant."""
    return {(a, b): cost for a, _, b in (pair.partition(">") for pair in pairs.split())}


GERMAN = Language(
    code="de",
    name=N_("German"),
    script="latin",
    dictionaries=("de_DE", "de_DE_frami", "de_AT", "de_AT_frami", "de_CH", "de_CH_frami", "de"),
    package="hunspell-de-de",
    keyboard=("qwertzuiopü", "asdfghjklöä", "yxcvbnm"),
    alike={"ä": "a", "ö": "o", "ü": "u"},
    confusions={
        **_either_way(2.0, "d/t b/p g/k f/v v/w e/ä i/y y/z s/z c/k k/ch g/ch a/e e/i"),
        **_either_way(1.5, "f/ph t/th r/rh i/ie k/ck z/tz s/ß a/ä o/ö u/ü eu/äu ei/ai"),
        **_either_way(1.5, "a/ah e/eh o/oh u/uh ä/äh ö/öh ü/üh"),
        **_either_way(0.8, "ss/ß"),
        **_one_way(0.6, "ae>ä oe>ö ue>ü"),
    },
    shortest=3,
    slip=1.0,
    further_edit=0.7,
    distrust=0.9,
)

ENGLISH = Language(
    code="en",
    name=N_("English"),
    script="latin",
    dictionaries=("en_US", "en_GB", "en_CA", "en_AU", "en"),
    package="hunspell-en-us",
    keyboard=("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    alike={},
    confusions={
        **_either_way(2.0, "a/e/i/o/u i/y c/s c/k s/z f/ph"),
        **_either_way(1.4, "a/e e/i a/i"),
        **_either_way(1.0, "ie/ei"),
        **_one_way(0.8, ">'"),
    },
    shortest=3,
    slip=1.5,
    further_edit=0.0,
    distrust=2.0,
)

ARABIC = Language(
    code="ar",
    name=N_("Arabic"),
    script="arabic",
    dictionaries=("ar", "ar_SA", "ar_EG"),
    package="hunspell-ar",
    keyboard=("ضصثقفغعهخحجد", "شسيبلاتنمكط", "ئءؤر ىةوزظ"),
    alike={"أ": "ا", "إ": "ا", "آ": "ا", "ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك"},
    confusions={
        **_either_way(1.7, "ذ/ز/د ذ/ظ ث/س/ت س/ص ت/ط ق/غ ق/ك ج/ح/خ ع/غ ر/ز د/ض"),
        **_either_way(1.2, "ة/ت ا/ى ا/ة و/ؤ ي/ئ ا/اء ى/اء و/وا يئ/يء"),
        **_either_way(0.7, "ض/ظ ء/أ/ؤ/ئ"),
        **_either_way(0.5, "ا/أ/إ/آ ة/ه ى/ي"),
        **_one_way(0.0, "ا>أ ا>إ ا>آ ه>ة ي>ى ی>ي ی>ى ک>ك"),
    },
    shortest=2,
    slip=0.7,
    further_edit=0.3,
    distrust=2.0,
)

LANGUAGES = {language.code: language for language in (GERMAN, ARABIC, ENGLISH)}
