"""Take the guide's pictures, from the real product.

    python -m docs.images.capture [PAGE ...]

The code above a page's picture is run in JupyterLab. Then come the clicks that the page describes.
"""

import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

import clwidgets as clw
from tests.app.commands import started
from tests.browser.hosts import chromium, jupyter
from tests.browser.reviews import Screen
from tests.manual import GUIDE, examples, text_of

WIDTH, HEIGHT, SCALE = 1200, 768, 1.5
REVIEWER = "analyst"
SETUP = f"""
import os, warnings, clwidgets
os.environ["JUPYTERHUB_USER"] = {REVIEWER!r}
warnings.simplefilter("ignore", clwidgets.LabelWarning)
"""
MAIN_PATH = """
tickets, true_team = clwidgets.datasets.make_routed_tickets()
review = clwidgets.Review(clwidgets.find_issues(tickets, "team"))
review
"""


def accept(screen, n_rows):
    screen.start().press(*"a" * n_rows)
    screen.expect_saved(n_rows)


def getting_started(screen):
    accept(screen, 3)


def queue(screen):
    screen.matrix.get_by_role("gridcell", name="given delivery, likely returns").click()
    screen.expect_text("Given delivery, suggested returns")


def map_(screen):
    screen.drag_on_map((0.345, 0.555), (0.345, 0.665), (0.445, 0.665), (0.445, 0.555))
    screen.expect_text("On the map")


def fixing(screen):
    screen.button("Apply to").wait_for()


def when_to_stop(screen):
    screen.expect_text("95% interval")
    screen.start().press("End")
    screen.expect_text("91–100 of 100")
    screen.actions.get_by_role("button", name="Keep").click()
    screen.expect_text("The result of the spot check")


def second_round(screen):
    screen.button("likely pairs").click()
    screen.button("Adopt for row").first.wait_for()


def classes(screen):
    screen.tab("Classes").click()
    screen.widget.get_by_role("list", name="Overlapping pairs").get_by_role("button").first.click()
    screen.expect_text("Between shipping and delivery")


def copies(screen):
    screen.tab("Lists").click()
    screen.widget.get_by_role("list", name="Lists").get_by_role("button", name="Copies").click()
    screen.expect_text("rows are the same or nearly")


def sources(screen):
    screen.tab("Columns").click()
    screen.widget.get_by_role("list", name="Columns").get_by_role("button", name="desk").click()
    screen.widget.get_by_role("list", name="Values of desk").get_by_role("button").first.click()


def votes(screen):
    screen.tab("Annotators").click()
    screen.expect_text("annotator 8")


def images(screen):
    screen.start().press("g")
    screen.tiles.first.wait_for()


def tags(screen):
    screen.button("billing probably extra").click()
    screen.expect_text("Probably extra: billing")


def own_model(screen):
    screen.start().button("Model").click()


def pipeline(screen):
    screen.expect_text("tickets.csv")


def colleagues(screen):
    screen.button("List the conflicts").click()


def retraining(screen):
    return screen.page.locator(".jp-CodeCell").last


def teaching(screen):
    screen.page.set_viewport_size({"width": 1280, "height": 720})
    screen.page.get_by_role("gridcell", name="given blocked, likely healthy").click()


def save(part, name):
    """With a palette, a picture takes a third of the bytes."""
    part.evaluate("element => element.scrollIntoView({block: 'center'})")
    part.page.mouse.move(0, 0)
    part.page.wait_for_timeout(4000)  # Similar rows and estimates arrive in the background.
    path = Path(__file__).with_name(f"{name}.png")
    part.screenshot(path=path)
    picture = Image.open(path).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3).save(path, optimize=True)


def capture_notebook(lab, browser, page):
    """A page's clicks are the function with its name, which may return the part to show."""
    above_the_picture = text_of(page).partition("\n![")[0]
    cells = [cell.strip() for cell in (SETUP, *examples(above_the_picture))]
    with lab.open(browser, cells, width=WIDTH, height=HEIGHT, scale=SCALE) as notebook:
        screen = Screen(notebook.page)
        name = page.stem.replace("-", "_")
        part = (globals().get(name) or globals()[f"{name}_"])(screen)
        save(part or screen.widget, page.stem)


def capture_command(browser, folder):
    clw.datasets.make_support_tickets()[0].to_csv(folder / "tickets.csv", index=False)
    viewport = {"width": 1020, "height": 620}
    with (
        started(folder, "tickets.csv", "--label", "team", "--no-browser", "--port", 0) as command,
        browser.new_context(viewport=viewport, device_scale_factor=SCALE) as context,
    ):
        screen = Screen(context.new_page())
        screen.page.goto(command.wait_for_address().url)
        screen.dialog.get_by_role("textbox", name="Your name").fill(REVIEWER)
        screen.press("Enter")
        accept(screen, 3)
        save(screen.page.locator("body"), "command")


def capture_main_path(lab, browser):
    """The README's animation. The answers are simulated from the tickets' true teams."""
    cells = [SETUP.strip(), MAIN_PATH.strip()]
    with lab.open(browser, cells, width=WIDTH, height=HEIGHT) as notebook:
        screen, frames, durations = Screen(notebook.page).start(), [], []
        truth = notebook.value("true_team.tolist()")

        def show(milliseconds):
            screen.page.mouse.move(0, 0)
            screen.page.wait_for_timeout(400)
            frames.append(Image.open(BytesIO(screen.widget.screenshot())).convert("RGB"))
            durations.append(milliseconds)

        def answer():
            row = int(screen.detail.get_by_role("heading", level=2).inner_text().split()[1])
            screen.actions.get_by_role("button", name=truth[row]).click()
            expect(screen.status).to_have_text("Saved")
            show(1000)

        screen.expect_text("Start with the top row")
        show(3000)
        for _ in range(3):
            answer()
        notebook.execute("for _ in range(8): review.record(true_team[review.queue(25).index])")
        screen.button("Check 50 changes").wait_for()
        show(3000)
        screen.button("Check 50 changes").click()
        screen.expect_text("Which label is right?")
        show(2500)
        notebook.execute("review.record(true_team[review.selection.index])")
        screen.button("Apply to").first.wait_for()
        show(3000)
        screen.button("Apply to").first.click()
        screen.button("Count the errors left").first.wait_for()
        show(4000)
    first, *rest = (frame.quantize(64, Image.Quantize.MAXCOVERAGE, kmeans=3) for frame in frames)
    path = Path(__file__).with_name("main-path.gif")
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def main(names):
    pages = {page.stem: page for page in GUIDE}
    with tempfile.TemporaryDirectory() as home, chromium() as browser, jupyter(Path(home)) as lab:
        for name in names or [*pages, "main-path"]:
            if name == "main-path":
                capture_main_path(lab, browser)
            elif name == "command":
                capture_command(browser, Path(home))
            else:
                capture_notebook(lab, browser, pages[name])


if __name__ == "__main__":
    main(sys.argv[1:])
