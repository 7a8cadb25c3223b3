"""The manual's examples and the docstrings' run, and its lists of pages and names are complete.

Links between the pages of docs/ are checked when the site is built.
"""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
import warnings
from importlib.util import find_spec
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from PIL import Image
from sklearn.datasets import load_digits

import clwidgets
from tests.manual import DOCS, GUIDE, PAGES, ROOT, examples, text_of

API = text_of(DOCS / "api.md")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def needs_encoders(code):
    return "read_images(" in code or '"pretrained"' in code


def run_as_cells(cells):
    """As a notebook would, but in this process. Returns the warnings that a reader would see."""
    names = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for hidden in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", hidden)
        for cell in cells:
            tree = ast.parse(cell)
            last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, "<example>", "exec"), names)
            shown = last and eval(compile(ast.Expression(last.value), "<example>", "eval"), names)
            for display in ("__repr__", "_repr_html_", "_repr_mimebundle_"):
                getattr(shown, display, lambda: None)()
    plt.close("all")
    return [str(w.message) for w in caught if w.category is not clwidgets.LabelWarning]


def with_its_cost(page):
    starts_a_cluster = "Client(" in text_of(page)
    return pytest.param(page, marks=[pytest.mark.slow] if starts_a_cluster else [])


@pytest.mark.parametrize(
    "page", [with_its_cost(p) for p in PAGES if examples(text_of(p))], ids=name_of
)
def test_a_page_runs_with_no_stray_warning(page):
    cells = [cell for cell in examples(text_of(page)) if not needs_encoders(cell)]
    assert run_as_cells(cells) == []


@pytest.mark.encoders
@pytest.mark.parametrize(
    "page", [p for p in PAGES if any(map(needs_encoders, examples(text_of(p))))], ids=name_of
)
def test_a_page_runs_with_its_pretrained_models(page):
    if not find_spec("sentence_transformers"):
        pytest.skip('the extra is not installed: pip install ".[encoders]"')
    digits = load_digits(n_class=2)
    for row in range(24):
        file = Path("photos", str(digits.target[row]), f"{row}.png")
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((digits.images[row] * 15).astype("uint8")).save(file)
    assert run_as_cells(examples(text_of(page))) == []


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
def test_docstring_examples():
    names = [module.name for module in pkgutil.walk_packages(clwidgets.__path__, "clwidgets.")]
    modules = map(importlib.import_module, names)
    results = [doctest.testmod(module, optionflags=doctest.ELLIPSIS) for module in modules]
    assert sum(result.failed for result in results) == 0 < sum(r.attempted for r in results)


@pytest.mark.parametrize("page", GUIDE, ids=name_of)
def test_a_guide_page_is_short_and_has_a_picture(page):
    assert len(text_of(page).split()) <= 900
    assert f"](../images/{page.stem}.png)" in text_of(page)


def test_the_readme_and_the_site_list_every_page_in_one_order():
    table = text_of(ROOT / "README.md").partition("\n## Manual\n")[2]
    in_readme = re.findall(r"^\| \[.*?]\(docs/(\S+\.md)\)", table, re.M)
    in_site = re.findall(r"- (\S+\.md)$", text_of(ROOT / "mkdocs.yml"), re.M)
    assert in_site == ["index.md", *in_readme]
    assert {DOCS / name for name in in_site} == set(DOCS.rglob("*.md"))


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_from_outside_the_site_lead_somewhere(page):
    def anchors(file):
        headings = re.findall(r"^#+ (.*)", text_of(file), re.M)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page))
    assert links
    for path, anchor in links:
        file = ROOT / path if path else page
        assert file.exists()
        assert not anchor or anchor in anchors(file)


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*", text_of(ROOT / "README.md"), re.M)
    assert f"\n{command} || exit\n" in text_of(ROOT / ".ci" / "run")


def listed_under(owner):
    """Each name in the API page's tables of `owner`, with the arguments that it is shown with."""
    tables = re.findall(rf"^\| `{owner}\.` \|.*\n((?:\|.*\n)+)", API, re.M)
    first_cells = re.findall(r"^\|(.*?)\|", "".join(tables), re.M)
    calls = re.findall(r"`(\w+)(?:\((.*?)\))?`", "".join(first_cells))
    return {name: re.findall(r"\w+", arguments) for name, arguments in calls}


@pytest.mark.parametrize("owner", ["clw", "Review", "Report", "plots", "datasets", "multilabel"])
def test_the_api_page_lists_the_public_names_with_their_true_arguments(owner):
    holder = clwidgets if owner == "clw" else getattr(clwidgets, owner)
    if owner == "Report":  # Its other attributes are for the packages above it.
        public = re.findall(r"\w+", re.search(r"members: \[(.*?)]", API, re.S)[1])
    else:
        public = getattr(holder, "__all__", [name for name in dir(holder) if name[0] != "_"])
    listed = listed_under(owner)
    assert set(listed) == set(public)
    for name, arguments in listed.items():
        member = getattr(holder, name)
        if arguments:
            parameters = [p for p in inspect.signature(member).parameters if p != "self"]
            assert parameters[: len(arguments)] == arguments


def test_docstrings_describe_only_parameters_that_exist():
    """The site's build lets these pass."""
    functions = [getattr(clwidgets, name) for name in clwidgets.__all__]
    for owner in (clwidgets.Review, clwidgets.Report, clwidgets.NoiseMatrixEditor):
        functions += [member for name, member in vars(owner).items() if name[0] != "_"]
    sections = [
        (function, found[1])
        for function in functions
        if (found := re.search(r"Parameters\n-+\n((?:.+\n?)+)", inspect.getdoc(function) or ""))
    ]
    assert sections
    for function, section in sections:
        described = ", ".join(re.findall(r"^(\w[\w, ]*?)(?: :|$)", section, re.M)).split(", ")
        assert set(described) <= set(inspect.signature(function).parameters), function


def test_the_api_page_shows_the_docstring_of_every_public_name():
    assert set(re.findall(r"^::: clwidgets\.(\w+)$", API, re.M)) == set(clwidgets.__all__)
