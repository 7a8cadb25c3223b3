"""The default model and its learners."""

from clwidgets.models.default_model.model import DefaultModel, GroupedRows

__all__ = ["DefaultModel", "GroupedRows"]
