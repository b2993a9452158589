"""The decision tree page."""
