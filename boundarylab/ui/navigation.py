"""The pages, as Streamlit knows them."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from boundarylab.locale import _
from boundarylab.paths import HOME
from boundarylab.topics import FIRST_PAGE, PAGES


def streamlit_page(name: str) -> StreamlitPage:
    script = HOME / "pages" / f"{name}.py"
    return st.Page(script, title=_(PAGES[name].menu), url_path=name, default=name == FIRST_PAGE)
