"""From checked input to a report: cross-validation, diagnostics, retraining, simulation."""
