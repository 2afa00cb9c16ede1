"""What a test does without a program or a file that the project does not hold."""

import os

import pytest


def missing(reason):
    """Skip the test, or fail it in CI, which installs everything."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
