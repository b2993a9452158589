"""Watch trees join a forest, and vote."""

from boundarylab.ui.page import show_page

show_page("forest")
