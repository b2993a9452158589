"""Boundary Lab. `view` shows any of its links without the app."""

import sys
from typing import TYPE_CHECKING

from .paths import PACKAGE

if TYPE_CHECKING:
    from .visit.notebook import Document, Source

if (PACKAGE / "engine").is_dir():  # once installed, `engine` lies inside this package
    sys.path.append(str(PACKAGE))


def view(
    link: str, table: "Source | None" = None, test_table: "Source | None" = None
) -> "Document":
    """The page that a link opens. It shows inline in a notebook, and `save` writes it as HTML.

    The tables are paths or DataFrames, and take the place of the link's data. If the page cannot
    be shown, a ValueError says why.
    """
    from .visit.notebook import open_link  # here, so that reading a table does not load the pages

    return open_link(link, table, test_table)
