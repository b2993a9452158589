import ast
import sys
from pathlib import Path

import pytest

ENGINE = Path(__file__).parents[2] / "engine"
ALLOWED = {"numpy", *sys.stdlib_module_names}


def foreign_imports(source, depth):
    """Imports other than numpy, the standard library, and relative ones that stay in the engine."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not 1 <= node.level <= depth:
            names.append("." * node.level + (node.module or ""))
    return [name for name in names if name.split(".")[0] not in ALLOWED]


@pytest.mark.parametrize(
    "path", sorted(path.relative_to(ENGINE) for path in ENGINE.rglob("*.py")), ids=str
)
def test_engine_imports_only_numpy_and_the_standard_library(path):
    assert foreign_imports((ENGINE / path).read_text(encoding="utf-8"), len(path.parts)) == []


@pytest.mark.parametrize(
    "source",
    [
        "import scipy.linalg",
        "from engine import arrays",
        "from .. import x",
        "def f(): import pandas",
    ],
)
def test_the_check_finds_foreign_imports(source):
    assert foreign_imports(source, depth=1)
