"""The README's lines on public data, through two rounds."""

import io

import pandas as pd
import pytest

import clwidgets as clw


@pytest.mark.slow
def test_two_rounds_change_the_decided_rows_and_no_other(shared_data):
    df = pd.read_csv(shared_data / "banking77_train.csv")
    expected, first_labels = df.copy(), {}
    for _ in range(2):
        review = clw.Review(clw.find_issues(df, "category"))
        assert review.corrected().equals(df)
        assert review.unmatched.empty
        originals = review.decisions["original_label"]
        assert dict(zip(df["text"][originals.index], originals, strict=True)) == first_labels

        queue = review.queue(30)
        changed, excluded = queue.index[:20], queue.index[20:]
        for row in changed:
            review.accept(row)
        review.exclude(excluded)
        first_labels |= dict(df.loc[changed, ["text", "category"]].to_numpy())
        expected.loc[changed, "category"] = queue["suggested_label"][:20]
        expected = expected.drop(excluded).reset_index(drop=True)
        df = pd.read_csv(io.StringIO(review.corrected().to_csv(index=False)))
        assert df.equals(expected)
    assert review.path.name == "category.review.db"
