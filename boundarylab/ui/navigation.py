"""The pages, as Streamlit knows them."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from boundarylab.locale import _
from boundarylab.paths import HOME
from boundarylab.topics import FIRST_PAGE, PAGES
from boundarylab.visit.visit import Visit


def streamlit_page(name: str) -> StreamlitPage:
    script = HOME / "pages" / f"{name}.py"
    return st.Page(script, title=_(PAGES[name].menu), url_path=name, default=name == FIRST_PAGE)


def parameters() -> dict[str, str]:
    return {name.lower(): value for name, value in st.query_params.items()}


def follow(visit: Visit) -> None:
    """Takes the browser to the page or the lesson that the visit has gone to."""
    lesson = {"lesson": visit.lesson.name} if visit.lesson else {}
    st.session_state["place"] = visit.page.name, lesson.get("lesson")
    st.switch_page(streamlit_page(visit.page.name), query_params=lesson)
