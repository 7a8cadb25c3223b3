"""Small simulated data sets, made on the spot."""

from clwidgets.datasets.pumps import make_pump_faults

__all__ = ["make_pump_faults"]
