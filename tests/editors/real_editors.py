"""What the tests of real editors share."""

import os
import shutil
import sysconfig
import time
from pathlib import Path

from prerequisites import missing

from csc_core.prose.languages import LANGUAGES

EDITORS = Path(__file__).parents[2] / "editors"
PATIENCE = 120  # seconds

# The typo follows characters that editors count differently, and stands in code as well.
WRONG = (
    "😀𠮷 `如果遇到问提` 是示例。\u2028甲。\f乙。\r丙。\r\n\r\n"
    "😀𠮷 如果遇到问提，请及时联系我们。\r\n"
).encode()
RIGHT = WRONG.replace("问提，".encode(), "问题，".encode())


def program(name):
    return shutil.which(name) or missing(f"needs {name}: source .ci/editors")


def environment(home):
    """That of a new user who has installed csc-lsp, and no model but the built-in one."""
    home.mkdir(exist_ok=True)
    inherited = ("XDG_", "HF_", "TMUX", "VSCODE_", "GIT_")
    return {name: value for name, value in os.environ.items() if not name.startswith(inherited)} | {
        "HOME": str(home),
        "HF_HUB_OFFLINE": "1",
        "LC_ALL": "C.UTF-8",
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
    }


def without_other_servers(env):
    """The same environment, with csc-lsp as the only program on its PATH."""
    programs = Path(env["HOME"], "bin")
    programs.mkdir()
    (programs / "csc-lsp").symlink_to(shutil.which("csc-lsp", path=env["PATH"]))
    return env | {"PATH": str(programs)}


def wait_for(condition, explain):
    """Return the first true result of `condition`, or fail with what `explain` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.2)
    return result


def one_file_of_each_kind(folder):
    """An empty file for every name in the table of formats, and the language that it is in."""
    folder.mkdir()
    spelled = {"cmakelists.txt": "CMakeLists.txt"} | {
        n: n.title() for n in ("dockerfile", "gemfile", "rakefile", "makefile")
    }
    files = {}
    for language, row in LANGUAGES.items():
        for name in row.files.split():
            file = folder / (f"a{name}" if name[0] == "." else spelled.get(name, name.upper()))
            file.touch()
            files[file] = language
    return files
