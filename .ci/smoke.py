"""The main path, on an installed package with none of its extras."""

import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import clwidgets as clw

tickets, _ = clw.datasets.make_support_tickets()
with tempfile.TemporaryDirectory() as folder:
    review = clw.Review(clw.find_issues(tickets, "team"), f"{folder}/smoke.db")
    review.accept(review.queue(1).index)
    assert (review.corrected()["team"] != tickets["team"]).sum() == 1
    assert review.export(f"{folder}/smoke.xlsx").exists()
    assert "Confident joint" in clw.ReviewWidget(review).get_state()["_esm"]
    assert "Noise matrix" in clw.NoiseMatrixEditor(["a", "b"]).get_state()["_esm"]

command = [Path(sys.executable).with_name("clwidgets"), "review", "tickets.csv", "--label", "team"]
refusal = subprocess.run(command, capture_output=True, text=True)
assert refusal.returncode == 1
assert refusal.stderr.count("\n") == 1 and ".[app]" in refusal.stderr
assert all(files(clw).joinpath(name).is_file() for name in ("app/page.html", "static/app.js"))
