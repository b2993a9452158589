"""What happens around every page: links in, the page itself, messages, and the address out."""

from urllib.parse import urlencode

import streamlit as st

from boundarylab.errors import DataError
from boundarylab.figures.web_files import web_file

from . import lesson_card, navigation, text
from .component import mount
from .memory import forget_results
from .page_settings import PRESENT
from .visit import Run, visit

ICON = web_file("icon.svg")
STYLE = web_file("app.css")
PROJECTOR_STYLE = web_file("projector.css")


def run_page() -> None:
    page = st.navigation([navigation.page(name) for name in navigation.TITLES], position="top")
    st.set_page_config(page_title=f"{page.title} · Boundary Lab", page_icon=ICON, layout="wide")
    current = visit()
    # These slots come first and always, since an element that changes place is rebuilt.
    backstage = st.container(key="backstage")
    current.run = run = Run(status=st.container(key="status").empty())
    notices = st.empty()
    came_from = current.page
    _arrive(page.url_path or navigation.FIRST_PAGE)
    backstage.html(f"<style>{STYLE}{PROJECTOR_STYLE if PRESENT.get() else ''}</style><i></i>")

    card, stage = st.columns([1, 3.2], gap="medium") if current.lesson else (None, st.container())
    with stage.container(key="lesson-stage") if card else stage:
        try:
            page.run()
        except DataError as error:
            text.say(str(error), "error")
    if came_from != current.page:
        forget_results(but=run.remembered)
    if card and current.lesson:
        with card:
            lesson_card.show(current.lesson)
    if run.notices:
        with notices:
            text.say_all(run.notices, "warning")
    with backstage:
        lesson = {"lesson": current.lesson.name} if current.lesson else {}
        mount(
            "address", "address", {"page": current.page, "query": urlencode(lesson | run.address)}
        )


def _arrive(page: str) -> None:
    """Open the link in the address, if the visitor has just come to this page by one."""
    current = visit()
    if current.page == page:
        return
    current.page = page
    if current.lesson and current.lesson.page != page:
        current.lesson = None
    if parameters := {name.lower(): value for name, value in st.query_params.items()}:
        name = parameters.pop("lesson", None)
        if name is None:
            current.lesson = None
            current.open_link(page, parameters)
        else:
            lesson_card.begin(name, parameters)
