"""Any model, from too rigid to too flexible."""

from boundarylab.ui.page import show_page

show_page("overfitting")
