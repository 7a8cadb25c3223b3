"""The data that the files here are reviews of. Release d039355 wrote them; nothing may change."""

import numpy as np
import pandas as pd

import clwidgets as clw


def pinned_report(order=slice(None)):
    table = pd.DataFrame(
        {
            "count": [1, 2, 3, 4, 2**60, -6],
            "length": [0.1, 2.5, np.nan, -1e-9, 1e300, 3.0],
            "text": ["één", "", "two words", "=1+1", None, "猫"],
            "day": pd.to_datetime(["2020-01-01", None, "1950-06-07", None, "2021-01-01", None]),
            "sure": [True, False] * 3,
            "parts": [[1, 2], [], ["x"], [0.5], [3], {"k": 1}],
            "label": list("aaabbb"),
        }
    )
    p = np.array([0.95, 0.1, 0.2, 0.8, 0.9, 0.7])
    return clw.find_issues(table[order], "label", y_proba=p[order])


def parcels():
    """Rows 40 to 42 are copies."""
    n = np.arange(120)
    item = np.where((n > 40) & (n <= 42), 40, n)
    kind = np.array(list("abc"))[item**3 // 7 % 101 % 3]
    table = {"weight": item * 37 % 127 / 7, "depth": item * item % 131 / 9, "kind": kind}
    return pd.DataFrame(table)


def with_ids(table):
    return table.assign(code=[f"c{number}" for number in table.index])


def parcel_report(table, has_x=True):
    p = np.full((len(table), 3), 1 / 3)
    if has_x:
        return clw.find_issues(table, "kind", y_proba=p)
    return clw.find_issues(y=table["kind"], y_proba=p)
