"""Follow the weights, the boundary and the loss as a penalty weakens."""

from boundarylab.ui.page import show_page

show_page("regularization")
