"""Small simulated data sets, made on the spot."""

from clwidgets.datasets.pumps import make_pump_faults
from clwidgets.datasets.tickets import (
    make_messy_tickets,
    make_routed_tickets,
    make_support_tickets,
    make_tagged_tickets,
    make_voted_tickets,
)

__all__ = [
    "make_messy_tickets",
    "make_pump_faults",
    "make_routed_tickets",
    "make_support_tickets",
    "make_tagged_tickets",
    "make_voted_tickets",
]
