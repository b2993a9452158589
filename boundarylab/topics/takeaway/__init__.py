"""The Take away tab of every model page: predictions, and a scikit-learn script."""
