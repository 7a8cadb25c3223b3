"""The pairs of classes that are taken for each other."""

import numpy as np
import pandas as pd
from scipy import sparse

from clwidgets.core.findings import Findings, TagFindings
from clwidgets.labels.target import Target


def class_overlap(labels: Target, findings: Findings) -> pd.DataFrame:
    """A line for each pair with a row between them. Most of the rows lead from `class_a`.

    `share` is of the rows given either class. With tags, a row counts where one is suspected to be
    extra and the other to be missing.
    """
    if isinstance(findings, TagFindings):
        extra, missing = (
            sparse.csr_matrix(findings.flagged & side, dtype=np.int64)
            for side in (labels.codes, ~labels.codes)
        )
        counts, sizes = (extra.T @ missing).toarray(), findings.sizes[:, 1]
    else:
        counts, sizes = findings.counts, findings.sizes
    a, b = np.nonzero(counts)
    leads = (counts[a, b] > counts[b, a]) | ((counts[a, b] == counts[b, a]) & (a < b))
    a, b = a[leads], b[leads]
    names, n_rows = pd.Index(labels.classes, tupleize_cols=False), counts[a, b] + counts[b, a]
    columns = {
        "class_a": names[a],
        "class_b": names[b],
        "rows": n_rows,
        "a_as_b": counts[a, b],
        "b_as_a": counts[b, a],
        "share": n_rows / (sizes[a] + sizes[b]),
    }
    return pd.DataFrame(columns).sort_values(["rows", "share"], ascending=False, ignore_index=True)
