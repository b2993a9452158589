"""The Data page's tabs, which stay usable when the choices give no dataset."""

from boundarylab.locale import N_
from boundarylab.views.blocks import Blocks, Stack
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import DRAWN, UPLOAD
from boundarylab.views.page import Page, declared_in

from . import file_tabs, settings
from .columns_tab import columns_tab
from .draw_tab import draw_tab


def view(data: Data, ctx: Context) -> Blocks:
    yield Stack(list(file_tabs.unread_files(data, ctx)))
    unread = data.code == UPLOAD and data.labelled is None
    first = "draw" if data.code == DRAWN else "table" if unread else "columns"
    yield ctx.tabs(
        settings.VIEW.but(default=first),
        columns=columns_tab(data, ctx),
        table=file_tabs.preview_tab(data, ctx),
        test=file_tabs.test_file_tab(data, ctx),
        paste=file_tabs.paste_tab(),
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
