"""The parts that a page is laid out from: its heading, a row of controls, and views below."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from boundarylab.errors import DataError

from . import text
from .page_settings import PRESENT
from .settings import Choice, Setting
from .visit import visit


def header(name: str, question: str, action: Callable[[], None] | None = None) -> None:
    """The page's title line. `action` may add a small button to it."""
    if visit().lesson:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        text.title(name, question)
        if action:
            action()
        PRESENT.control()


def controls(*shown: Setting[Any], more: Sequence[Setting[Any]] = (), key: str = "main") -> None:
    """A row of controls, with `more` folded away. Read their values with `get()`."""
    current = visit()
    for setting in (*shown, *more):
        setting.get()
    if current.lesson:
        current.run.offered += [*shown, *more]
        return
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"controls-{key}"):
        for setting in shown:
            setting.control()
        if more:
            folded = st.popover("More", key=f"more-{current.page}-{key}", on_change="rerun")
            if folded.open:
                with folded, st.container(key=f"folded-{key}"):
                    for setting in more:
                        setting.control()


def view_setting(labels: Mapping[str, str]) -> Choice:
    return Choice("view", "View", "The tab below the main picture.", next(iter(labels)), labels)


def views(setting: Choice, **draw: Callable[[], None]) -> None:
    """Tabs under the main picture, one for each option of `setting`. Only the open one runs."""
    current = visit()
    chosen = setting.get()
    current.run.in_view = True
    if current.lesson:
        if current.lesson.view:
            draw[chosen]()
        return
    codes = {label: code for code, label in setting.options.items()}
    key, label = f"{current.page}:view", setting.options[chosen]
    if st.session_state.get(key, label) != label:
        st.session_state[key] = label
    tabs = st.tabs(
        list(codes),
        default=label,
        key=key,
        on_change=lambda: setting.set(codes[st.session_state[key]]),
    )
    with tabs[list(setting.options).index(chosen)]:
        try:
            draw[chosen]()
        except DataError as error:
            text.say(str(error), "warning")
