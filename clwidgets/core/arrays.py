"""Names for the array types that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

# Wide enough for the number of any cell of a joint of 10,000 classes.
CODE = np.int32


def freeze(*arrays: NDArray[Any]) -> None:
    for array in arrays:
        array.flags.writeable = False
