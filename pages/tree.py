"""Watch a decision tree grow, and be pruned."""

from boundarylab.ui.page import show_page

show_page("tree")
