"""Two numbers for each row, to draw it by."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints
from clwidgets.data.data import Data
from clwidgets.errors import InputError
from clwidgets.features.fitting import fit_features
from clwidgets.wording import did_you_mean

COMPONENTS = ("principal component 1", "principal component 2")
# Among more features than this, such as pixels, no two say much on their own.
_FEW_FEATURES = 40
_CANDIDATES = 8


class Coordinates:
    """The numeric features of some data, and its first two principal components."""

    def __init__(self, data: Data) -> None:
        self._data = data

    @property
    def names(self) -> list[str]:
        return [*COMPONENTS, *self._numeric.columns]

    def values(self, name: Any) -> Floats:
        """(N,) One feature or component; NaN where it is missing."""
        if str(name) in self._numeric.columns:
            return self._numeric[str(name)].to_numpy(dtype=float)
        if name in COMPONENTS:
            return self._components[:, COMPONENTS.index(name)]
        raise InputError(f"There is no numeric feature {name!r}. {did_you_mean(name, self.names)}")

    def pair(self, features: Sequence[Any] | None, codes: Ints) -> tuple[str, str]:
        """The two names asked for, or else the two that show the classes best."""
        if features is None:
            return self._clearest_pair(codes)
        if not pd.api.types.is_list_like(features) or len(features) != 2:
            raise InputError(f"Name two features to draw, as a list, not {features!r}.")
        for name in features:
            self.values(name)
        across, up = map(str, features)
        return across, up

    def _clearest_pair(self, codes: Ints) -> tuple[str, str]:
        if not 2 <= self._numeric.shape[1] <= _FEW_FEATURES:
            return COMPONENTS
        table, codes = self._numeric[codes >= 0], codes[codes >= 0]
        means = table.groupby(codes).mean()
        centres = (means / (table - means.loc[codes].to_numpy()).std()).fillna(0).clip(-1e6, 1e6)
        candidates = centres.var().nlargest(_CANDIDATES).index
        return max(combinations(candidates, 2), key=lambda two: _separation(centres[list(two)]))

    @cached_property
    def _numeric(self) -> pd.DataFrame:
        features = self._data.features()
        if isinstance(features, np.ndarray) and features.ndim == 2:
            return pd.DataFrame(features).rename(columns=str)
        if isinstance(features, pd.DataFrame):
            return features.select_dtypes("number")
        return pd.DataFrame()

    @cached_property
    def _components(self) -> Floats:
        from sklearn.decomposition import PCA

        matrix = fit_features(self._data, None).matrix
        if min(matrix.shape) > 2:
            return PCA(2, random_state=0).fit_transform(matrix)
        columns = matrix.toarray() if hasattr(matrix, "toarray") else matrix
        return np.pad(PCA().fit_transform(columns), [(0, 0), (0, 1)])


def _separation(centres: pd.DataFrame) -> float:
    """High when every two classes are apart. Being very far apart earns nothing more."""
    from scipy.spatial.distance import pdist

    return float(np.tanh(pdist(centres) / 2).sum())
