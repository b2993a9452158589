"""Race five scalings of the same features down the same loss."""

from boundarylab.ui.page import show_page

show_page("normalization")
