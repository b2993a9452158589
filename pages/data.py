"""See what a table holds and how it was read, or draw a dataset."""

from boundarylab.topics.data.views import show_data
from boundarylab.ui import layout
from boundarylab.ui.sidebar import follow_choices

layout.header("Data", "What will the models learn from?")
show_data(follow_choices(default="penguins"))
