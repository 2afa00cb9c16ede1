import os
import subprocess
import sys

import pytest


@pytest.fixture
def csc(tmp_path):
    """Runs the real command in an empty folder."""

    def csc(*arguments):
        done = subprocess.run(
            [sys.executable, "-c", "import sys, csc_lsp.main as m; sys.exit(m.main())", *arguments],
            cwd=tmp_path,
            env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")},
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr
        assert "internal error" not in done.stderr
        return done

    return csc
