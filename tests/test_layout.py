"""The shape that docs/architecture.md promises."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
DISPLAY_HOOKS = {
    ("clwidgets.issues.report", "clwidgets.widgets.summary"),
    ("clwidgets.review.review", "clwidgets.widgets.review"),
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{name.name}" for name in node.names)


def test_no_files_import_each_other_in_a_circle():
    """import-linter holds the packages apart, but not the files within one."""
    paths = ROOT.glob("clwidgets/**/*.py")
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}
    graph = {
        name: {m for m in imported_by(path) if m in modules and (name, m) not in DISPLAY_HOOKS}
        for name, path in modules.items()
    }
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("clwidgets.core.joint") < order.index("clwidgets.issues.find")
