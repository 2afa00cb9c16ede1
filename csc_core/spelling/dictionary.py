"""Finding and asking a Hunspell dictionary."""

import os
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from csc_core.errors import CscError
from csc_core.spelling.languages import Language

_EXTRA_MODULES = ("hunspell", "rapidfuzz", "wordfreq")


def require_extra() -> None:
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise CscError(
            "The spelling rule needs the hunspell extra. "
            'In a clone of csc-lsp, run: pip install ".[hunspell]"'
        )


def find_dictionary(language: Language, configured: Path | None = None) -> Path:
    """The .dic file for a language.

    `configured` names it, the .aff file beside it, both without the extension, or their folder.
    """
    require_extra()
    if configured is None or configured.is_dir():
        folders = [configured] if configured else _system_folders()
        files = [folder / f"{name}.dic" for folder in folders for name in language.dictionaries]
    elif configured.suffix in (".aff", ".dic"):
        files = [configured.with_suffix(".dic")]
    else:
        files = [Path(f"{configured}.dic")]
    for file in files:
        if file.is_file() and file.with_suffix(".aff").is_file():
            return file
    where = f"at {configured}" if configured else "on this system"
    raise CscError(
        f"No {language.name} Hunspell dictionary (a .dic and an .aff file) was found {where}. "
        f"Install one (on Debian and Ubuntu: apt install {language.package}), or give its path in "
        f'the settings: dictionaries = {{ {language.code} = "path/to/'
        f'{language.dictionaries[0]}.dic" }}.'
    )


def _system_folders() -> list[Path]:
    import hunspell

    folders = [
        *os.environ.get("DICPATH", "").split(os.pathsep),
        platformdirs.user_data_dir("hunspell", appauthor=False),
        *platformdirs.site_data_dir("hunspell", appauthor=False, multipath=True).split(os.pathsep),
        "~/Library/Spelling",
        "/Library/Spelling",
        "/usr/share/hunspell",
        "/usr/share/myspell",
    ]
    bundled = Path(hunspell.__file__).with_name("dictionaries")  # holds en_US
    return [*(Path(folder).expanduser() for folder in folders if folder), bundled]


class Dictionary:
    def __init__(self, file: Path) -> None:
        from hunspell import Hunspell, HunspellFilePathError

        try:
            self._hunspell = Hunspell(file.stem, str(file.parent), system_encoding="UTF-8")
            text = file.read_text(self._hunspell._dic_encoding, errors="replace")
        except (OSError, HunspellFilePathError) as error:
            raise CscError(f"{file}: {error}") from error
        count, *entries = text.lstrip("\ufeff").splitlines() or [""]
        if not count.strip()[:1].isdigit():
            raise CscError(f"{file}: not a Hunspell dictionary, which starts with its word count.")
        stems = (entry.partition("/")[0].partition("\t")[0] for entry in entries)
        self.stems = [stem for stem in stems if stem.isalpha()]

    def accepts(self, word: str) -> bool:
        try:
            return bool(self._hunspell.spell(word))
        except UnicodeEncodeError:  # a letter that an 8-bit dictionary cannot hold
            return False

    def suggestions(self, word: str) -> tuple[str, ...]:
        """Hunspell's own, to measure ours against. They can take seconds."""
        try:
            return tuple(self._hunspell.suggest(word))
        except UnicodeEncodeError:
            return ()
