"""Watch logistic regression learn."""

from boundarylab.ui.page import show_page

show_page("logistic")
