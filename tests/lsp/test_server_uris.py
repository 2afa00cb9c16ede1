"""URIs as editors spell them, on Windows and on POSIX."""

import os
import sys
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from csc_lsp.lsp.uris import path_as


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/%E6%96%87%E6%A1%A3/a%20b.md", r"C:\文档\a b.md"),
        ("file:///C:/文档/100%25%23.md", r"c:\文档\100%#.md"),
        ("file:/C:/Docs/a.md", r"C:\docs\A.md"),
        ("file://localhost/C:/a.md", r"C:\a.md"),
        ("file:///c%3A", "C:\\"),
        ("file://server/share/a.md", r"\\server\share\a.md"),
        ("file:////server/share/a.md", r"\\server\share\a.md"),
        ("file://wsl%24/Debian/a.md", r"\\wsl$\Debian\a.md"),
        ("vscode-notebook-cell:/c%3A/a.ipynb#W0", r"C:\a.ipynb"),
    ],
)
def test_windows(uri, path):
    assert path_as(PureWindowsPath, uri) == PureWindowsPath(path)


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///%e6%96%87/a+b;c%20[1].md", "/文/a+b;c [1].md"),
        ("FILE://localhost/home/a.md", "/home/a.md"),
        ("file:///c%3A/a.md", "/c:/a.md"),  # not a path below the server's own folder
    ],
)
def test_posix(uri, path):
    assert path_as(PurePosixPath, uri) == PurePosixPath(path)


@pytest.mark.skipif(sys.platform == "win32", reason="its names are Unicode")
def test_a_name_that_is_not_utf8_keeps_its_bytes():
    assert os.fsencode(path_as(PurePosixPath, "file:///%CE%C4%B5%B5")) == "/文档".encode("gbk")


@pytest.mark.parametrize(
    "uri", ["untitled:1", "git:/a.md?x", "file:a.md", "vscode-notebook-cell:1.ipynb#W0", "x://["]
)
def test_no_file(uri):
    assert path_as(PurePosixPath, uri) is None
