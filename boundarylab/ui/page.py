"""What happens around every page: the link in, the view, its notices, and the address out."""

import time
from contextlib import nullcontext

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from boundarylab.figures.web_files import web_file
from boundarylab.locale import _
from boundarylab.views.blocks import notes
from boundarylab.views.data_settings import DATA, PRESENT, UPLOAD
from boundarylab.visit.visit import Visit

from .blocks import render
from .component import mount
from .lesson_card import show_card
from .navigation import streamlit_page

ICON = web_file("icon.svg")
STYLE = "".join(map(web_file, ("text.css", "app.css", "data.css")))
PROJECTOR_STYLE = web_file("projector.css")
PATIENCE = 0.4  # seconds before a progress bar appears
BETWEEN_UPDATES = 0.1


def show_page(name: str) -> None:
    visit = _arrive(name)
    title = f"{_(visit.page.menu)} · Boundary Lab"
    st.set_page_config(page_title=title, page_icon=ICON, layout="wide")
    # These slots come first and always, since an element that changes place is rebuilt.
    backstage = st.container(key="backstage")
    progress = _ProgressBar(st.container(key="status").empty())
    notices = st.empty()
    style = STYLE + PROJECTOR_STYLE * visit.work.store.get(PRESENT)
    backstage.html(f"<style>{style}</style><i></i>")

    # Reading a file cannot tell how far it is, so it gets a timer.
    has_file = visit.work.table.waiting or visit.work.store.get(DATA) == UPLOAD
    timer = st.spinner(_("Reading the file…"), show_time=True) if has_file else nullcontext()
    with progress.slot, timer:
        screen = visit.show(progress)
    for block in screen.sidebar:
        with st.sidebar:
            render(block, visit)
    card, stage = st.columns([1, 3.2], gap="medium") if visit.lesson else (None, st.container())
    with stage.container(key="lesson-stage") if card else stage:
        for block in screen.blocks:
            progress.hide()
            render(block, visit)
    if card and visit.lesson:
        with card:
            show_card(visit.lesson, screen.lesson_controls, visit)
    with notices:
        render(notes(screen.notices, "warning"), visit)
    with backstage:
        mount("address", "address", {"page": name, "query": screen.query})


def _arrive(page: str) -> Visit:
    """Opens the link in the address, if the visitor has just come to this page by one."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    if st.session_state.get("page") != page:
        st.session_state["page"] = page
        visit.go_to(page, st.query_params.to_dict())
    if visit.page.name != page:  # a lesson has a page of its own
        st.switch_page(streamlit_page(visit.page.name))
    return visit


class _ProgressBar:
    def __init__(self, slot: DeltaGenerator) -> None:
        self.slot, self.due, self.shown = slot, time.monotonic() + PATIENCE, False

    def __call__(self, share: float) -> None:
        if time.monotonic() >= self.due:
            # Streamlit stops an outdated run at its next element, so this also interrupts.
            words = _("Working… move any control to interrupt.")
            self.slot.progress(min(max(share, 0.0), 1.0), words)
            self.due, self.shown = time.monotonic() + BETWEEN_UPDATES, True

    def hide(self) -> None:
        if self.shown:
            self.slot.empty()
            self.shown = False
