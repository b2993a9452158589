"""What happens around every page: the link in, the view, its notices, and the address out."""

import time
from contextlib import nullcontext

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from boundarylab.figures.messages import language
from boundarylab.figures.web_files import web_file
from boundarylab.locale import _
from boundarylab.locale.languages import language_of
from boundarylab.server.live import moved_at, token_of
from boundarylab.server.options import served_course
from boundarylab.server.spare_cores import HelpedRun
from boundarylab.server.updates import progress_words
from boundarylab.views.blocks import notes
from boundarylab.views.data_settings import DATA, PRESENT, UPLOAD
from boundarylab.visit.screen import Screen
from boundarylab.visit.slide import slide_blocks
from boundarylab.visit.visit import Visit, new_work

from .blocks import render
from .component import mount
from .lesson_card import show_card
from .navigation import follow, parameters
from .streamlit_words import streamlit_words
from .work import show_work_menu, tab_data

ICON = web_file("icon.svg")
STYLE = "".join(
    map(web_file, ("text.css", "controls.css", "app.css", "data.css", "exercise.css", "phone.css"))
)
PROJECTOR_STYLE = web_file("projector.css")
SLIDE_STYLE = web_file("slide.css")
# Streamlit keeps an emptied sidebar open. On a phone it holds the menu.
NO_SIDEBAR = '@media (min-width: 769px) { [data-testid="stSidebar"] { display: none; } }'
PATIENCE = 0.4  # seconds before a progress bar appears
BETWEEN_UPDATES = 0.1


def show_page(name: str) -> None:
    visit = _arrive(name)
    title = f"{_(visit.page.menu)} · Boundary Lab"
    st.set_page_config(page_title=title, page_icon=ICON, layout="wide")
    # These slots come first and always, since an element that changes place is rebuilt.
    backstage = st.container(key="backstage")
    progress = _ProgressBar(st.container(key="status").empty(), visit)
    notices = st.empty()
    style = STYLE + PROJECTOR_STYLE * visit.work.store.get(PRESENT)
    style += streamlit_words()
    style += NO_SIDEBAR * bool(visit.lesson)
    style += SLIDE_STYLE * bool(st.context.is_embedded)
    backstage.html(f"<style>{style}</style><i></i>")
    with backstage:
        mount("channel", "opening", {"token": token_of(visit)}, on_rerun_change=lambda: None)

    with HelpedRun(visit, progress) as run:
        # Reading a file cannot tell how far it is, so it gets a timer.
        is_reading = visit.work.table.waiting or visit.work.store.get(DATA) == UPLOAD
        timer = st.spinner(_("Reading the file…"), show_time=True) if is_reading else nullcontext()
        with progress.slot, timer:
            screen = visit.show(run)
        _show_screen(screen, visit, progress)
    if toast := st.session_state.pop("toast", ""):
        st.toast(toast, duration="long")
    with notices:
        render(notes(screen.notices, "warning"), screen, visit)
    with backstage:
        state = {"token": token_of(visit), "serial": screen.serial, "layout": screen.layout}
        state |= {"query": screen.query, "language": language(), **tab_data(visit)}
        # The browser asks for the next stage, since `st.rerun` would discard unsent elements.
        state["unfinished"] = screen.unfinished
        mount("channel", "channel", state, on_rerun_change=lambda: None)


def _show_screen(screen: Screen, visit: Visit, progress: "_ProgressBar") -> None:
    if st.context.is_embedded:
        for block in slide_blocks(screen):
            render(block, screen, visit)
        progress.hide()
        return
    for block in screen.sidebar:
        with st.sidebar:
            render(block, screen, visit)
    if screen.sidebar:
        with st.sidebar:
            show_work_menu(visit)
    card, stage = st.columns([1, 3.2], gap="medium") if visit.lesson else (None, st.container())
    with stage.container(key="lesson-stage") if card else stage:
        for block in screen.blocks:
            progress.hide()
            render(block, screen, visit)
    if card and visit.lesson:
        with card:
            show_card(visit.lesson, screen, visit)


def _arrive(page: str) -> Visit:
    """Follows the address, if the visitor has just come to this page or lesson."""
    state = st.session_state
    given = parameters()
    place = page, given.get("lesson")
    # A link that is typed or pasted loads the app afresh, so it always begins a session.
    if "visit" not in state:
        state["visit"] = Visit(new_work(course=served_course()))
        state["visit"].browser_language = language_of(st.context.locale or "")
        state["visit"].go_to(page, given)
    elif state["place"] != place:
        state["visit"].move_to(page, given)
    visit: Visit = state["visit"]
    state["place"] = place
    if visit.page.name != page:  # a lesson or a saved file has a page of its own
        follow(visit)
    return visit


class _ProgressBar:
    def __init__(self, slot: DeltaGenerator, visit: Visit) -> None:
        self.slot, self.visit, self.started = slot, visit, time.monotonic()
        self.due, self.shown = self.started + PATIENCE, False

    def __call__(self, share: float | None) -> None:
        if time.monotonic() >= self.due:
            if moved_at(self.visit) > self.started:
                st.rerun()
            # Streamlit stops an outdated run at its next element, so this also interrupts.
            self.slot.progress(min(max(share or 0.0, 0.0), 1.0), progress_words(share))
            self.due, self.shown = time.monotonic() + BETWEEN_UPDATES, True

    def hide(self) -> None:
        if self.shown:
            self.slot.empty()
            self.shown = False
