"""Who may import whom. Imports inside functions count too."""

import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from os.path import commonprefix
from pkgutil import resolve_name

import grimp
import pytest

from csc_core.rules import CHINESE, Rule

OURS = ("csc_core", "csc_lsp")
TOOLS = ("csc_core.training", "csc_core.evaluation")


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph(*OURS, include_external_packages=True, cache_dir=None)
    return [(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a)]


def test_no_modules_import_each_other(imports):
    needs = defaultdict(set)
    for importer, imported in imports:
        needs[importer].add(imported)
    TopologicalSorter(needs).prepare()  # a CycleError names the cycle


def test_no_packages_import_each_other(imports):
    """An import from a.b.c to a.d.e is one from a.b to a.d."""
    needs = defaultdict(set)
    for pair in imports:
        paths = [name.split(".") for name in pair]
        depth = len(commonprefix(paths)) + 1  # noqa: RUF071 (these are no file paths)
        importer, imported = (".".join(path[:depth]) for path in paths)
        needs[importer].add(imported)
    TopologicalSorter(needs).prepare()


@pytest.mark.parametrize(
    ("importers", "forbidden", "but"),
    [
        ("csc_core", ("csc_lsp", "pygls", "lsprotocol"), ()),
        ("csc_core.", "csc_core.engine", TOOLS),
        ("csc_lsp.cli", "csc_lsp.lsp", ()),
        ("csc_core.training", "csc_core.evaluation", ()),
        (OURS, TOOLS, (*TOOLS, "csc_lsp.cli.commands.train_", "csc_lsp.cli.commands.eval_")),
    ],
)
def test_imports_run_one_way(imports, importers, forbidden, but):
    bound = [(a, b) for a, b in imports if a.startswith(importers) and not a.startswith(but)]
    assert bound
    assert [(a, b) for a, b in bound if b.startswith(forbidden)] == []


def test_the_rule_table_names_real_checkers():
    names = {name for rule in Rule for name in rule.about.checkers} - {CHINESE}
    assert all(callable(resolve_name(name)) for name in names)


def test_making_an_engine_imports_nothing_heavy():
    script = "import sys, csc_core; csc_core.Engine(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "numpy", "httpx2", "chardet", "msgspec", "polib"} & set(loaded)
