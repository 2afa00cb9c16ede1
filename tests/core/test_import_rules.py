import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOLS = ("csc_core.training", "csc_core.evaluation")


def imports():
    """Each module of the project with each name that it imports, lazily or not."""
    for package, folder in (("csc_core", ROOT / "csc_core"), ("csc_lsp", ROOT / "server")):
        for file in folder.rglob("*.py"):
            module = ".".join([package, *file.relative_to(folder).with_suffix("").parts])
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from ((module, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    relative = "." * node.level + (node.module or "")
                    source = resolve_name(relative, module.rpartition(".")[0])
                    yield from ((module, f"{source}.{alias.name}") for alias in node.names)


def offenders(importers, forbidden, allowed=()):
    return [
        (module, name)
        for module, name in imports()
        if module.startswith(importers) and not module.startswith(allowed)
        if name.startswith(forbidden)
    ]


def test_imports_run_from_the_server_to_the_engine_to_checkers_to_finding():
    engine = ("csc_core.engine", "csc_core.Engine")
    assert offenders("csc_core", "csc_lsp") == []
    assert offenders("csc_core", engine, allowed=("csc_core.__init__", *TOOLS)) == []
    assert offenders("csc_core.finding", "csc_core.chinese") == []


def test_the_core_knows_no_lsp():
    assert offenders("csc_core", ("pygls", "lsprotocol")) == []


def test_the_product_imports_neither_training_nor_evaluation():
    commands = ("csc_lsp.cli.commands.train_", "csc_lsp.cli.commands.eval_")
    assert offenders("csc_", TOOLS, allowed=(*TOOLS, *commands)) == []


def test_making_an_engine_imports_nothing_heavy():
    script = "import sys, csc_core; csc_core.Engine(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "numpy", "huggingface_hub", "chardet"} & set(loaded)
