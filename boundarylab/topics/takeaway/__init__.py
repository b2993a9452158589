"""The Take away tab of every model page: a report, predictions, and a scikit-learn script."""
