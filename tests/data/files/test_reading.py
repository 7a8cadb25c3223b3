import json

import pandas as pd
import pytest
from PIL import Image

from clwidgets import InputError, LabelWarning, open_data
from clwidgets.app.analysis import _with_columns
from clwidgets.app.options import SPELLINGS
from clwidgets.data.files.data_file import ReadOptions
from clwidgets.data.files.opening import read_file
from clwidgets.errors import reword
from tests.app.commands import make_tickets, options_for

TICKETS = make_tickets(30)
CSV = TICKETS.to_csv(index=False, lineterminator="\n")


def read_table(options):
    """As the command reads it, and with its wording."""
    try:
        file = read_file(
            options.file,
            ReadOptions(options.sep, options.encoding, options.sheet, options.skip_rows),
        )
        _with_columns(options, file)
    except InputError as error:
        raise InputError(reword(error.message, SPELLINGS)) from None
    return file.frame


def read(folder, content, *arguments, name="tickets.csv", **label):
    file = folder / name
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(options_for(file, *arguments, **label))


def as_csv(table):
    return table.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        (CSV, []),
        (CSV.replace(",", ";"), []),
        (CSV.replace(",", "\t"), []),
        (CSV.replace("\n", "\r\n").encode("utf-8-sig"), []),
        (TICKETS.to_csv(index=False, sep=";", quoting=1).encode("utf-8-sig"), []),
        (CSV.replace("\n", ",\n").replace("team,", "team"), []),
        (CSV.replace(",", "|"), []),
        (CSV.replace(",", "§"), ["--sep", "§"]),
        (CSV.replace("\n", "\r"), []),
        (CSV + ",,,,,\n\n  \n", []),
        ("Open tickets, March\n\n" + CSV, ["--skip-rows", "2"]),
        (CSV.replace(",", "\t").encode("utf-16"), ["--encoding", "utf-16", "--sep", "tab"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_csv_as_people_save_it_keeps_every_cell(tmp_path, content, arguments):
    table = read(tmp_path, content, *arguments)
    assert as_csv(table) == CSV
    assert table["items"].dtype == "Int64"
    assert table["team"].notna().all()


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "-2"], "integer"),
        (["1.5", "", "1e-09"], "floating"),
        (["1.50", "2", "-0.10"], "string"),
        (["9007199254740993", ""], "integer"),
        (["007", "8"], "string"),
        (["+49", "1_000", "1e5"], "string"),
        (["1"] * 2000 + ["007"], "string"),
        (["1.5"] * 2000 + ["none"], "string"),
        (["1,5", "2,25"], "string"),
        (["None", "null", "N/A"], "string"),
        (["123456789012345678901234567890", ""], "string"),
    ],
)
def test_a_column_is_numbers_only_if_they_spell_the_same(tmp_path, cells, kind):
    content = "value;team\n" + "".join(f"{cell};a\n" for cell in cells)
    table = read(tmp_path, content)
    assert table.to_csv(index=False, sep=";", lineterminator="\n") == content
    assert pd.api.types.infer_dtype(table["value"]) == kind


def test_a_text_may_be_long_and_have_lines(tmp_path):
    text = 'say "a,b"\n' * 20_000
    assert read(tmp_path, as_csv(pd.DataFrame({"text": [text], "team": "a"})))["text"][0] == text


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("Open tickets\n\n" + CSV, "on line 3. Pass --skip-rows 2"),
        ("Open tickets,,,,,\n" + CSV, "--skip-rows 1"),
        ("Tickets by team\ntext,team\nlate,a\n", "--skip-rows 1"),
        ("\n" + CSV, "--skip-rows 1"),
        ("sep=;\n" + CSV.replace(",", ";"), "--skip-rows 1"),
        ("text,team\ncafé,a\n".encode("cp1252"), "utf-16. Pass its --encoding"),
        (CSV.encode("utf-16"), "--encoding"),
        ("price, net;team\n1,5;a\n2,5;b\n", 'Pass --sep ";"'),
        ("Open tickets\n" + CSV.upper(), "--skip-rows 1"),
        ('text,team\n"late,a\nfine,b\na 15" screen,b\n', "a quote on line 2 opens a cell"),
        ("text,team\nfine,a\nlate, again,b\n", "row 3 has 3 cells under 2 names. Put quotes"),
        ("text,team\nlate, again,b\nfine,a\n", "row 2 has 3 cells"),
        ('text,team\n"open,a\nfine,b\n', "cannot be split into cells"),
        ("text,team\n", "has no rows"),
        ("", "has no rows"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_an_ambiguous_csv_names_what_to_do(tmp_path, content, advice):
    with pytest.raises(InputError) as error:
        read(tmp_path, content)
    assert advice in str(error.value)


def test_other_formats_keep_every_cell(tmp_path):
    given = pd.DataFrame(
        {"number": ["007", "8"], "items": pd.array([None, 3], "Int64"), "team": ["NA", "None"]}
    )
    given.to_excel(tmp_path / "a.xlsx", index=False)
    given.set_index("team").to_parquet(tmp_path / "a.parquet")
    given.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    given.to_csv(tmp_path / "a.tsv", sep="\t", index=False)
    for file in tmp_path.iterdir():
        assert as_csv(read_table(options_for(file))) == "number,items,team\n007,,NA\n8,3,None\n"


def test_json_lines_keep_tags_and_long_numbers(tmp_path):
    records = [{"key": 2**62 + 1, "team": ["a", "b"]}, {"team": []}]
    table = read(tmp_path, "\n\n".join(map(json.dumps, records)), name="a.jsonl")
    assert table["key"][0] == 2**62 + 1
    assert table["team"].tolist() == [["a", "b"], []]
    with pytest.raises(InputError, match=r"Line 2 of 'a\.jsonl' is not a JSON object"):
        read(tmp_path, '{"team": 1}\n{"team":', name="a.jsonl")


def test_a_workbook_names_its_sheets_and_its_title(tmp_path):
    file = tmp_path / "a.xlsx"
    with pd.ExcelWriter(file) as book:
        pd.DataFrame({"note": ["by hand"]}).to_excel(book, sheet_name="Notes")
        pd.DataFrame(columns=["Open tickets"]).to_excel(book, sheet_name="March", index=False)
        TICKETS.to_excel(book, sheet_name="March", index=False, startrow=2)
    for arguments, advice in [
        ([], "'Notes', 'March'. Pass one as --sheet"),
        (["--sheet", "march"], "Did you mean 'March'"),
        (["--sheet", "March"], "Pass --skip-rows 2"),
        (["--sep", ";"], "an Excel workbook. Leave out --sep"),
    ]:
        with pytest.raises(InputError, match=advice):
            read_table(options_for(file, *arguments))
    assert as_csv(read_table(options_for(file, "--sheet", "March", "--skip-rows", "2"))) == CSV


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.pdf"])
def test_a_file_of_another_kind_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=f"'{name}' (cannot be read as|is not a .csv)"):
        read(tmp_path, CSV, name=name)


def test_a_folders_paths_start_at_its_name(tmp_path):
    for label in ("cat", "dog"):
        (tmp_path / "photos" / label).mkdir(parents=True)
        Image.new("RGB", (4, 4)).save(tmp_path / "photos" / label / "1.png")
    table = read_table(options_for(tmp_path / "photos", label=None))
    assert as_csv(table) == "path,label\nphotos/cat/1.png,cat\nphotos/dog/1.png,dog\n"


def test_many_decimals_are_numbers(tmp_path):
    table = read(tmp_path, "price,team\n" + "".join(f"{n / 10:.2f},a\n" for n in range(200)))
    assert table["price"].tolist() == [n / 10 for n in range(200)]


@pytest.mark.parametrize("last", ['a crack in the 15"', 'a 15" screen', "fine"])
def test_stray_quotes_in_a_tsv_file_are_text(tmp_path, last):
    texts = ["first", '"Broken again, he said', "between", last, "end"]
    content = "text\tteam\n" + "".join(f"{text}\ta\n" for text in texts)
    assert read(tmp_path, content, name="a.tsv")["text"].tolist() == texts


def test_quotes_that_join_the_rows_of_a_csv_file_are_pointed_out(tmp_path):
    (tmp_path / "a.csv").write_text('text,team\n"Broken,a\nbetween,b\nthe 15",a\nend,b\n')
    with pytest.warns(LabelWarning, match="4 lines of 'a.csv' into 2 rows"):
        open_data("a.csv")


def test_rows_have_their_numbers_in_the_file(tmp_path):
    (tmp_path / "a.csv").write_text('Title\ntext,team\n"two\nlines",a\n\nshort\nlast,b\n')
    file = open_data("a.csv", skip_rows=1)
    assert file.row_numbers.tolist() == [3, 5, 6]
    assert file.frame["text"].tolist() == ["two\nlines", "short", "last"]


def test_past_a_limit_a_file_is_refused(tmp_path):
    (tmp_path / "deep.json").write_text('[{"team": ' + "[" * 5000 + "]" * 5000 + "}]")
    (tmp_path / "wide.csv").write_text(
        ",".join(map(str, range(20_001))) + "\n" + "1," * 20_000 + "1"
    )
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2_100_000_000)
    for name in ("deep.json", "wide.csv", "huge.csv"):
        with pytest.raises(InputError, match="limit"):
            open_data(name)
