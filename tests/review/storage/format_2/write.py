"""How the files here were made. It runs only under the release that wrote format 2."""

import json
import sqlite3
import tempfile
import warnings
from contextlib import chdir, closing
from pathlib import Path

import pandas as pd

import clwidgets as clw
from tests.review.storage.format_1.data import parcel_report, parcels, with_ids
from tests.review.storage.format_2.data import REVIEWS, contents, orders, report_on

HERE, FILE = Path(__file__).parent, "frozen.db"


def opened(name):
    report, options = REVIEWS[name]()
    return clw.Review(report, FILE, reviewer="first", **options)


def decide_some(review):
    first, second = review.report.classes[:2]
    review.relabel(0, [first] if review.report.is_multilabel else second, note="by its photo")
    review.reject([1, 2])
    review.exclude(3)
    review.unsure(4)
    review.note(5, "ask about this one")


def check_some(review):
    review.record(review.labels[review.spot_check(5).index])


def sent_out(review, name, answers):
    sheet = pd.read_excel(review.export_worksheet("sent.xlsx", len(answers)))
    sheet = sheet[["row", "clwidgets_key"]].assign(answer=answers)
    sheet.to_csv(HERE / f"{name}.csv", index=False, lineterminator="\n")
    sheet.to_excel("back.xlsx", index=False)


def every_event():
    report = report_on(orders(), "team")
    review = clw.Review(report, FILE, reviewer="first")
    decide_some(review)
    review.accept(8)
    review.accept([12, 16, 96, 97])
    review.relabel(61, "login")
    review.reject(9)
    review.undo()
    review.reject(10)
    review.undo()
    review.redo()
    review.add_class("returns")
    review.relabel(11, "returns")
    review.rename_class("billing", "payments")
    review.rename_class("shipping", "delivery")
    colleague = clw.Review(report, "colleague.db", reviewer="second")
    colleague.exclude(0, note="a test order")
    colleague.relabel(13, "shipping")
    review.merge("colleague.db")
    sent_out(review, "answered", ["login", "exclude", "no such team"])
    review.merge("back.xlsx", reviewer="third")
    review = opened("every_event")
    review.adopt()
    check_some(review)


def some_features():
    decide_some(review := opened("some_features"))
    sent_out(review, "still_out", ["login", "exclude", "billing", "delivery"])


def ids():
    decide_some(review := clw.Review(parcel_report(with_ids(parcels())), FILE, id="code"))
    review.exclude(41)
    opened("ids").reject(50)


def tags():
    decide_some(review := opened("tags"))
    review.toggle(6, "billing")
    review.rename_class("shipping", "delivery")
    check_some(review)


def from_format_1():
    with closing(sqlite3.connect(FILE)) as connection:
        connection.executescript((HERE.parent / "format_1" / "two_rounds.sql").read_text())
    opened("from_format_1").reject(50)


def plain(name):
    decide_some(review := opened(name))
    if name != "kinds_of_value":
        check_some(review)


def freeze(name):
    globals().get(name, lambda: plain(name))()
    with closing(sqlite3.connect(FILE)) as connection:
        marks = [
            f"PRAGMA {mark} = {connection.execute(f'PRAGMA {mark}').fetchone()[0]};"
            for mark in ("application_id", "user_version")
        ]
        assert marks[1].endswith("2;")
        (HERE / f"{name}.sql").write_text("\n".join([*marks, *connection.iterdump(), ""]), "utf-8")
    (HERE / f"{name}.json").write_text(json.dumps(contents(opened(name))) + "\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore", clw.LabelWarning)
    for name in REVIEWS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            freeze(name)
