"""Private notebook servers on loopback, and a handle on a notebook that is open in the browser."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

PANEL = "window.jupyterapp?.shell.currentWidget"
KERNEL = f"{PANEL}?.sessionContext?.session?.kernel"
QUIET_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def chromium():
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=offline) as browser,
    ):
        yield browser


def isolated_environment(home):
    """An environment in which Jupyter, IPython and marimo read and write under `home` alone."""
    environment = {name: value for name, value in os.environ.items() if "JUPYTER" not in name}
    for name in (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTERLAB_SETTINGS_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
        "IPYTHONDIR",
        "XDG_CONFIG_HOME",
        "XDG_STATE_HOME",
    ):
        (home / name).mkdir(parents=True, exist_ok=True)
        environment[name] = str(home / name)
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return environment


def running(arguments, environment, folder):
    """`running_program` for `python -m ...`."""
    return running_program([sys.executable, "-m", *arguments], environment, folder)


@contextlib.contextmanager
def running_program(command, environment, folder):
    """Run a command until the block ends. Yields a function that waits for `probe()`."""
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )

    def wait_for(probe):
        deadline = time.monotonic() + 120
        while process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError, ValueError, StopIteration):
                if found := probe():
                    return found
            time.sleep(0.1)
        raise RuntimeError(f"The server did not start:\n{log.read_text()}")

    try:
        yield wait_for
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port):
    """The port, or an OSError while nothing answers there."""
    socket.create_connection(("127.0.0.1", port)).close()
    return port


def write_notebook(path, cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


@contextlib.contextmanager
def jupyter(home, *, app="lab", settings=None):
    """Start JupyterLab, or Notebook 7 with app="notebook", with its files under `home`."""
    environment = isolated_environment(home)
    environment["JUPYTER_TOKEN"] = secrets.token_hex(24)
    for plugin, values in {**QUIET_SETTINGS, **(settings or {})}.items():
        file = home / "JUPYTERLAB_SETTINGS_DIR" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    folder = home / "notebooks"
    folder.mkdir()
    arguments = [
        "jupyterlab" if app == "lab" else "notebook",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={free_port()}",  # Jupyter Server 2.19 would not tell which it took for 0.
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LanguageServerManager.autodetect=False",
    ]

    def port():
        runtime = next((home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json"))
        return listening(json.loads(runtime.read_text())["port"])

    with running(arguments, environment, folder) as wait_for:
        yield Server(app, folder, wait_for(port), environment["JUPYTER_TOKEN"])


class Server:
    def __init__(self, app, folder, port, token):
        self.app, self.folder, self.port, self.token = app, folder, port, token

    def add_notebook(self, cells):
        """Write `cells` as a new notebook in a folder of its own. Returns its URL and folder."""
        name = secrets.token_hex(4)
        (self.folder / name).mkdir()
        write_notebook(self.folder / name / "test.ipynb", cells)
        route = f"lab/workspaces/{name}/tree" if self.app == "lab" else "notebooks"
        url = f"http://127.0.0.1:{self.port}/{route}/{name}/test.ipynb?token={self.token}"
        return url, self.folder / name

    @contextlib.contextmanager
    def open(self, browser, cells, *, width=1366, height=768, scale=1, run=True):
        """Open `cells` as a new notebook, with a kernel of its own."""
        url, folder = self.add_notebook(cells)
        viewport = {"width": width, "height": height}
        with browser.new_context(viewport=viewport, device_scale_factor=scale) as context:
            context.set_default_timeout(60_000)
            notebook = Notebook(context.new_page(), folder)
            notebook.page.goto(url)
            notebook.wait_for_kernel()
            if self.app == "lab":
                notebook.page.evaluate("jupyterapp.shell.collapseLeft()")
            try:
                if run:
                    notebook.run_all()
                yield notebook
            finally:
                notebook.page.evaluate(f"{PANEL}?.sessionContext?.shutdown()")


class Notebook:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def wait_for_kernel(self):
        self.page.wait_for_function(
            f"{KERNEL}?.connectionStatus === 'connected' && {KERNEL}.status === 'idle'"
        )

    def cells(self):
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

    def run_all(self):
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        for cell in self.cells():
            for output in cell.get("outputs", []):
                if output["output_type"] == "error":
                    raise RuntimeError("\n".join(output["traceback"]))

    def execute(self, code):
        """Run code in the kernel, outside any cell, and return what it printed."""
        printed, reply = self.page.evaluate(
            f"""(async code => {{
                const future = {KERNEL}.requestExecute({{code, store_history: false}});
                let printed = "";
                future.onIOPub = ({{content}}) => {{
                    if (content.name === "stdout") printed += content.text;
                }};
                const reply = await future.done;
                return [printed, reply.content];
            }})({json.dumps(code)})"""
        )
        if reply["status"] != "ok":
            raise RuntimeError("\n".join(reply.get("traceback", [reply["status"]])))
        return printed

    def value(self, expression):
        """The value of a Python expression, by way of JSON."""
        return json.loads(self.execute(f"import json; print(json.dumps({expression}))"))

    def start(self, code):
        """Set the kernel to work without waiting for the end."""
        self.page.evaluate(f"code => void {KERNEL}.requestExecute({{code}})", code)

    @contextlib.contextmanager
    def busy(self):
        """Keep the kernel from answering until the block ends."""
        flag = self.folder / secrets.token_hex(4)
        self.start(
            f"import os, time; open({str(flag)!r}, 'w').close()\n"
            f"while os.path.exists({str(flag)!r}): time.sleep(0.05)"
        )
        while not flag.exists():
            self.page.wait_for_timeout(20)
        try:
            yield
        finally:
            flag.unlink()

    def save(self):
        """Returns the file."""
        self.page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        return self.folder / "test.ipynb"

    def restart(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def set_theme(self, theme):
        """`theme` is "Light" or "Dark". The server remembers it, so set it back."""
        self.page.evaluate(
            "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})",
            f"JupyterLab {theme}",
        )
        self.page.wait_for_selector(
            f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")
