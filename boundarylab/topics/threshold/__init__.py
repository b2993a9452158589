"""The threshold page: which mistake is worse, and what to do when one class is rare."""
