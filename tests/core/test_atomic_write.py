import errno
import os
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from csc_core import CscError
from csc_core.text.atomic_write import require_writable, write_file

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
# user::rw- user:4321:rw- group::--- mask::rw- other::---
ACL = struct.pack("<I" + "HHi" * 5, 2, 1, 6, -1, 2, 6, 4321, 4, 0, -1, 16, 6, -1, 32, 0, -1)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"old text")
    return tmp_path / "a.txt"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def metadata(path):
    status = path.stat()
    attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return status.st_mode, status.st_uid, status.st_gid, attributes


@linux
@pytest.mark.parametrize(
    ("holder", "name", "value"),
    [
        ("a.txt", "system.posix_acl_access", ACL),
        ("a.txt", "user.tag", b"red"),
        (".", "system.posix_acl_default", ACL),
    ],
)
def test_attributes_are_neither_lost_nor_gained(file, holder, name, value):
    file.chmod(0o600)
    try:
        os.setxattr(file.parent / holder, name, value)
    except OSError:
        pytest.skip("the file system lacks this attribute")
    before = metadata(file)
    write_file(file, b"new", over=b"old text")
    assert (metadata(file), file.read_bytes()) == (before, b"new")


def test_hard_links_stay_one_file(file):
    os.link(file, file.with_name("b.txt"))
    write_file(file, b"new", over=b"old text")
    assert contents(file.parent) == {"a.txt": b"new", "b.txt": b"new"}


@pytest.mark.parametrize(("is_linked", "syncs"), [(False, 0), (True, 0), (True, 1)])
def test_a_full_disk_leaves_the_file_whole(file, monkeypatch, is_linked, syncs):
    left = iter(range(syncs))

    def fills_up(descriptor):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    if is_linked:
        os.link(file, file.with_name("b.txt"))
    before = contents(file.parent)
    monkeypatch.setattr(os, "fsync", fills_up)
    with pytest.raises(CscError, match=r"a\.txt.*No space"):
        write_file(file, b"new", over=b"old text")
    assert contents(file.parent) == before


@linux
def test_sigterm_leaves_no_draft_and_no_lock(file):
    script = """
import os, pathlib, signal, sys
from csc_core.text_file import update_text
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)
update_text(pathlib.Path(sys.argv[1]), str.upper)
"""
    assert subprocess.run([sys.executable, "-c", script, file]).returncode == -signal.SIGTERM
    assert contents(file.parent) == {"a.txt": b"OLD TEXT"}


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="needs a second user")
@pytest.mark.parametrize("folder_mode", [0o777, 0o1777, 0o755])
def test_someone_elses_group_writable_file(folder_mode):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "a.txt")
        file.parent.chmod(folder_mode)
        file.write_bytes(b"old text")
        file.chmod(0o664)
        before = metadata(file)
        os.seteuid(4321)
        try:
            write_file(file, b"new", over=b"old text")
        finally:
            os.seteuid(0)
        assert (metadata(file), contents(file.parent)) == (before, {"a.txt": b"new"})


def test_a_file_of_ours_replaces_a_link(file):
    file.with_name("link").symlink_to(file)
    write_file(file.with_name("link"), b"new")
    assert contents(file.parent) == {"a.txt": b"old text", "link": b"new"}


@pytest.mark.skipif(sys.platform != "linux", reason="Linux locks a program's file while it runs")
def test_a_file_that_another_program_holds_is_known_to_be_unwritable(tmp_path):
    held = Path(shutil.copy(shutil.which("sleep"), tmp_path))
    with subprocess.Popen([held, "30"]) as holder:
        try:
            with pytest.raises(CscError, match="cannot be written"):
                require_writable(held)
        finally:
            holder.kill()
    require_writable(held)
