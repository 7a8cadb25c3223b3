"""A row is its exact values in every column, less only what a file or a container does to them."""

import io
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image

import clwidgets as clw
from clwidgets.review.identity.exact_values import VALUES
from clwidgets.review.identity.hashing import hash_texts, mix
from tests.review.storage.format_2.data import orders, report_on
from tests.review.storage.test_format_2 import old_file

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

N_ROWS = 48
NUMBERS = np.random.default_rng(0).integers(10**7, 10**8, N_ROWS)
TIMES = pd.Timestamp("2024-03-01") + pd.to_timedelta(NUMBERS, "s")
# A column, and a value that differs from its eleventh by as little as such values can.
LOOK_ALIKES = {
    "order": (4 * 10**11 + NUMBERS, 4 * 10**11 + NUMBERS[10] + 1),
    "order beside a gap": (np.append(4e11 + NUMBERS[:-1], np.nan), 4e11 + NUMBERS[10] + 1),
    "snowflake": (2**62 + NUMBERS, 2**62 + NUMBERS[10] + 1),
    "phone": ([f"+4477{n}" for n in NUMBERS], f"+4477{NUMBERS[10] + 1}"),
    "parcel": ([f"{10**21 + int(n)}" for n in NUMBERS], f"{10**21 + int(NUMBERS[10]) + 1}"),
    "money": (NUMBERS / 100, (NUMBERS[10] + 1) / 100),
    "decimal": ([Decimal(int(n)) / 100 for n in NUMBERS], Decimal(int(NUMBERS[10]) + 1) / 100),
    "latitude": ((51 + NUMBERS / 1e8).round(7), round(round(51 + NUMBERS[10] / 1e8, 7) + 1e-7, 7)),
    "clock": (1.7e9 + NUMBERS / 1000, 1.7e9 + (NUMBERS[10] + 1) / 1000),
    "time": (TIMES, TIMES[10] + pd.Timedelta("1ms")),
    "allergy": (["Nuts", "None", "Eggs"] * 16, "N/A"),
    "element": (["Fe", "Na", "K"] * 16, "NA"),
    "code": (["A1", "007", "B2"] * 16, "7"),
    "version": (["1.20", "1.10", "2.0"] * 16, "1.100"),
    "customer": (["Ann", "Bob", "Cyd"] * 16, "Dee"),
}


def through_excel(table):
    table.to_excel("trip.xlsx", index=False)
    return pd.read_excel("trip.xlsx")


TRIPS = {
    "csv": lambda table: pd.read_csv(io.StringIO(table.to_csv(index=False))),
    "csv as text": lambda table: pd.read_csv(io.StringIO(table.to_csv(index=False)), dtype=str),
    "parquet": lambda table: pd.read_parquet(io.BytesIO(table.to_parquet())),
    "excel": through_excel,
    "polars": pl.from_pandas,
    "nullable": lambda table: table.convert_dtypes(),
    "float32": lambda table: table.astype({"amount": "float32", "noise": "float32"}),
}


def table_with(**columns):
    generator = np.random.default_rng(1)
    amounts, noise = generator.uniform(5, 500, N_ROWS).round(2), generator.normal(50, 9, N_ROWS)
    labels = generator.choice(["a", "b"], N_ROWS)
    return pd.DataFrame({"amount": amounts, "noise": noise, **columns, "y": labels})


def review_of(table, label="y", path=None, id=None, **options):
    classes = sorted(set(table[label]))
    p = np.random.default_rng(0).dirichlet([1] * len(classes), len(table))
    return clw.Review(clw.find_issues(table, label, y_proba=p, **options), path, id=id)


def decided(review):
    return review.decisions.index.tolist()


def reversed_afresh(table):
    return table[::-1].reset_index(drop=True)


@pytest.mark.parametrize("features", [None, ["amount", "noise"]])
@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_a_look_alike_neither_takes_a_removed_rows_decision_nor_is_offered_it(kind, features):
    values, other = LOOK_ALIKES[kind]
    table = table_with(value=values)
    review_of(table, features=features).exclude([10, 20])
    later = pd.concat([table.drop(10), table.loc[[10]].assign(value=other)], ignore_index=True)
    review = review_of(later, features=features)
    review.adopt()
    assert decided(review) == [19]


@pytest.mark.parametrize("kind", ["order", "allergy", "customer"])
def test_a_look_alike_in_the_very_same_place_waits(kind):
    values, other = LOOK_ALIKES[kind]
    table = table_with(value=values)
    review_of(table).reject([10, 20])
    table.loc[10, "value"] = other
    review = review_of(table)
    assert (decided(review), review.unmatched["candidate"].tolist()) == ([20], [10])


@pytest.mark.parametrize("trip", TRIPS)
def test_every_kind_of_value_survives_a_round_trip_either_way(trip):
    # A workbook has no room for 19 digits, and pandas reads 22 as a fraction.
    kinds = [kind for kind in LOOK_ALIKES if kind not in ("snowflake", "parcel")]
    table = table_with(**{kind: LOOK_ALIKES[kind][0] for kind in kinds})
    tripped = TRIPS[trip](reversed_afresh(table))
    for number, (first, second) in enumerate([(table, tripped), (tripped, table)]):
        review_of(first, path=f"{number}.db").reject(list(range(12)))
        assert decided(review_of(second, path=f"{number}.db")) == list(range(36, 48))


def test_rows_that_differ_only_in_an_order_number_need_no_id():
    table = table_with(order=4 * 10**11 + NUMBERS // 1000 * 7)[["order", "y"]]
    review_of(table).reject([3, 10])
    assert decided(review_of(reversed_afresh(table[:40]))) == [29, 36]


def test_an_old_file_tells_look_alikes_apart_once_it_has_been_opened():
    def opened(table):
        return clw.Review(report_on(table, "team", features=["amount", "text"]), "frozen.db")

    old_file("some_features")
    opened(table := orders())
    table.loc[0, "order"] += 1
    assert decided(opened(reversed_afresh(table))) == [95, 96, 97, 98]


class TestOffers:
    @pytest.mark.parametrize("seed", range(8))
    def test_never_rest_on_a_row_number(self, seed):
        generator = np.random.default_rng(seed)
        table = table_with(plan=generator.choice(list("ABC"), N_ROWS), true=range(N_ROWS))
        table = table.sort_values(["y", "plan"][: 1 + seed % 2], ignore_index=True)
        shown = table.drop(columns="true").assign(number=range(N_ROWS))
        review_of(shown).reject(rows := generator.choice(N_ROWS, 9, replace=False))
        later = table.sort_values([*["y", "plan"][: 1 + seed % 2], "amount"], ignore_index=True)
        review = review_of(later.drop(columns="true").round(0).assign(number=range(N_ROWS)))
        review.adopt()
        assert set(later["true"][decided(review)]) <= set(table["true"][rows])

    def test_pass_over_new_rows_that_took_the_old_ones_places(self):
        table = table_with()
        review_of(table).reject([5, 30, 40])
        table.loc[24:, ["amount", "noise"]] += 1
        review = review_of(table)
        assert (decided(review), review.unmatched["candidate"].tolist()) == ([5], [None, None])

    @pytest.mark.parametrize(
        "change",
        [
            lambda table: table.assign(desk="rewritten"),
            lambda table: table.drop(columns="desk"),
            lambda table: table.assign(time=table["time"].dt.floor("ms")),
        ],
    )
    def test_follow_the_features_when_another_column_has_changed_throughout(self, change):
        texts = [f"{'abcdefgh'[n % 8]}{'stuvwx'[n // 8]} is late" for n in range(N_ROWS)]
        table = table_with(text=texts, desk=["x", "y", "z"] * 16, time=TIMES + pd.Timedelta("7us"))
        review_of(table, features=["text", "time"]).reject([3, 10])
        review = review_of(change(reversed_afresh(table[:40])), features=["text", "time"])
        assert (decided(review), review.unmatched["candidate"].tolist()) == ([], [36, 29])
        review.adopt()
        assert decided(review) == [29, 36]


def test_a_code_for_the_label_may_follow_the_corrections():
    def coded(table):
        return table.assign(label_id=(table["y"] == "b").astype(int))

    review = review_of(table := coded(table_with()))
    review.record(table["y"][[3, 10]].map({"a": "b", "b": "a"}))
    later = review_of(coded(reversed_afresh(review.corrected())))
    assert (decided(later), len(later.unmatched)) == ([37, 44], 0)


class TestRenamedColumns:
    @pytest.mark.parametrize("id", [None, "tag"])
    @pytest.mark.parametrize("names", [["amount"], ["noise", "tag"], ["amount", "noise", "tag"]])
    def test_keep_their_decisions_whatever_else_has_happened(self, names, id):
        table = table_with(tag=[f"t{n}" for n in NUMBERS])
        review_of(table, id=id).reject([3, 10])
        later = reversed_afresh(table[:40]).rename(columns={name: name.upper() for name in names})
        later.insert(0, "score", np.linspace(0, 1, 40))
        review = review_of(later, id=id and (id.upper() if id in names else id))
        assert (review.path.name, decided(review)) == ("y.review.db", [29, 36])

    def test_the_label_keeps_its_file(self):
        review_of(table := table_with()).exclude([3, 10])
        review = review_of(table.rename(columns={"y": "kind"}), "kind")
        assert (review.path.name, decided(review)) == ("y.review.db", [3, 10])
        review.reject(20)
        assert decided(review_of(reversed_afresh(review.corrected()), "kind")) == [27]

    def test_the_label_points_to_its_file_if_the_rows_have_changed_too(self):
        review_of(table := table_with()).reject([3, 10])
        review = review_of(table[:40].rename(columns={"y": "kind"}), "kind")
        assert (review.path.name, decided(review)) == ("kind.review.db", [])
        assert "2 decisions in y.review.db" in review.warnings[0]
        assert "column 'y'" in review.warnings[0]

    def test_another_question_about_the_same_rows_takes_nothing(self):
        review_of(table := table_with()).reject(list(range(20)))
        review_of(table, path="colleague.review.db").reject(30)
        other = review_of(table.drop(columns="y").assign(kind=["a", "b"] * 24), "kind")
        assert (other.path.name, decided(other), other.warnings) == ("kind.review.db", [], [])


class TestPhotographs:
    @pytest.fixture
    def review(self):
        generator = np.random.default_rng(0)
        for n in range(20):
            path = Path("photos", "cat" if n % 2 else "dog", f"img_{n // 2}_{n % 2}.png")
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(generator.integers(0, 256, (4, 4, 3), dtype=np.uint8)).save(path)
        review = review_of(clw.read_images("photos"), "label")
        review.relabel([2, 5], "dog")
        review.reject(12)
        return review

    def contents(self, review):
        paths = review.corrected()["path"][review.decisions.index]
        return dict(
            zip((Path(p).read_bytes() for p in paths), review.decisions["label"], strict=True)
        )

    def test_keep_their_decisions_under_any_name_and_folder(self, review):
        expected = self.contents(review)
        for number, (path, label) in enumerate(review.corrected()[::-1].to_numpy()):
            Path(path).rename(Path("photos", label, f"{number}.png"))
        later = review_of(clw.read_images(Path("photos").absolute()), "label")
        assert (self.contents(later), len(later.unmatched)) == (expected, 0)

    def test_another_picture_under_the_same_name_takes_nothing(self, review):
        Image.new("RGB", (4, 4)).save(review.corrected()["path"][2])
        later = review_of(clw.read_images("photos"), "label")
        later.adopt()
        assert decided(later) == [5, 12]


def test_two_versions_do_not_give_away_the_cell_in_which_they_differ():
    table = table_with(salary=NUMBERS)
    for each in (table, table.drop(columns="salary")):
        review_of(each, path="job.db").reject(0)
    with closing(sqlite3.connect("job.db")) as connection:
        stored = connection.execute("SELECT key, likeness FROM entries").fetchall()
    hashes = np.array(stored).view(np.uint64).ravel()
    cell = mix(VALUES.of(table["salary"][:1]) ^ hash_texts(["salary"]))
    assert len(set(hashes.tolist()) - {0}) == 2
    assert cell not in np.subtract.outer(hashes, hashes)


def test_a_header_that_an_export_guarded_is_followed():
    review = review_of(table_with(**{"=total": NUMBERS}))
    review.reject([3, 10])
    assert decided(review_of(reversed_afresh(pd.read_csv(review.export("out.csv"))))) == [37, 44]
