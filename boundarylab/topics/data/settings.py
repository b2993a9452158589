"""The Data page's own settings. Those that shape the dataset are in `views.data_settings`."""

from boundarylab.datasets.builtin import GENERATED
from boundarylab.locale import N_
from boundarylab.views.settings import Choice, Pick, tabs_setting

VIEW = tabs_setting(
    {
        "columns": N_("Columns"),
        "table": N_("Preview"),
        "test": N_("Test file"),
        "paste": N_("Paste cells"),
        "draw": N_("Draw"),
    }
)
COLUMN_PAGE = Pick(
    "columns", N_("Columns shown"), N_("A wide table is shown a dozen columns at a time."), 0
)
BLANK = "blank"
START_FROM = Choice(
    "start_from",
    N_("Start from"),
    N_("A generated set, to which you might add one outlier."),
    "blobs",
    {BLANK: N_("A blank sheet")} | {code: each.label for code, each in GENERATED.items()},
    in_links="never",
)
