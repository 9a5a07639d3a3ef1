import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["common", "solutions", "papertrace", "scripts"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = list(path.relative_to(ROOT).parts[: -node.level]) if node.level else []
            yield package + (node.module.split(".") if node.module else [])


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    above = LAYERS[LAYERS.index(layer) + 1 :]
    assert [(p, name) for p in (ROOT / layer).rglob("*.py") for name in imported(p) if name[0] in above] == []


def test_no_solution_imports_another():
    for path in ROOT.glob("solutions/*/**/*.py"):
        own = list(path.relative_to(ROOT).parts[:2])
        assert [name for name in imported(path) if name[0] == "solutions" and name[:2] != own] == [], path
