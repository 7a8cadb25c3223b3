"""The default model, users' estimators, and cross-validation."""
