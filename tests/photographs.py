"""Small folders of pictures that any encoder can tell apart."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from sklearn.preprocessing import FunctionTransformer

import clwidgets as clw

WRONG = [0, 12]


def draw(shape, seed, side=32):
    """A red disc or blue stripes, on noise."""
    random = np.random.default_rng(seed)
    image = Image.fromarray(random.integers(180, 220, (32, 32, 3), dtype=np.uint8))
    pen, shift = ImageDraw.Draw(image), int(random.integers(6))
    if shape == "disc":
        pen.ellipse([3 + shift, 5, 23 + shift, 25], "red")
    for left in range(shift, 32, 8) if shape == "stripes" else ():
        pen.rectangle([left, 0, left + 3, 32], "blue")
    return image.resize((side, side))


def make_photos():
    """24 files in the working folder, of which the rows `WRONG` are in the other class's folder."""
    for number in range(24):
        label, other = ("disc", "stripes") if number < 12 else ("stripes", "disc")
        folder = Path("photos", label)
        folder.mkdir(parents=True, exist_ok=True)
        draw(other if number in WRONG else label, number).save(folder / f"{number:02}.png")
    return clw.read_images("photos")


def _mean_colours(cells):
    images = (cell if isinstance(cell, Image.Image) else Image.open(cell) for cell in cells)
    return [np.mean(image, axis=(0, 1)) for image in images]


MEAN_COLOUR = FunctionTransformer(_mean_colours)


def worst(report):
    return sorted(report.rows["label_quality"].reset_index(drop=True).nsmallest(2).index)
