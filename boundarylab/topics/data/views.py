"""The Data page's tabs, which stay usable when the choices give no dataset."""

from boundarylab.locale import N_
from boundarylab.views.blocks import (
    Blocks,
    Stack,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import DRAWN, UPLOAD
from boundarylab.views.page import Page, declared_in

from . import settings, views_files
from .views_columns import columns_tab
from .views_draw import draw_tab


def view(data: Data, ctx: Context) -> Blocks:
    yield Stack(list(views_files.unread_files(data, ctx)))
    unread = data.code == UPLOAD and data.labelled is None
    first = "draw" if data.code == DRAWN else "table" if unread else "columns"
    yield ctx.tabs(
        settings.VIEW.but(default=first),
        columns=columns_tab(data, ctx),
        table=views_files.preview_tab(data, ctx),
        test=views_files.test_file_tab(data, ctx),
        paste=views_files.paste_tab(),
        draw=draw_tab(data, ctx),
    )


PAGE = Page(
    "data",
    N_("Data"),
    N_("Data"),
    N_("What will the models learn from?"),
    view,
    settings=declared_in(settings),
    dataset="penguins",
)
