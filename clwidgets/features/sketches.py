"""A few numbers for each photograph, which show what an encoder's vector does not.

An encoder takes a blank frame for some class or other, and a turned picture for another one.
"""

import numpy as np
from PIL import Image

from clwidgets.core.arrays import Floats, Mask

SIDE = 8
# A thumbnail in RGB, and last the range of the picture's own pixels.
LENGTH = SIDE * SIDE * 3 + 1
# Of 255 levels. Compression and a sensor's noise leave a few.
BLANK_RANGE = 12


def sketch(image: Image.Image) -> Floats:
    """Of an RGB image."""
    spread = np.ptp(np.array(image.getextrema()), axis=1).max()
    thumbnail = image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    return np.append(np.asarray(thumbnail), spread).astype(np.float32)


def are_blank(sketches: Floats) -> Mask:
    """From (N, columns of photographs, LENGTH), in which a missing one is all zeros."""
    return sketches[..., -1].max(axis=1) <= BLANK_RANGE


def thumbnails_of(sketches: Floats) -> Floats:
    """(N, columns of photographs, SIDE, SIDE, 3)"""
    return sketches[..., :-1].reshape(*sketches.shape[:2], SIDE, SIDE, 3)
