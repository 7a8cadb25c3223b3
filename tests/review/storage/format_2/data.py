"""The data that the files here are reviews of. Nothing may change.

`python -m tests.review.storage.format_2.write` wrote them, under release 0.2.0 (9e42b1d).
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

import clwidgets as clw
from tests.review.storage.format_1.data import parcel_report, parcels, pinned_report, with_ids

TEAMS = np.array(["billing", "delivery", "shipping", "login"])


def orders():
    """Rows 60 and 61 are copies, and the last five have no label."""
    n = np.arange(100)
    n[61] = 60
    table = {
        "order": 4 * 10**11 + n**3 * 7919 % 10**8,
        "text": [f"{'abcdefghij'[i % 10] * 3} {'klmnopqrst'[i // 10] * 4} is late" for i in n],
        "amount": n * 37 % 127 / 4,
        "allergy": np.array(["None", "Nuts", "N/A"])[n % 3],
        "placed": pd.Timestamp("2024-03-01") + pd.to_timedelta(n * 86_400_123, "ms"),
        "team": TEAMS[n**3 // 7 % 101 % 4],
    }
    return pd.DataFrame(table).assign(team=lambda t: t["team"].where(t.index < 95))


def reworded(table):
    return table.assign(text=table["text"].str.upper())


def tagged():
    n = np.arange(100)
    tags = [TEAMS[:3][[bool(k & 1), bool(k & 2), bool(k & 4)]].tolist() for k in n**3 // 7 % 101]
    return orders()[["text", "amount"]].assign(tags=tags)


def photographs():
    """Writes them into the working folder."""
    for n in range(24):
        path = Path("photos", "cat" if n**3 // 7 % 101 % 2 else "dog", f"img_{n:02}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        pixels = (np.arange(48).reshape(4, 4, 3) * (n + 3) % 251).astype(np.uint8)
        Image.fromarray(pixels).save(path)
    return clw.read_images("photos")


def report_on(table, label, **options):
    """The probabilities lean to the next class on every fourth row."""
    codes, classes = pd.factorize(table[label], sort=True)
    favoured = (codes + (np.arange(len(codes)) % 4 == 0)) % len(classes)
    p = 0.7 * np.eye(len(classes))[favoured] + 0.3 / len(classes)
    return clw.find_issues(table, label, y_proba=p, **options)


def tag_report():
    table = tagged()
    has = np.array([[name in tags for name in TEAMS[:3]] for tags in table["tags"]])
    return clw.find_issues(table, "tags", y_proba=np.where(has, 0.8, 0.1))


def array_report():
    table = parcels()
    X = table[["weight", "depth"]].to_numpy(np.float32)
    return clw.find_issues(X, table["kind"].to_numpy(), y_proba=np.full((len(X), 3), 1 / 3))


# The report and the options with which each file was last opened.
REVIEWS = {
    "every_event": lambda: (report_on(reworded(orders()), "team"), {}),
    "some_features": lambda: (report_on(orders(), "team", features=["amount", "text"]), {}),
    "ids": lambda: (parcel_report(with_ids(parcels()).drop(41).assign(weight=0.5)), {"id": "code"}),
    "kinds_of_value": lambda: (pinned_report(), {}),
    "tags": lambda: (tag_report(), {}),
    "photographs": lambda: (report_on(photographs(), "label"), {}),
    "array": lambda: (array_report(), {}),
    "no_x": lambda: (parcel_report(parcels(), has_x=False), {}),
    "from_format_1": lambda: (parcel_report(parcels()), {}),
}


def contents(review):
    """All that a user can read of a review, as JSON would hold it."""
    tables = {name: getattr(review, name) for name in ("decisions", "history", "conflicts")}
    tables["unmatched"] = review.unmatched[["decision", "label", "note", "reviewer"]]
    found = {
        name: json.loads(table.to_json(orient="split", date_format="iso"))
        for name, table in tables.items()
    }
    return found | {
        "labels": json.loads(review.labels.to_json(orient="values")),
        "classes": list(map(str, review.report.classes)),
        "spot_checked": review.remaining().sample_size,
    }
