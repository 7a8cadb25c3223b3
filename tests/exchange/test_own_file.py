"""From a file's path to a review, and back to that file."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import clwidgets as clw

TICKETS, TRUTH = clw.datasets.make_support_tickets(100)
SAVERS = {
    "a.csv": lambda table, path: table.to_csv(path, sep=";", index=False),
    "a.tsv": lambda table, path: table.to_csv(path, sep="\t", index=False),
    "a.xlsx": lambda table, path: table.to_excel(path, index=False),
    "a.parquet": lambda table, path: table.astype({"team": "category"}).to_parquet(path),
    "a.json": lambda table, path: table.to_json(path, orient="records", indent=1),
    "a.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
}
pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")


def review_of(*arguments, **options):
    return clw.Review(clw.find_issues(*arguments, **options))


def cells_of(table):
    return table.astype(object).to_numpy().tolist()


@pytest.mark.parametrize("name", SAVERS)
def test_the_file_has_the_corrected_table_and_a_second_round_its_decisions(name):
    SAVERS[name](TICKETS, name)
    review, before = review_of(name, "team"), Path(name).read_bytes()
    review.add_class("junk")
    review.relabel(3, "junk")
    review.exclude(5)
    review.rename_class("billing", "money")
    out = review.export(f"out{Path(name).suffix}")
    assert Path(name).read_bytes() == before
    assert cells_of(clw.open_data(out).frame) == cells_of(review.corrected())
    assert review_of(out, "team").decisions["label"].to_dict() == {3: "junk"}
    marked = clw.open_data(review.export(out, mark_excluded=True)).frame
    assert np.flatnonzero(marked["excluded"].astype(str) == "True").tolist() == [5]


def test_the_source_can_be_replaced_again_and_again_but_not_after_somebody_elses_change():
    TICKETS.to_csv("a.csv", index=False)
    review = review_of("a.csv", "team")
    for row in (0, 1):
        review.exclude(row)
        assert len(pd.read_csv(review.export("a.csv"))) == 99 - row
    Path("a.csv").write_text(Path("a.csv").read_text() + "T1,new,billing\n")
    with pytest.raises(clw.InputError, match="has changed since it was read"):
        review.export("out.csv")
    assert not Path("out.csv").exists()


def test_only_an_export_of_the_same_kind_replaces_the_source():
    TICKETS.to_excel("a.xlsx", index=False)
    review = review_of("a.xlsx", "team")
    for export in (review.export_record, review.export_worksheet):
        with pytest.raises(clw.InputError, match="the file that the data came from"):
            export("a.xlsx")
    assert "history" in pd.ExcelFile(review.export_record("record.xlsx")).sheet_names


def test_cells_that_could_run_are_guarded_and_counted():
    notes = ["=1+1", '@SUM(A1,"x")', "+44 20 7946", "-1"] + [""] * 96
    TICKETS.assign(**{"=note": notes}).to_csv("a.csv", index=False)
    with pytest.warns(clw.LabelWarning, match="3 cells could have run"):
        after = pd.read_csv(review_of("a.csv", "team").export("out.csv"))
    assert after[" =note"][:4].tolist() == [" =1+1", ' @SUM(A1,"x")', "+44 20 7946", "-1"]


def test_a_consensus_is_a_new_column():
    tickets, votes, _ = clw.datasets.make_voted_tickets(100)
    tickets.to_csv("a.csv", index=False)
    review = review_of("a.csv", votes=votes)
    assert cells_of(pd.read_csv(review.export("out.csv"))) == cells_of(review.corrected())


def annotation(who, *choices, **more):
    result = {"id": "r", "from_name": "team", "to_name": "text", "type": "choices"}
    return {"completed_by": who, "result": [result | {"value": {"choices": list(choices)}}], **more}


def save_tasks(annotations):
    tasks = [
        {"id": row, "annotations": annotations(row), "data": {"text": text}, "meta": {"n": 1.50}}
        for row, text in enumerate(TICKETS["text"])
    ]
    Path("a.json").write_text(json.dumps(tasks))
    return tasks


class TestLabelStudio:
    def test_one_annotation_is_corrected_in_place(self):
        skipped = annotation(2, "nonsense", was_cancelled=True)
        tasks = save_tasks(lambda row: [skipped] + [annotation(1, TRUTH[row])] * (row > 0))
        review = review_of("a.json")
        assert review.labels[1:].tolist() == TRUTH[1:].tolist() and review.labels.name == "team"
        review.relabel([0, 1], "returns")
        after = json.loads(review.export("out.json").read_text())
        tasks[1]["annotations"][1] = annotation(1, "returns")
        assert after[1:] == tasks[1:] and after[0]["annotations"][0] == skipped
        assert clw.open_data("out.json").frame["team"][0] == "returns"

    def test_several_are_votes_and_a_decision_is_the_ground_truth(self):
        ann = {"id": 7, "email": "reviewer@example.org"}
        tasks = save_tasks(
            lambda row: [annotation(ann, TRUTH[row]), annotation(2, TICKETS.team[row])]
        )
        review = review_of("a.json", "team")
        assert review.annotators.index.tolist() == [ann["email"], 2]
        assert review.export("same.json").read_bytes() == Path("a.json").read_bytes()
        review.relabel(0, other := min(set(TRUTH) - {TRUTH[0]}))
        first, *rest = json.loads(review.export("out.json").read_text())
        assert rest == tasks[1:] and first["annotations"][:2] == tasks[0]["annotations"]
        assert clw.find_issues("out.json").consensus["votes"][0] == 1
        assert clw.open_data("out.json").votes["team"]["label"][0] == other

    def test_several_choices_are_tags(self):
        save_tasks(lambda row: [annotation(1, *dict.fromkeys([TRUTH[row], TRUTH[row // 2]]))])
        review = review_of("a.json")
        review.relabel(0, ["billing", "returns"])
        assert sorted(clw.open_data(review.export("out.json")).frame["team"][0]) == [
            "billing",
            "returns",
        ]

    def test_boxes_are_named_as_such(self):
        save_tasks(lambda row: [{"result": [{"type": "rectanglelabels", "value": {}}]}])
        with pytest.raises(clw.InputError, match=r"Label Studio.*Only classification"):
            clw.open_data("a.json")


def as_choices(tags):
    return tags[0] if len(tags) == 1 else {"choices": tags}


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("a.csv", "#".join),
        ("a.csv", lambda tags: tags[0] if len(tags) == 1 else json.dumps({"choices": tags})),
        ("a.json", as_choices),
        ("a.jsonl", list),
    ],
)
def test_tags_go_back_as_the_tool_wrote_them(name, cell):
    table = clw.datasets.make_tagged_tickets(150)[0].rename(columns={"tags": "label"})
    row = table["label"].tolist().index(["billing"])
    SAVERS[name](table.assign(label=table["label"].map(cell)), name)
    review = review_of(name, "label")
    review.toggle(row, "returns")
    table.at[row, "label"] = ["billing", "returns"]
    SAVERS[name](table.assign(label=table["label"].map(cell)), expected := f"b{name}")
    assert clw.open_data(review.export(f"c{name}")).frame.equals(clw.open_data(expected).frame)


def test_doccanos_lists_of_one_label_are_classes():
    lines = [
        {"id": n, "text": text, "label": [TRUTH[n]][:n], "Comments": []}
        for n, text in enumerate(TICKETS.text)
    ]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    review = review_of("a.jsonl", "label")
    review.relabel(0, "billing")
    lines[0]["label"] = ["billing"]
    assert review.export("out.jsonl").read_text() == "\n".join(map(json.dumps, lines))


class TestPhotographs:
    @pytest.fixture
    def review(self):
        for number, name in enumerate(
            f"{s}/{c}/{n}.png" for s in ("test", "train") for c in ("cat", "dog") for n in "ab"
        ):
            Path("photos", name).parent.mkdir(parents=True, exist_ok=True)
            Image.new("L", (4, 4), number).save(Path("photos", name))
        return review_of("photos", y_proba=[0.2, 0.2, 0.8, 0.8] * 2)

    @pytest.mark.parametrize("links", [False, True])
    def test_they_go_to_a_new_folder_by_class_and_split(self, review, links):
        review.relabel(0, "dog")
        review.exclude(7)
        review.rename_class("cat", "../cat")
        out = review.export("out", links=links)
        found = {
            f.relative_to(out).as_posix(): Image.open(f).getpixel((0, 0))
            for f in out.rglob("*.png")
        }
        assert found == {
            **{
                "test/_._cat/b.png": 1,
                "test/dog/a.png": 2,
                "test/dog/b.png": 3,
                "test/dog/a-2.png": 0,
            },
            **{"train/_._cat/a.png": 4, "train/_._cat/b.png": 5, "train/dog/a.png": 6},
        }
        assert all(file.is_symlink() == links for file in out.rglob("*.png"))

    def test_nothing_is_written_over_or_from_changed_files(self, review):
        for path, cause in [("photos", "there already"), ("photos/out", "outside")]:
            with pytest.raises(clw.InputError, match=cause):
                review.export(path)
        Image.new("L", (4, 4), 99).save("photos/train/dog/b.png")
        with pytest.raises(clw.InputError, match=r"b\.png has changed"):
            review.export("out")
        assert [path.name for path in Path().iterdir() if path.is_dir()] == ["photos"]

    def test_paths_from_windows_open_and_heic_is_named(self, review):
        Path("phone.heic").write_bytes(b"\0\0\0\x1cftypheic")
        table = pd.DataFrame({"path": ["photos\\test\\cat\\b.png", "phone.heic"], "y": ["a", "b"]})
        images = clw.find_issues(table, "y", y_proba=[0.2, 0.8]).data.images["path"]
        assert images.open(0, 4).getpixel((0, 0)) == (1, 1, 1)
        with pytest.raises(OSError) as error:
            images.open(1, 4)
        assert images.explain(1, error.value).startswith("HEIC")
