"""The data that format_1.sql is a review of. It must stay as it is."""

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
