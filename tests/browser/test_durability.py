"""No decision is lost, whatever happens to the kernel or the page."""

import os
import re
import signal

from playwright.sync_api import expect

from tests.browser.hosts import KERNEL, jupyter
from tests.browser.reviews import LISTED, REVIEW, SETUP, Screen, on_disk

BUSY_UNTIL_RELEASED = "import os\nwhile not os.path.exists('release'): time.sleep(0.05)"


def test_a_busy_kernel_shows_decisions_as_pending_then_lands_each_once(show_review, laptop):
    screen = show_review()
    screen.expect_errors_left()
    listed = laptop.value(LISTED)
    laptop.start(BUSY_UNTIL_RELEASED)
    screen.press(*"arx" * 4)
    screen.expect_current(listed[12])
    expect(screen.status).to_have_text("Saving")
    expect(screen.rows.first).to_contain_text("pending")
    screen.expect_text("The kernel is busy. 12 decisions pending.")
    assert not list(laptop.folder.glob("*.db"))

    (laptop.folder / "release").touch()
    screen.expect_saved(12)
    kinds = ["accept", "reject", "exclude"] * 4
    assert on_disk(laptop.folder) == list(zip(listed[:12], kinds, strict=True))


def test_after_kill_9_the_saved_are_there_and_the_unsaved_are_named(open_notebook):
    notebook = open_notebook(SETUP, REVIEW)
    screen = Screen(notebook.page).start()
    listed, kernel = notebook.value(f"[{LISTED}, __import__('os').getpid()]")
    screen.press("a", "r")
    screen.expect_saved(2)
    notebook.start(BUSY_UNTIL_RELEASED)
    screen.press("x")
    expect(screen.status).to_have_text("Saving")
    os.kill(kernel, signal.SIGKILL)

    expect(screen.status).to_have_text("Disconnected")
    screen.expect_text(f"Not saved: row {listed[2]} (excluded).")
    notebook.page.locator(".jp-Dialog").get_by_role("button").last.click()
    screen.rows.nth(3).click()
    screen.press("a")
    screen.expect_current(listed[3])
    expect(screen.rows.nth(3)).not_to_contain_text("changed")
    assert on_disk(notebook.folder) == [(listed[0], "accept"), (listed[1], "reject")]


def test_a_failed_save_is_said_and_can_be_tried_again(show_review, laptop):
    screen = show_review()
    screen.press("a")
    screen.expect_saved(1)
    moved = (laptop.folder / "pet.review.db").rename(laptop.folder / "moved")
    screen.press("r")
    expect(screen.widget.get_by_role("alert")).to_contain_text(re.compile("Not saved.*moved"))
    expect(screen.status).to_have_text("Failed")
    moved.rename(laptop.folder / "pet.review.db")
    screen.button("Try again").click()
    screen.expect_saved(2)


def test_two_views_a_reload_a_rerun_and_a_second_kernel(open_notebook):
    notebook = open_notebook(SETUP, REVIEW, "review")
    page = notebook.page
    first, second = (Screen(page, page.locator(".clwidgets").nth(n)) for n in (0, 1))
    first.start().press("a")
    second.expect_saved(1)
    expect(second.rows.first).to_contain_text("changed to")

    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    saved = (notebook.folder / "test.ipynb").read_text(encoding="utf-8")
    assert '"_kind": "review"' in saved
    assert "seen on day" not in saved
    page.reload()
    notebook.wait_for_kernel()
    first.expect_saved(1)
    first.start().press("j", "r")
    first.expect_saved(2)
    notebook.run_all()
    first.expect_saved(2)

    path = str(notebook.folder / "pet.review.db")
    other = Screen(open_notebook(SETUP, f"review_of(pets, p, {path!r})").page).start()
    other.press("j", "j", "x")
    other.expect_saved(3)
    first.start().press("j", "j", "j", "u")
    first.expect_saved(4)
    assert [d for _, d in on_disk(notebook.folder)] == ["accept", "reject", "exclude", "unsure"]


def test_a_missed_start_up_deadline_is_recovered_from(open_notebook):
    slow = """for kind in (clw.ReviewWidget, clw.NoiseMatrixEditor):
    kind._esm = 'await new Promise(done => setTimeout(done, 2500));' + kind._esm"""
    editor = "editor = clw.NoiseMatrixEditor(['a', 'b'])\neditor.value = 0.25\neditor"
    notebook = open_notebook(SETUP, slow, REVIEW, editor)
    screen = Screen(notebook.page, notebook.page.locator(".clwidgets").first)
    screen.start().press("a")
    screen.expect_saved(1)
    expect(notebook.page.get_by_role("spinbutton", name="true a labelled b")).to_have_value("25")


def test_handlers_on_a_second_thread_beside_a_running_cell(browser, tmp_path):
    """The default of JupyterLab 4.4 to 4.6."""
    plugin = "@jupyterlab/apputils-extension:kernels-settings"
    note_threads = (
        "review.filter('suspected'); review.sort('label_quality')\n"
        "import threading; threads = set()\n"
        "review.session.listeners.append(lambda: threads.add(threading.get_ident()))"
    )
    with (
        jupyter(tmp_path, settings={plugin: {"commsOverSubshells": "perCommTarget"}}) as server,
        server.open(browser, [SETUP, REVIEW, note_threads]) as notebook,
    ):
        screen = Screen(notebook.page).start()
        screen.expect_errors_left()
        listed = notebook.value(LISTED)
        # While the cell decides too, the kernel hands some of the page's messages to each thread.
        notebook.start(
            f"{BUSY_UNTIL_RELEASED}\n"
            "for row in range(1, 300, 10): review.reject(row); time.sleep(0.02)"
        )
        screen.press("a", "r", "x")
        screen.expect_saved(3)
        (notebook.folder / "release").touch()
        screen.press(*"a" * 12)
        screen.expect_saved(45)
        assert notebook.value("len(threads)") == 2
        assert [row for row, _ in on_disk(notebook.folder) if row in listed] == listed[:15]


def test_a_dropped_connection_names_the_unsaved_and_saves_them_on_its_return(open_notebook):
    notebook = open_notebook(SETUP, REVIEW)
    screen = Screen(notebook.page).start()
    listed = notebook.value(LISTED)
    with notebook.busy():
        screen.press("x")
        notebook.page.context.set_offline(True)
        # Going offline stops new connections only.
        notebook.page.evaluate(f"{KERNEL}.reconnect().catch(() => {{}}), null")
        expect(screen.status).to_have_text("Disconnected")
        screen.press(*"a" * 12)
        screen.expect_text(f"Not saved: row {listed[0]} (excluded).")
    notebook.page.context.set_offline(False)
    # After a network error JupyterLab waits 10 to 30 s, at random, before it tries again.
    expect(screen.status).to_have_text("Saved", timeout=120_000)
    screen.expect_saved(1)
    # JupyterLab may have noticed too.
    close = notebook.page.locator(".jp-Dialog").get_by_role("button", name="Close")
    notebook.page.add_locator_handler(close, lambda button: button.click())
    screen.actions.get_by_role("button", name="Keep").click()
    screen.expect_saved(2)
    assert on_disk(notebook.folder) == [(listed[0], "exclude"), (listed[1], "reject")]
