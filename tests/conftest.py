"""Being here puts this folder on the path, so that every test can import `prerequisites`."""

import os

import pytest

# Before torch is imported. Its threads spin while they wait for each other, which makes it many
# times slower when another process wants the same cores. Tests of threads ask for their own.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def pytest_xdist_auto_num_workers(config):
    """Two processes share the whole suite. Tests that are named run in this one."""
    return 2 if config.args_source is config.ArgsSource.TESTPATHS else 0


@pytest.fixture(scope="session", autouse=True)
def _cache_of_the_session(tmp_path_factory):
    """For fixtures that outlast a test. Nothing may touch the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CSC_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _messages_in_english():
    """Whatever the machine's locale, here and in the processes that tests start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LC_ALL", "C.UTF-8")
        yield


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("CSC_CACHE_DIR", str(folder))
    return folder
