"""The logistic regression page."""
