"""What a person does to a workbook."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import clwidgets as clw


def fill(path, answers=(), notes=(), name=None, to=None):
    """`answers` and `notes` are by the column `row`."""
    book = openpyxl.load_workbook(path)
    header, *lines = book.active.rows
    for line in lines:
        cells = {top.value: cell for top, cell in zip(header, line, strict=True)}
        for column, values in (("answer", dict(answers)), ("note", dict(notes))):
            cells[column].value = values.get(cells["row"].value, cells[column].value)
    if name:
        book.worksheets[1]["B2"] = name
    book.save(to or path)
    return Path(to or path)


def through_pandas(path, change=lambda table: table, to="back.xlsx", **options):
    change(pd.read_excel(path)).to_excel(to, **options)
    return Path(to)


def through_libreoffice(path, kind="xlsx"):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs LibreOffice's soffice on PATH"
        )
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "saved", path]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return Path("saved", Path(path).name).with_suffix(f".{kind}")


def review_with_classes(classes, path=None):
    """Row n has the class n, and so on in turn. The model doubts only the last row."""
    codes = np.arange(4 * len(classes)) % len(classes)
    labels = pd.Series(classes).iloc[codes].tolist()
    table = pd.DataFrame({"size": np.random.default_rng(0).random(len(codes)), "kind": labels})
    p = 0.9 * np.eye(len(classes))[codes] + 0.1 / len(classes)
    p[-1] = p[0]
    return clw.Review(clw.find_issues(table, "kind", y_proba=p, classes=classes), path)
