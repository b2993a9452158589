"""Move the threshold, and trade missed cases for false alarms."""

from boundarylab.ui.page import show_page

show_page("threshold")
