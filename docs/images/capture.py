"""Take the manual's screenshots in JupyterLab.

python -m docs.images.capture
"""

import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

from tests.browser.hosts import chromium, jupyter
from tests.browser.reviews import Screen
from tests.lesson import NOISE

SETUP = """
import warnings, clwidgets as clw
from sklearn.datasets import load_digits
warnings.simplefilter("ignore", clw.LabelWarning)
"""
DIGITS = """digits, noise = load_digits(), clw.NoiseMatrixEditor(range(10))
noise.apply_preset("random", 0.06, sparsity=0.75)
clw.Review(clw.find_issues(digits.images, clw.add_noise(digits.target, noise.value)))"""
TEXTS = "clw.Review(clw.find_issues(clw.datasets.make_support_tickets()[0], 'team'))"
COPIES = """tickets = clw.datasets.make_messy_tickets()[0][["text", "team"]]
clw.Review(clw.find_issues(tickets, "team"))"""
TAGS = "clw.Review(clw.find_issues(clw.datasets.make_tagged_tickets()[0], 'tags'))"
LAB = f"""X, fault = clw.datasets.make_pump_faults()
names = {{0: "healthy", 1: "leak", 2: "blocked", 4: "worn"}}
clw.NoiseLab(X, fault.map(names), noise_matrix={NOISE.tolist()}, classes=list(names.values()))"""


def capture(notebook: Any, name: str, keys: str) -> None:
    page = notebook.page
    if keys:
        screen = Screen(page).start()
        screen.press(*keys)
        screen.expect_saved(len(keys))
    if name == "review-gallery":
        screen.press("g", "ArrowDown", "Space")
    if name == "review-copies":
        page.get_by_role("button", name="Lists").click()
        page.get_by_role("list", name="Lists").get_by_role("button", name="Copies").click()
        page.get_by_text("rows are the same or nearly").wait_for()
    if name == "lab":
        page.set_viewport_size({"width": 1280, "height": 720})
        page.get_by_role("gridcell", name="given blocked, likely healthy").click()
        page.locator(".heading b").click()
        page.locator(".clwidgets").evaluate("lab => lab.scrollIntoView({block: 'center'})")
    else:
        page.locator(".clwidgets").evaluate("review => review.scrollIntoView({block: 'center'})")
    page.mouse.move(0, 0)
    page.wait_for_timeout(4000)
    path = Path(__file__).with_name(f"{name}.png")
    page.locator(".clwidgets").screenshot(path=path)
    Image.open(path).quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3).save(path, optimize=True)


def main() -> None:
    shots = [
        ("review", DIGITS, "aaaa", "Light"),
        ("review-tags", TAGS, "aa", "Light"),
        ("review-gallery", DIGITS, "aa", "Light"),
        ("review-copies", COPIES, "", "Light"),
        ("lab", LAB, "", "Light"),
        ("review-text", TEXTS, "aaa", "Dark"),
    ]
    with tempfile.TemporaryDirectory() as home, chromium() as browser, jupyter(Path(home)) as lab:
        for name, cell, keys, theme in shots:
            with lab.open(browser, [SETUP, cell], width=1200, height=768, scale=1.5) as notebook:
                notebook.set_theme(theme)
                capture(notebook, name, keys)


if __name__ == "__main__":
    main()
