"""The noise matrix and class sizes of MathWorks' pump lesson."""

import numpy as np

CLASSES = [0, 1, 2, 4]
TRUE_SIZES = [108, 60, 91, 94]
NOISE = np.array([[0.8, 0.1, 0, 0], [0, 0.9, 0, 0.1], [0.1, 0, 1, 0.1], [0.1, 0, 0, 0.8]])
