"""The main path, on an installed package with none of its extras."""

import tempfile

import clwidgets as clw

tickets, _ = clw.datasets.make_support_tickets()
with tempfile.TemporaryDirectory() as folder:
    review = clw.Review(clw.find_issues(tickets, "team"), f"{folder}/smoke.db")
    review.accept(review.queue(1).index)
    assert (review.corrected()["team"] != tickets["team"]).sum() == 1
    assert review.export(f"{folder}/smoke.xlsx").exists()
    assert "Confident joint" in clw.ReviewWidget(review).get_state()["_esm"]
    assert "Noise matrix" in clw.NoiseMatrixEditor(["a", "b"]).get_state()["_esm"]
