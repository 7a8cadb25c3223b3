"""Small reports to review, with no model to fit."""

import numpy as np
import pandas as pd

import clwidgets as clw

CLASSES = np.array(["bird", "cat", "dog"])


def make_pets(n_rows=90, seed=0):
    """A table whose every tenth label is wrong, and probabilities that know the truth."""
    generator = np.random.default_rng(seed)
    true = generator.integers(3, size=n_rows)
    given = np.where(np.arange(n_rows) % 10 == 0, (true + 1) % 3, true)
    pets = pd.DataFrame(
        {
            "tag": [f"p{number:03}" for number in range(n_rows)],
            "weight": generator.normal(true, 0.1),
            "pet": CLASSES[given],
            "age": generator.integers(1, 15, n_rows),
            "remark": [f"seen on day {day}" for day in generator.integers(1000, size=n_rows)],
        }
    )
    p = 0.8 * np.eye(3)[true] + 0.2 * generator.dirichlet([1, 1, 1], n_rows)
    return pets, pd.DataFrame(p, columns=CLASSES)


def review_of(pets, p, path=None, **options):
    """`pets` may be shuffled or filtered: the probabilities follow its index."""
    report = clw.find_issues(pets, "pet", y_proba=p.loc[pets.index])
    return clw.Review(report, path, **options)


def make_pattern(n_rows=600, seed=0):
    """A table, probabilities and the truth. Every dog of one shelter is labelled cat.

    The model has learnt that, so it agrees with those labels almost as much as with the others.
    """
    generator = np.random.default_rng(seed)
    true, shelter = generator.integers(3, size=n_rows), generator.integers(4, size=n_rows)
    is_wrong = (true == 2) & (shelter == 0)
    given = np.where(is_wrong, 1, true)
    weight = generator.normal(true, 0.1)
    pets = pd.DataFrame({"weight": weight, "shelter": [*map("ABCD".__getitem__, shelter)]})
    doubt = generator.uniform(0, 0.4, (n_rows, 1))
    p = (1 - doubt) * np.eye(3)[given] + doubt * generator.dirichlet([1, 1, 1], n_rows)
    return pets.assign(pet=CLASSES[given]), pd.DataFrame(p, columns=CLASSES), CLASSES[true]


def decide_some(review):
    review.accept(0)
    review.reject(10, note="checked the photo")
    review.relabel(21, other_than(review.labels[21]))
    review.unsure(30)


def other_than(label):
    return next(str(name) for name in CLASSES if name != label)


def outcomes(review):
    decisions = review.decisions.sort_index()
    return {row: (d, label) for row, d, label in decisions[["decision", "label"]].itertuples()}


def make_tagged(n_rows=120):
    """Rows 0 and 1 each have one tag wrong."""
    generator = np.random.default_rng(0)
    true = generator.random((n_rows, 3)) < 0.4
    true[:2] = [[True, True, False], [False, False, True]]
    given = true.copy()
    given[:2] = [[True, False, False], [True, False, True]]
    p = np.where(true, 0.97, 0.02) + generator.uniform(-0.015, 0.015, true.shape)
    texts = [f"photo number {number}" for number in range(n_rows)]
    return pd.DataFrame({"text": texts, "tags": [CLASSES[row].tolist() for row in given]}), p


def make_copies():
    """Rows 90 and 91 repeat row 1, one under another label. Rows 92 to 97 repeat row 2."""
    pets, p = make_pets()
    rows = [*range(90), 1, 1, *[2] * 6]
    pets, p = (table.iloc[rows].reset_index(drop=True) for table in (pets, p))
    pets.loc[90, "pet"] = other_than(pets.loc[1, "pet"])
    return pets, p
