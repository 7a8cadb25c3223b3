import os
from pathlib import Path

import pytest
from hypothesis import settings

if os.environ.get("PYTEST_XDIST_WORKER"):
    # The workers already fill the cores, and threads on top of them only wait for each other.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI, a test on the public data must run wherever that data is."""
    report = yield
    must_run = os.environ.get("CI") and SHARED_DATA.is_dir() and "shared_data" in item.fixturenames
    if must_run and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets, which is not part of the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def _own_working_folder(tmp_path, monkeypatch):
    """A review with no path writes to the working folder, and embeddings go to a cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLWIDGETS_CACHE", str(tmp_path / ".cache"))
