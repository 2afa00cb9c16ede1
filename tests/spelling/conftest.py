import pytest
from prerequisites import missing

from csc_core.errors import CscError
from csc_core.spelling.dictionary import find_dictionary
from csc_core.spelling.languages import ARABIC, GERMAN


@pytest.fixture(autouse=True, scope="session")
def system_dictionaries():
    try:
        for language in (ARABIC, GERMAN):
            find_dictionary(language)
    except CscError as error:
        missing(str(error))
