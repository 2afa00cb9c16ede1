import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from csc_core.project import cache as module
from csc_core.project.cache import Cache, shared_cache

VALUES = {f"key {n}": bytes([n]) * 100 for n in range(200)}


@pytest.fixture
def cache():
    cache = shared_cache()
    cache.put(VALUES)
    return cache


def test_values_come_back_only_in_their_context(cache):
    assert cache.get([*VALUES, "other"]) == VALUES
    assert cache.given("a model").get([*VALUES]) == {}


def test_damage_gives_no_wrong_value_and_heals(cache):
    rng, file = random.Random(0), cache.folder / "1.sqlite"
    whole = file.read_bytes()
    flipped = [bytearray(whole) for _ in range(60)]
    for number, data in enumerate(flipped):
        for _ in range(5):
            data[rng.randrange(len(data) if number % 2 else 4096)] ^= 1 << rng.randrange(8)
    for data in (b"", b"junk" * 999, whole[:5000], *flipped):
        file.write_bytes(data)
        assert cache.get([*VALUES]).items() <= VALUES.items()
        cache.put(VALUES)
    for damaged in (file, cache.folder / "secret"):
        damaged.write_bytes(b"junk" * 999)
        assert cache.get([*VALUES]) == {}
        cache.put(VALUES)
        assert cache.get([*VALUES]) == VALUES


def test_a_folder_that_is_deleted_or_cannot_be_made(cache):
    shutil.rmtree(cache.folder)
    cache.put({"a": b"b"})
    assert cache.get(["a"]) == {"a": b"b"}
    blocked = Cache(cache.folder / "secret" / "below a file")
    blocked.put(VALUES)
    assert blocked.get([*VALUES]) == {}


def test_a_cache_that_cannot_be_written_is_still_read(cache, monkeypatch):
    monkeypatch.setattr(module, "_BUSY_SECONDS", 0.01)
    monkeypatch.setattr(module, "_today", lambda: 10**6)
    with closing(sqlite3.connect(cache.folder / "1.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        cache.put({"a": b"b"})
        assert cache.get([*VALUES, "a"]) == VALUES


def test_what_was_used_longest_ago_makes_room(tmp_path, monkeypatch):
    cache = Cache(tmp_path / "results", most_bytes=200_000)
    cache.put({"used": b"1", "unused": b"2"})
    for day in range(50):
        monkeypatch.setattr(module, "_today", lambda day=day: 10**6 + day)
        cache.get(["used"])
        cache.given(day).put(VALUES)
    assert list(cache.get(["used", "unused"])) == ["used"]
    assert (cache.folder / "1.sqlite").stat().st_size < 250_000


def test_processes_share_it(cache):
    script = """if True:
        import sys
        from csc_core.project.cache import shared_cache
        for n in range(20):
            shared_cache().put({f"{sys.argv[1]}{n}": b"x"})
    """
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0] * 3
    assert len(cache.get([f"{name}{n}" for name in "abc" for n in range(20)])) == 60
