"""The command's fixes leave tables, titles and links as they render."""

import subprocess

import pytest
from fixed_structure import DOCUMENTS, TERMS


@pytest.mark.usefixtures("terms_only")
@pytest.mark.parametrize("as_patch", [False, True])
@pytest.mark.parametrize(("name", "source", "rendered"), DOCUMENTS, ids=["rst", "markdown"])
def test_structure_survives(csc, write, name, source, rendered, as_patch):
    file = write(name, source)
    settings = file.with_name(".csc.toml")
    terms = "".join(f'"{wrong}" = "{right}"\n' for wrong, right in TERMS.items())
    write(settings, settings.read_text("utf-8").partition("replace")[0] + f"[replace]\n{terms}")
    if as_patch:
        subprocess.run(["git", "apply"], input=csc("fix", "--diff", name).data, check=True)
    else:
        assert csc("fix", name, stdin=b"y\n" * 20).status == 0
    assert csc("check", name).status == 0
    assert rendered(file.read_text("utf-8")) == rendered(source)
