"""The lessons, in teaching order."""

from boundarylab.ui.page import show_page

show_page("lessons")
