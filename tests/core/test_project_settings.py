import json
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import jsonschema
import pytest

from csc_core import CscError, Rule, Settings
from csc_core.project.dictionary import add_word
from csc_core.project.settings_files import (
    dictionary_for,
    disable_rule,
    is_excluded,
    settings_for,
    user_dictionary,
)

SCHEMA = json.loads(files("csc_core").joinpath("data/settings.schema.json").read_bytes())
SAVED_AS = [
    (encoding, line_end)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5")
    for line_end in ("\n", "\r\n", "\r")
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "项目" / "docs").mkdir(parents=True)
    return tmp_path / "项目"


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))


def test_flags_beat_the_project_which_beats_the_editor(project):
    write(
        project / ".csc.toml", 'sensitivity="low"\nmodel="small"\ndisable=["sound"]\nwords=["甲"]'
    )
    editor = {"sensitivity": "high", "device": "cpu", "words": ["乙"], "disable": ["word"]}
    flags = {"model": "base", "enable": ["sound"]}
    settings, problems = settings_for(project / "docs/a.md", editor=editor, flags=flags)
    assert (settings.sensitivity, settings.model, settings.device) == ("low", "base", "cpu")
    assert set(Rule) - settings.rules == {Rule.WORD, Rule.SPACING}
    assert (set(settings.words), settings.root, problems) == ({"甲", "乙"}, project, [])


def test_the_nearest_file_with_our_keys_counts(project):
    file, nearer = project / "docs/a.md", project / "docs/pyproject.toml"
    write(project / ".csc.toml", 'sensitivity="low"\ndevice="cpu"')
    for foreign in ("[tool.ruff]", "[broken csc", "tool = 'csc'", "# Grüße aus Köln"):
        write(nearer, foreign, "cp1252")
        assert settings_for(file) == (Settings("low", device="cpu", root=project), [])
    write(nearer, '[tool.csc]\nsensitivity="high"')
    assert settings_for(file) == (Settings("high", root=nearer.parent), [])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('sensitivty = "low"', "did you mean 'sensitivity'"),
        ('sensitivity = "loud"', "'sensitivity'"),
        ('words = "甲"', "'words'"),
        ('region = "us"', "'us' is not one of auto, cn, tw, hk"),
        ('severity = { term = "x" }', "'x' is not one of error, warning"),
        ('severity = { x = "hint" }', "'x' is not one of sound, shape"),
        ('severity = "hint"', "expected a table"),
        ('include = "*.x"', "expected a list in [brackets]"),
        ('strings = "no"', "expected true or false"),
        ("device = 0", "0 is not one of auto, cpu"),
        ("paused = true", "only in the editor"),
        ('words = [""]', "'words'"),
        ('enable = ["sounds"]', "'enable'"),
        ('languages = ["fr"]', "'languages'"),
        ('confusion_sets = [["a"]]', "'confusion_sets'"),
        ("replace = { a = 1 }", "'replace'"),
        ('replace = { a = "b\\nc" }', "'replace'"),
        ('exclude = ["!"]', "'exclude'"),
        ('model = "someone/some-model"', "'model'"),
        ("model = '\\\\server\\share'", "network"),
        ('[replace]\n帐号 = "账号"', '"帐号" needs its quotes'),
        ("sensitivity = “low”", "not '“'"),
        ('# 注，\nwords = ["甲，", \'乙\'，"丙"]', "ASCII punctuation and spaces, not '，'"),
        ("\u3000words = []", r"not '\u3000'"),
        pytest.param("words = " + "[" * 5000, "TOML", id="nesting"),
    ],
)
def test_a_bad_setting_names_its_key_and_file_and_the_default_holds(project, text, named):
    write(project / ".csc.toml", text)
    settings, [problem] = settings_for(project / "a.md")
    assert named in problem and ".csc.toml" in problem
    assert settings == Settings(root=project)


def test_paths_are_relative_to_the_settings_file(project):
    (project / "ours").mkdir()
    write(project / ".csc.toml", 'model="ours"\nexclude=["/docs/*.md", "!keep.md", "ours/"]')
    settings, _ = settings_for(project / "docs/a.md")
    assert settings.model == str(project / "ours")
    names = ["docs/a.md", "docs/keep.md", "x/docs/a.md", "ours", "ours/a.md", "../docs/a.md"]
    excluded = [name for name in names if is_excluded(project / name, settings)]
    assert excluded == ["docs/a.md", "ours", "ours/a.md"]


def test_the_editors_exclude_is_relative_to_the_workspace(project):
    write(project / "docs/.csc.toml", "")
    file = project / "docs/a.md"
    settings, _ = settings_for(file, editor={"exclude": ["docs/a.md"]}, workspace=project)
    assert is_excluded(file, settings)


@pytest.mark.parametrize(("encoding", "line_end"), SAVED_AS)
def test_files_as_editors_save_them(project, encoding, line_end):
    settings, words = '# 我們的設定\nwords = ["資料庫"]\n', "# 我們的詞典\n軟體工程\u3000\n\n網路"
    write(project / ".csc.toml", settings.replace("\n", line_end), encoding)
    dictionary = project / ".csc-words.txt"
    write(dictionary, words.replace("\n", line_end), encoding)
    add_word(dictionary, "程式")
    add_word(dictionary, "網路")
    disable_rule(project / "a.md", project, Rule.SHAPE)
    loaded, problems = settings_for(project / "a.md")
    assert (loaded.words, problems) == (("資料庫", "軟體工程", "網路", "程式"), [])
    for file, text in [
        (dictionary, words + "\n程式\n"),
        (project / ".csc.toml", settings + 'disable = ["shape"]\n'),
    ]:
        assert file.read_bytes() == text.replace("\n", line_end).encode(encoding)


def test_dictionaries_add_up_and_changes_show_at_once(project):
    add_word(user_dictionary(), "甲")
    add_word(project / ".csc-words.txt", "乙")
    add_word(project / "docs/.csc-words.txt", "丙")
    assert set(settings_for(project / "docs/a.md")[0].words) == {"甲", "乙", "丙"}
    write(project / ".csc-words.txt", "丁\n")
    assert set(settings_for(None, workspace=project)[0].words) == {"甲", "丁"}
    assert settings_for(None)[0].words == ("甲",)


def test_writers_at_once_lose_no_word(project):
    words = [f"词{i}" for i in range(24)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda word: add_word(project / "docs/words", word), words))
    assert sorted((project / "docs/words").read_text("utf-8").split()) == sorted(words)
    assert [file.name for file in (project / "docs").iterdir()] == ["words"]


def test_a_dictionary_that_cannot_be_written_stays_whole(project):
    file = project / ".csc-words.txt"
    write(file, "軟體工程\n資料庫\n", "big5")
    for word, cause in [("软件", "lacks"), ("甲\n乙", "one line")]:
        with pytest.raises(CscError, match=cause):
            add_word(file, word)
    file.chmod(0o444)
    with pytest.raises(CscError, match="read-only"):
        add_word(file, "甲")
    assert file.read_text("big5") == "軟體工程\n資料庫\n"


def test_which_dictionary_takes_a_word(project):
    file = project / "docs/a.md"
    assert dictionary_for(file, None) is None
    write(project.parent / ".csc-words.txt", "")
    assert (
        dictionary_for(file, project) == dictionary_for(None, project) == project / ".csc-words.txt"
    )
    write(project / "docs/.csc.toml", "")
    assert dictionary_for(file, project) == project / "docs/.csc-words.txt"


def test_links_out_of_a_project_are_not_written_through(project):
    outside = project.parent / "outside"
    write(outside, "")
    (project / ".csc-words.txt").symlink_to(outside)
    (project / ".csc.toml").symlink_to(outside)
    assert dictionary_for(project / "a.md", project) is None
    with pytest.raises(CscError, match="outside"):
        disable_rule(project / "a.md", project, "sound")
    assert outside.read_bytes() == b""


def test_disabling_a_rule_edits_the_file_in_use(project):
    text = '[tool.csc]\ndisable = ["word"]  # noisy\n\n[tool.ruff]\n'
    write(project / "pyproject.toml", text)
    disable_rule(project / "a.md", project, "sound")
    assert (project / "pyproject.toml").read_text() == text.replace('"word"', '"word", "sound"')
    (project / "pyproject.toml").unlink()
    assert disable_rule(None, project, "sound") == project / ".csc.toml"
    assert Rule.SOUND not in settings_for(project / "a.md")[0].rules


def test_the_schema_and_the_settings_agree():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    defaults = {key: value["default"] for key, value in SCHEMA["properties"].items()}
    jsonschema.validate(defaults, SCHEMA)
    assert Settings.parse(defaults) == Settings()
    for bad in ({"severity": {"x": "hint"}}, {"severity": {"term": "x"}}, {"enable": ["x"]}):
        assert not jsonschema.Draft7Validator(SCHEMA).is_valid(bad)


@pytest.mark.parametrize("table", ["replace", "severity", "dictionaries"])
@pytest.mark.parametrize("line", ['model = "small"', 'words = ["甲"]', "strings = false"])
def test_a_setting_below_a_table_is_pointed_out(project, table, line):
    write(project / ".csc.toml", f"[{table}]\n{line}")
    settings, [problem] = settings_for(project / "a.md")
    assert f"{line.split()[0]!r} is below [{table}]" in problem
    assert settings == Settings(root=project)


def test_a_term_may_be_spelt_like_a_setting(project):
    write(project / ".csc.toml", '[replace]\nmodel = "模型"\ndevice = " 设备"')
    settings, problems = settings_for(project / "a.md")
    assert (settings.replace, problems) == ({"model": "模型", "device": "设备"}, [])


def test_severities_are_settled_rule_by_rule(project):
    write(project / ".csc.toml", '[severity]\nterm = "hint"')
    editor = {"severity": {"term": "error", "sound": "error"}, "paused": True}
    settings, _ = settings_for(project / "a.md", editor=editor)
    assert (settings.severity, settings.paused) == ({"term": "hint", "sound": "error"}, True)


@pytest.mark.parametrize("patterns", [["./docs/old/"], ["docs\\old"], ["*", "!*/", "!new.md"]])
def test_exclude_as_people_write_it(project, patterns):
    settings, _ = settings_for(None, editor={"exclude": patterns}, workspace=project)
    names = ["docs/old/a.md", "docs/new.md"]
    assert [is_excluded(project / name, settings) for name in names] == [True, False]
