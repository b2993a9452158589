"""The Data page's own settings. Those that shape the dataset are in `ui.data_settings`."""

from boundarylab.ui import layout
from boundarylab.ui.settings import Pick

VIEW = layout.view_setting(
    {
        "columns": "Columns",
        "table": "Preview",
        "test": "Test file",
        "paste": "Paste cells",
        "draw": "Draw",
    }
)
COLUMN_PAGE = Pick(
    "columns", "Columns shown", "A wide table is shown a dozen columns at a time.", 0
)
