"""The `spelling` rule. Nothing of the hunspell extra is imported until a language needs it."""

from collections.abc import Sequence
from pathlib import Path

from csc_core.finding import Finding, Progress, Rule
from csc_core.settings import Settings
from csc_core.spelling.dictionary import find_dictionary
from csc_core.spelling.languages import ENGLISH, LANGUAGES, Language


def checked_languages(settings: Settings) -> list[Language]:
    """German and Arabic when listed; English, listed by default, only with the rule named too."""
    if Rule.SPELLING not in settings.rules:
        return []
    listed = [language for code, language in LANGUAGES.items() if code in settings.languages]
    return [each for each in listed if each is not ENGLISH or Rule.SPELLING in settings.enable]


def dictionary_file(language: Language, settings: Settings) -> Path:
    configured = settings.dictionaries.get(language.code)
    return find_dictionary(language, Path(configured) if configured else None)


class SpellingChecker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._languages = checked_languages(settings)

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        if not self._languages:
            return [[] for _ in texts]
        files = {each: dictionary_file(each, self._settings) for each in self._languages}
        from csc_core.spelling.document import check_document

        return check_document(texts, files, self._settings, progress)
