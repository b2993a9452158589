"""The random forest page."""
