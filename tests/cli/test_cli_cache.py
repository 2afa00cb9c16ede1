import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from csc_core import CheckError, Engine
from csc_core.chinese.model import Model
from csc_core.chinese.store.folders import load_model, model_folder
from csc_core.finding import Source
from csc_core.project.cache import shared_cache

SENTENCES = ["如果遇到问提，请联系我们。", "我们己经完成了测试。", "今天的天气很好，适合出门散步。"]
TEXT = "\n\n".join(SENTENCES)
SMALL = ("--model", "small", "--format", "json")
IN_A_NEW_PROCESS = """if True:
    import sys
    from csc_lsp.main import main
    main()
    print("torch" in sys.modules, file=sys.stderr)
"""


@pytest.fixture
def batches(monkeypatch):
    """What the network reads. Each command starts with its memory empty, as a process does."""
    read, examine, score_many = [], Model._examine, Model.score_many

    def examined(self, sentences, *rest):
        read.append(sentences)
        return examine(self, sentences, *rest)

    def forgetting(self, *arguments, **options):
        self._cache.clear()
        self._names = []
        return score_many(self, *arguments, **options)

    monkeypatch.setattr(Model, "_examine", examined)
    monkeypatch.setattr(Model, "score_many", forgetting)
    return read


def stored(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def anew(*arguments):
    command = [sys.executable, "-c", IN_A_NEW_PROCESS, "check", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_second_run_loads_no_model_and_no_sentence_is_kept(csc, write, cache_folder):
    write("私密的名字.md", TEXT)
    first, second = csc("check", ".", *SMALL), anew(".", *SMALL)
    assert len(first.findings) == 2
    assert (second.stdout, second.stderr) == (first.out, "False\n")
    for file, data in stored(cache_folder).items():
        assert os.name == "nt" or not (file.stat().st_mode | file.parent.stat().st_mode) & 0o077
        for words in ("请联系", "出门散步", "私密"):
            for codec in ("utf-8", "utf-16-le", "unicode_escape"):
                assert words.encode(codec) not in data


def test_only_a_changed_sentence_is_read_again(csc, write, batches):
    write("a.md", TEXT)
    csc("check", "a.md", *SMALL)
    batches.clear()
    write("a.md", "请先备分你的数据。\n\n" + TEXT)
    again = csc("check", "a.md", *SMALL)
    assert sum(map(len, batches)) == 1
    assert again.out == csc("check", "a.md", *SMALL, "--no-cache").out
    assert sum(map(len, batches)) == 5


def test_files_share_batches_and_get_their_own_findings(csc, write, batches):
    terms = "".join(f"第{n}个独热编码很常见。" for n in "一二三四五六")
    texts = [*SENTENCES, terms + "这是读热编码。", "这是读热编码。", "", "English only."]
    names = [str(write(f"{n}.md", text)) for n, text in enumerate(texts)]
    together = csc("check", ".", *SMALL, "--no-cache").out
    assert any(len(batch) > 7 for batch in batches)
    assert together == "".join(csc("check", name, *SMALL, "--no-cache").out for name in names)


def test_only_files_are_kept(csc, write, cache_folder):
    write("a.md", TEXT)
    assert csc("check", "-", "--stdin-name", "a.md", *SMALL, stdin=TEXT.encode()).status == 1
    assert csc("check", "a.md", "--no-cache", *SMALL).status == 1
    assert Engine({"model": "small"}, cache=shared_cache()).check(TEXT, "markdown")
    assert stored(cache_folder) == {}


def test_settings_words_and_the_format_count(csc, write):
    def flagged(name, *flags):
        return [finding["text"] for finding in csc("check", name, *SMALL, *flags).findings]

    write("a.md", f"    {SENTENCES[0]}\n\n{SENTENCES[1]}")
    shutil.copy("a.md", "a.txt")
    assert (flagged("a.md"), flagged("a.txt")) == (["己经"], ["问提", "己经"])
    assert flagged("a.md", "--disable", "shape,sound,misspelling") == []
    write(".csc-words.txt", "己经")
    assert flagged("a.txt") == ["问提"]


def test_a_change_to_the_model_or_to_trained_files_counts(write, tmp_path):
    folder = Path(shutil.copytree(model_folder("small"), tmp_path / "model"))
    settings = Engine({"model": str(folder)}).settings
    engine = Engine(replace(settings, root=Path.cwd()), cache=shared_cache())
    sections = [(0, len(TEXT), "markdown")]
    assert engine.check(TEXT, "markdown", on_disk=True) == engine.cached(TEXT, sections) != []
    trained = write(".csc/confusion-sets.safetensors", "new")
    assert engine.cached(TEXT, sections) is None
    trained.unlink()
    assert engine.cached(TEXT, sections)
    with (folder / "config.json").open("a") as file:
        file.write("\n")
    assert engine.cached(TEXT, sections) is None


def test_a_stand_ins_results_are_not_taken_for_bases(csc, write, monkeypatch, tmp_path):
    write("a.md", TEXT)
    small = csc("check", "a.md", *SMALL)
    with monkeypatch.context() as offline:
        offline.setenv("CSC_ENCODER", str(tmp_path))
        second = anew("a.md", "--format", "json")
        assert second.stdout == small.out
        assert "using the small model" in second.stderr and second.stderr.endswith("False\n")
    other = TEXT + "好。"
    monkeypatch.setattr(
        "csc_core.chinese.store.choice.obtain_model", lambda *_: load_model("small")
    )
    Engine(cache=shared_cache()).check(other, "markdown", on_disk=True)
    sections = [(0, len(other), "markdown")]
    assert Engine({"model": "base"}, cache=shared_cache()).cached(other, sections) is None
    assert Engine({"model": "small"}, cache=shared_cache()).cached(other, sections)


def test_a_failed_check_is_not_kept_and_spares_the_rest_of_its_batch(monkeypatch):
    examine = Model._examine

    def choke(self, sentences, *rest):
        assert not any("毒" in sentence for sentence in sentences)
        return examine(self, sentences, *rest)

    monkeypatch.setattr(Model, "_examine", choke)
    engine = Engine({"model": "small"}, cache=shared_cache())
    sources = [Source(t, [(0, len(t), "markdown")], True) for t in ("这句话有毒。", TEXT)]
    failed, found = engine.check_many(sources)
    assert isinstance(failed, CheckError) and len(found) == 2
    assert [engine.cached(*source[:2]) for source in sources] == [None, found]
