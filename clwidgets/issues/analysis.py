"""What has been worked out for a report, which the reports that are made from it share."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from clwidgets.checks.content import Content
from clwidgets.core.arrays import Floats
from clwidgets.lazy import Lazy

if TYPE_CHECKING:
    from clwidgets.core.posterior.error_model import ErrorModel
    from clwidgets.features.distances.neighbours import Neighbours


@dataclass(frozen=True, eq=False)
class Analysis:
    """Other flags, and other names for the classes, change none of it."""

    content: Content
    neighbours: "Lazy[Neighbours]" = field(default_factory=Lazy)
    places: Lazy[Floats] = field(default_factory=Lazy)
    error_model: "Lazy[ErrorModel]" = field(default_factory=Lazy)

    def after_merge(self, fresh: "Analysis") -> "Analysis":
        """The rows are as they were, and the error model is that of the `fresh` findings."""
        return replace(self, error_model=fresh.error_model)
