"""The pipeline that a user would write by hand. It takes the quickest of the usual settings.

python -m benchmarks.peer FILE.csv
"""

import sys

import pandas as pd
from cleanlab.filter import find_label_issues
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict


def by_hand(table: pd.DataFrame) -> float:
    """Find the issues in the column `label`, and return the model's agreement with it."""
    codes = pd.factorize(table.label)[0]
    if "text" in table:
        X = TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(table.text)
        model = LogisticRegression(max_iter=300)
    else:
        X = pd.get_dummies(table.drop(columns="label"))
        model = HistGradientBoostingClassifier(random_state=0)
    probabilities = cross_val_predict(model, X, codes, cv=5, method="predict_proba")
    find_label_issues(codes, probabilities, n_jobs=1)
    return (probabilities.argmax(axis=1) == codes).mean()


if __name__ == "__main__":
    by_hand(pd.read_csv(sys.argv[1]))
