"""Finding and asking a Hunspell dictionary."""

import codecs
import os
import re
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.spelling.languages import Language
from csc_core.text_file import MAX_BYTES, read_bytes

_EXTRA_MODULES = ("hunspell", "rapidfuzz", "wordfreq")
_WORD_COUNT = re.compile(rb"[ \t]*([1-9]\d{0,9})[^\r\n]*\r?\n")
_MOST_WORDS = 10_000_000  # Hunspell takes memory for as many as the first line claims


def require_extra() -> None:
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise CscError(
            _(
                "The spelling rule needs the hunspell extra. In a clone of csc-lsp, run: pip "
                'install ".[hunspell]"'
            )
        )


def find_dictionary(language: Language, configured: str | Path | None = None) -> Path:
    """The .dic file for a language.

    `configured` names it, the .aff file beside it, both without the extension, or their folder.
    """
    require_extra()
    if not configured or os.path.isdir(configured):  # noqa: PTH112 (Path's may raise)
        folders = [Path(configured)] if configured else _system_folders()
        files = [folder / f"{name}.dic" for folder in folders for name in language.dictionaries]
    else:
        files = [Path(re.sub(r"\.(?:aff|dic)$", "", str(configured)) + ".dic")]
    for file in files:
        if all(map(os.path.isfile, (file, file.with_suffix(".aff")))):
            return file
    where = _("at {path}", path=configured) if configured else _("on this system")
    raise CscError(
        _(
            "No {language} Hunspell dictionary (a .dic and an .aff file) was found {where}. "
            "Install one (on Debian and Ubuntu: apt install {package}; elsewhere, put "
            "{name}.dic and {name}.aff in {folder}), or give its path in the settings: "
            'dictionaries = {{ {code} = "path/to/{name}.dic" }}',
            language=_(language.name),
            where=where,
            package=language.package,
            name=language.dictionaries[0],
            folder=_user_folder(),
            code=language.code,
        )
    )


def _user_folder() -> str:
    return platformdirs.user_data_dir("hunspell", appauthor=False)


def _system_folders() -> list[Path]:
    import hunspell

    folders = [
        *os.environ.get("DICPATH", "").split(os.pathsep),
        _user_folder(),
        *platformdirs.site_data_dir("hunspell", appauthor=False, multipath=True).split(os.pathsep),
        os.path.expanduser("~/Library/Spelling"),  # noqa: PTH111 (Path's raises without a home)
        "/Library/Spelling",
        "/usr/share/hunspell",
        "/usr/share/myspell",
    ]
    bundled = Path(hunspell.__file__).with_name("dictionaries")  # holds en_US
    return [*map(Path, filter(None, folders)), bundled]


class Dictionary:
    def __init__(self, file: Path) -> None:
        from hunspell import Hunspell, HunspellFilePathError

        _checked_bytes(file.with_suffix(".aff"))
        data = _checked_bytes(file).removeprefix(codecs.BOM_UTF8)
        count = _WORD_COUNT.match(data)
        if not count or int(count[1]) > _MOST_WORDS:
            raise CscError(
                _(
                    "{file}: not a Hunspell dictionary, whose first line is its count of words, "
                    "from 1 to {most_words:,}",
                    file=file,
                    most_words=_MOST_WORDS,
                )
            )
        try:
            self._hunspell = Hunspell(file.stem, str(file.parent), system_encoding="UTF-8")
        except HunspellFilePathError as error:
            raise CscError(f"{file}: {error}") from error
        encoding = self._hunspell._dic_encoding
        entries = data.decode(encoding, "replace").splitlines()[1:]
        if _is_misread(data, encoding):
            raise CscError(
                _(
                    "{file}: not in {encoding}, as the SET line of its .aff file has it",
                    file=file,
                    encoding=encoding,
                )
            )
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


def _checked_bytes(file: Path) -> bytes:
    """Refuse what Hunspell would silently read as an empty file, or could not hold."""
    data = read_bytes(file)
    if len(data) > MAX_BYTES:
        raise CscError(
            _("{file}: too large: the limit is {size} MB", file=file, size=MAX_BYTES // 10**6)
        )
    if b"\0" in data or (b"\r" in data and b"\n" not in data):
        raise CscError(
            _(
                "{file}: Hunspell reads neither UTF-16 nor CR line ends; save it as UTF-8 with LF",
                file=file,
            )
        )
    return data


def _is_misread(data: bytes, encoding: str) -> bool:
    """Whether an editor has saved UTF-8 over an 8-bit dictionary, or the reverse."""
    beyond_ascii = len(data) - len(data.decode("ascii", "ignore"))
    not_utf8 = len(data) - len(data.decode("utf-8", "ignore").encode())
    is_utf8 = 2 * not_utf8 < beyond_ascii  # real dictionaries have a few stray bytes
    return beyond_ascii > 0 and is_utf8 != (codecs.lookup(encoding).name == "utf-8")
