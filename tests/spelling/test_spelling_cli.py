"""Commands run in this process, which loads each language once; one test starts the program."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from csc_core.errors import PartialError
from csc_core.finding import Rule
from csc_core.settings import Settings
from csc_core.spelling.checker import SpellingChecker
from csc_lsp.cli.dispatch import dispatch

ONLY_SPELLING = f"disable = {json.dumps([rule for rule in Rule if rule != Rule.SPELLING])}\n"


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))


@pytest.fixture
def csc(tmp_path, monkeypatch, capsys):
    """Runs a command line in a project that checks German and Arabic."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)
    write(".csc.toml", ONLY_SPELLING + 'languages = ["de", "ar"]')

    def csc(command):
        status = dispatch(command.split())
        out, err = capsys.readouterr()
        assert "internal error" not in err
        assert "crashed" not in err
        return status, out, err

    return csc


def best(out):
    return [(each["text"], each["suggestions"][0]) for each in map(json.loads, out.splitlines())]


def test_the_program_checks_english_when_asked(csc):
    write(".csc.toml", "")
    write("a.md", "We recieve `teh` mail.\r\n", "utf-16")
    program = Path(sys.executable).with_name("csc-lsp")
    command = [program, "check", "a.md", "--format=json", "--model=small", "--enable=spelling"]
    command += ["--disable=confusable"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, best(done.stdout), done.stderr) == (1, [("recieve", "receive")], "")


def test_check_and_fix(csc):
    write("a.md", "\ufeffDie Geschäftsfürung tagt.\r\n\r\nدرست في الجامعه\r\n")
    status, out, _ = csc("check a.md --format json")
    assert status == 1
    assert best(out) == [("Geschäftsfürung", "Geschäftsführung"), ("الجامعه", "الجامعة")]
    assert "+درست في الجامعة\r\n" in csc("fix a.md --diff")[1]
    assert csc("check a.md --disable spelling")[0] == 0


@pytest.mark.parametrize("path", ["wörter", "wörter/de_DE", "wörter/de_DE.dic", "wörter/de_DE.aff"])
def test_a_dictionary_at_a_path_in_the_settings(csc, path):
    write(".csc.toml", f'{ONLY_SPELLING}languages = ["de"]\ndictionaries = {{ de = "{path}" }}')
    write("wörter/de_DE.aff", "SET ISO8859-1\n")
    write("wörter/de_DE.dic", "2\nZwörgelquax\nMaschiene\n", "latin-1")
    write("a.txt", "Zwörgelqaux, Maschiene, Łódź")
    assert best(csc("check a.txt --format json")[1]) == [("Zwörgelqaux", "Zwörgelquax")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "apt install hunspell-de-de"),
        ({"de.dic": "1\nHaus\n"}, "a .dic and an .aff file"),
        ({"de.dic": "<html>", "de.aff": ""}, "not a Hunspell dictionary"),
        ({"de.dic": "250000000\nHaus\n", "de.aff": ""}, "from 1 to 10,000,000"),
        ({"de.dic": "1\rHaus\r", "de.aff": ""}, "de.dic: Hunspell reads neither"),
        ({"de.dic": "1\nHaus\n", "de.aff": ("SET UTF-8", "utf-16")}, "de.aff: Hunspell reads"),
        ({"de.dic": "1\nTür\n", "de.aff": "SET ISO8859-1\n"}, "not in ISO8859-1"),
        ({"de.dic": ("1\nTür\n", "latin-1"), "de.aff": "SET UTF-8\n"}, "not in UTF-8"),
    ],
)
def test_an_unusable_dictionary_is_an_error(csc, files, message):
    write(".csc.toml", f'{ONLY_SPELLING}languages = ["de"]\ndictionaries = {{ de = "de.dic" }}')
    for name, text in {"a.txt": "Das Haus", **files}.items():
        write(name, *(text if isinstance(text, tuple) else [text]))
    status, _, err = csc("check a.txt")
    assert status == 2
    assert message in err


def test_a_dictionary_as_notepad_saves_it(csc):
    write(".csc.toml", f'{ONLY_SPELLING}languages = ["de"]\ndictionaries = {{ de = "词 典" }}')
    write("词 典/de.aff", "SET UTF-8\r\nSFX A Y 1\r\nSFX A 0 e .\r\n", "utf-8-sig")
    write("词 典/de.dic", "1\r\nZwörgelquax/A\r\n", "utf-8-sig")
    write("a.txt", "Zwörgelqaux, Zwörgelquaxe")
    assert best(csc("check a.txt --format json")[1]) == [("Zwörgelqaux", "Zwörgelquax")]


def test_a_missing_dictionary_leaves_the_other_language_on(tmp_path):
    settings = Settings(languages=("de", "ar"), dictionaries={"ar": str(tmp_path)})
    with pytest.raises(PartialError, match="No Arabic") as raised:
        SpellingChecker(settings).check(["Die Maschiene läuft."])
    assert raised.value.found[0][0].suggestions[0] == "Maschine"


@pytest.mark.parametrize("command", ["check a.txt", "train spelling a.txt"])
def test_without_the_extra_the_message_says_how_to_install_it(csc, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "hunspell", None)
    write("a.txt", "Das Haus")
    status, _, err = csc(command)
    assert status == 2
    assert 'pip install ".[hunspell]"' in err


def test_training_ranks_by_the_teams_text(csc):
    write("a.txt", "Wir prüfen die Leisung.")
    assert best(csc("check a.txt --format json")[1]) == [("Leisung", "Leistung")]
    write("texte/b.md", "Wir prüfen die Leitung an der Wand.\n\n" * 40)
    write("texte/privat.md", "Das ist ein Geheimnis.")
    write(".gitignore", "privat.md")
    write(".csc/spelling-de.json", "\0damaged")
    assert csc("train spelling texte --language de")[0] == 0
    assert best(csc("check a.txt --format json")[1]) == [("Leisung", "Leitung")]
    assert b"geheimnis" not in Path(".csc/spelling-de.json").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_counts_of_the_first_release_still_work_however_they_are_saved(csc, encoding):
    write("a.txt", "Wir prüfen die Leisung.")
    counts = '{"pairs": {"die leitung": 90},\r\n"version": 1, "words": {"die": 90, "leitung": 90}}'
    write(".csc/spelling-de.json", counts, encoding)
    assert best(csc("check a.txt --format json")[1]) == [("Leisung", "Leitung")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "train spelling` again"),
        ('{"version": 1, "words": {"a": -1}, "pairs": {}}', "not a file of word counts"),
        ('{"version": 2}', "newer csc-lsp"),
    ],
)
def test_unusable_counts_are_an_error(csc, content, message):
    write("a.txt", "Das Haus")
    write(".csc/spelling-de.json", content)
    status, _, err = csc("check a.txt")
    assert status == 2
    assert message in err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train spelling a.txt", "too little text: 2 words of German, 0 words of Arabic"),
        ("train spelling missing.txt", "missing.txt: cannot be read"),
        ("eval spelling de", "nothing to score"),
        ("eval spelling de --typos a.txt", "expected 2 tab-separated columns"),
        ("eval spelling de --typos a.txt --most 0", "1 or more"),
    ],
)
def test_bad_input_is_an_error_and_writes_nothing(csc, command, message):
    write("a.txt", "Das Haus")
    status, _, err = csc(command)
    assert status == 2
    assert message in err
    assert not Path(".csc").exists()


def test_eval_scores_typos_and_clean_text(csc):
    write("typos.tsv", "recieve\treceive\nfrom\tform\nadress\taddress\nteh\tthe\n")
    write("clean.tsv", "1\tdevelopment\n2\tKowalczyk wrote teh book.\n")
    status, out, _ = csc("eval spelling en --typos typos.tsv --clean clean.tsv")
    assert status == 0
    assert out.splitlines()[-1].split()[:5] == ["2", "1", "flags", "in", "4"]
    other = csc("eval spelling en --typos typos.tsv --part dev")[1]
    assert sum(int(each.splitlines()[1].split()[4]) for each in (out, other)) == 4


def test_eval_scores_essays_without_their_grammar(csc):
    words = [
        ("ذهبت", "ذهبت"),
        ("الى", "إلى"),
        ("و", ""),
        ("الجامعه", "والجامعة"),
        ("طالب", "طالبة"),
    ]
    words += [("من", "عن")]  # one edit, but no checker of non-words can find it
    rows = [f"{part}\t{part}\t{a}\t{b}\tEDIT\n" for part in ("train", "test") for a, b in words]
    write("essays.tsv", "".join(rows))
    write("text.tsv", "1\tذهبت إلى البيت\n")
    status, out, _ = csc("eval spelling ar --essays essays.tsv --ngrams text.tsv")
    assert status == 0
    assert "of 3 errors" in out
    ours = [line.split()[1] for line in out.splitlines()[1:]]
    assert ours == ["66.7%", "100.0%", "80.0%", "66.7%", "66.7%"]
