"""Work an exercise on paper, and have each step checked."""

from boundarylab.ui.page import show_page

show_page("practice")
