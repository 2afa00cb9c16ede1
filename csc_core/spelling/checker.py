"""The `spelling` rule. Nothing of the hunspell extra is imported until a language needs it."""

from collections.abc import Sequence
from pathlib import Path

from csc_core.errors import CscError, PartialError
from csc_core.finding import Finding, Progress, Rule
from csc_core.settings import Settings
from csc_core.spelling.dictionary import find_dictionary, require_extra
from csc_core.spelling.languages import ENGLISH, LANGUAGES, Language
from csc_core.spelling.ngrams import Ngrams, ngrams_file


def checked_languages(settings: Settings) -> list[Language]:
    """German and Arabic when listed; English, listed by default, only with the rule named too."""
    if Rule.SPELLING not in settings.rules:
        return []
    listed = [language for code, language in LANGUAGES.items() if code in settings.languages]
    return [each for each in listed if each is not ENGLISH or Rule.SPELLING in settings.enable]


class SpellingChecker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._languages = checked_languages(settings)

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        if not self._languages:
            return [[] for _ in texts]
        require_extra()
        from csc_core.spelling.document import check_document

        dictionaries: dict[Language, Path] = {}
        ngrams: dict[Language, Ngrams | None] = {}
        problems: list[str] = []
        for language in self._languages:
            configured = self._settings.dictionaries.get(language.code)
            try:
                dictionaries[language] = find_dictionary(language, configured)
                ngrams[language] = ngrams_file(language).load(self._settings.root)
            except CscError as error:
                problems.append(str(error))
        found = check_document(
            texts, dictionaries, ngrams, self._settings.sensitivity, progress, problems.append
        )
        if problems:
            raise PartialError(problems, found)
        return found
