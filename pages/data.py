"""See what a table holds and how it was read, or draw a dataset."""

from boundarylab.ui.page import show_page

show_page("data")
