"""The Data page's tabs, which stay usable when the choices give no dataset."""

import streamlit as st

from boundarylab.figures.web_files import web_file
from boundarylab.ui import layout
from boundarylab.ui.data_settings import DRAWN, UPLOAD
from boundarylab.ui.sidebar import Chosen

from . import settings, views_files
from .views_columns import show_columns
from .views_draw import show_draw

STYLE = web_file("data.css")


def show_data(chosen: Chosen) -> None:
    st.html(f"<style>{STYLE}</style>")
    views_files.show_refused_files(chosen)
    unread = chosen.code == UPLOAD and chosen.labelled is None
    first = "draw" if chosen.code == DRAWN else "table" if unread else "columns"
    layout.views(
        settings.VIEW.but(default=first),
        columns=lambda: show_columns(chosen),
        table=lambda: views_files.show_preview(chosen),
        test=lambda: views_files.show_test_file(chosen),
        paste=views_files.show_paste,
        draw=lambda: show_draw(chosen),
    )
