import json
from pathlib import Path

import pytest

from csc_core import Engine
from csc_core.containers import open_container

pytestmark = pytest.mark.usefixtures("terms_only")


def notebook(word="帐号", language="python"):
    output = {"output_type": "stream", "name": "stdout", "text": ["帐号\n"]}
    cells = [
        {"cell_type": "markdown", "source": [f"# {word}\n", "\n", f'😀"\\{word}" `帐号`']},
        {"cell_type": "markdown", "source": []},
        {"cell_type": "code", "source": [f"帐号 = 1  # 我的{word}"], "outputs": [output]},
        {"cell_type": "code", "source": f"%%sql\n-- 他的{word}\nselect 帐号"},
        {"cell_type": "raw", "source": ["帐号"]},
        {"cell_type": "markdown", "source": f"[目录](#{word})\n```\n帐号"},
    ]
    metadata = {"kernelspec": {"language": language}, "title": "帐号"}
    return {"cells": cells, "metadata": metadata, "nbformat": 4}


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize(("indent", "line_end"), [(1, "\n"), (2, "\r\n"), (None, "")])
def test_positions_are_in_the_file_and_only_typos_change(csc, write, escaped, indent, line_end):
    def saved(word):
        return json.dumps(notebook(word), ensure_ascii=escaped, indent=indent).replace(
            "\n", line_end
        )

    source = saved("帐号")
    file = write("a.ipynb", source)
    findings = csc("check", ".", "--format", "json").findings
    assert len(findings) == 4
    for f in findings:
        assert source[f["start"] : f["end"]] == f["text"]
        assert source.splitlines()[f["line"] - 1][f["column"] - 1 :].startswith(f["text"])
        assert [json.loads(f'"{s}"') for s in (f["text"], *f["suggestions"])] == ["帐号", "账号"]
    assert "| 帐号 = 1  # 我的帐号\n" in csc("check", ".").out
    assert csc("fix", ".", stdin=b"y\n" * 4).status == 0
    assert file.read_bytes().decode() == saved("账号")


@pytest.mark.parametrize("named", [".", "A.IPYNB"])
def test_the_suffix_may_be_in_capitals(found, write, named):
    write("A.IPYNB", json.dumps(notebook()))
    assert found(named) == ["A.IPYNB:1"] * 4


def test_the_cells_are_one_document():
    class Recorder(list):
        def check(self, texts, progress=None):
            self.append(texts)
            return [[] for _ in texts]

    file, calls = open_container(Path("a.ipynb"), json.dumps(notebook()).encode()), Recorder()
    Engine(checkers=[calls]).check_sections(file.text, file.sections)
    [texts] = calls
    assert {"帐号", "我的帐号", "他的帐号", "目录"} <= set(texts)


def test_cells_of_an_unknown_language_are_said_to_be_unread(csc, write, caplog):
    write("a.ipynb", json.dumps(notebook(language="wolfram")))
    assert len(csc("check", ".", "--format", "json").findings) == 3
    assert "its wolfram cells are not read" in caplog.text


@pytest.mark.parametrize(
    "text",
    ['{"cells": [', "[]", '{"worksheets": []}', '{"cells": [{"source": [1]}]}', "[" * 9999],
    ids=range(5),
)
def test_what_is_no_notebook_is_an_error(csc, write, text):
    write("a.ipynb", text)
    outcome = csc("check", ".")
    assert outcome.status == 2 and "a.ipynb: not " in outcome.err
