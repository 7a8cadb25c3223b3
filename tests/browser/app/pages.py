"""The command's page, as a reviewer uses it."""

from playwright.sync_api import expect

from tests.app.commands import started


def serve(folder, file, port=0):
    return started(folder, file, "--label", "team", "--no-browser", "--port", port)


def sign_in(screen, name):
    expect(screen.dialog.get_by_role("textbox", name="Your name")).to_be_focused()
    screen.page.keyboard.type(f"{name}\n")
    expect(screen.button(name)).to_be_visible()
    expect(screen.table).to_be_focused()
    return screen


def download(screen, name):
    with screen.page.expect_download() as started_download:
        screen.button(f"Download {name}").click()
    return started_download.value
