"""Compare four models on the same folds of the current data."""

from boundarylab.ui.page import show_page

show_page("compare")
