"""The manual's examples, the docstrings' and the notebooks all run."""

import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import clwidgets
from tests.browser.hosts import isolated_environment

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES = [module.name for module in pkgutil.walk_packages(clwidgets.__path__, "clwidgets.")]
READERS_TABLE = """from sklearn.datasets import load_iris
df = load_iris(as_frame=True).frame.rename(columns={"target": "species"})"""


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def execute(notebook, folder):
    client = NotebookClient(notebook, timeout=900, resources={"metadata": {"path": str(folder)}})
    client.execute(env=isolated_environment(folder / "home"))
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.mark.notebook
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_a_page_runs_from_top_to_bottom(page, tmp_path):
    cells = [*([READERS_TABLE] if page.name == "README.md" else []), *examples(page)]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    printed = [output.get("text", "") for output in execute(notebook, tmp_path)]
    # A reader should meet no warning but those that the product means to give.
    assert set(re.findall(r"\b\w+Warning(?=:)", "".join(printed))) <= {"LabelWarning"}


@pytest.mark.notebook
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_is_saved_clean_and_runs(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert any("text/html" in output.get("data", {}) for output in execute(notebook, tmp_path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
def test_docstring_examples():
    modules = map(importlib.import_module, MODULES)
    results = [doctest.testmod(module, optionflags=doctest.ELLIPSIS) for module in modules]
    assert sum(result.failed for result in results) == 0 < sum(r.attempted for r in results)


def test_the_api_page_names_everything_public():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    named = set(re.findall(r"(?:^|`)(\w+)[`(.]", page, re.M))
    members = {name for name in dir(clwidgets.Review) if not name.startswith("_")}
    assert {*clwidgets.__all__, *members} - named == set()


@pytest.mark.parametrize("function", [clwidgets.find_issues, clwidgets.Review])
def test_the_api_page_gives_the_true_signature(function):
    page = " ".join((ROOT / "docs" / "api.md").read_text(encoding="utf-8").split())
    signature = inspect.signature(function)
    kept = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in kept])
    assert f"{function.__name__}{bare}".replace("'", '"') in page
