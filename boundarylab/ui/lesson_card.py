"""Entering a lesson, and the card that stands beside its page."""

from collections.abc import Mapping

import streamlit as st

from boundarylab.lessons import LESSONS, Lesson
from boundarylab.locale.formats import shorten

from . import navigation, text
from .page_settings import PRESENT
from .visit import visit


def begin(name: str, parameters: Mapping[str, str]) -> None:
    """Open a lesson on its own page; `parameters` override its prepared state."""
    current = visit()
    current.lesson = lesson = LESSONS.get(name.strip().lower())
    if lesson is None:
        current.run.notices.append(
            f"There is no lesson called “{shorten(name, 40)}”. The Lessons page lists them all."
        )
        return
    projector = {PRESENT.name: PRESENT.spell(PRESENT.get())}
    current.open_link(lesson.page, projector | lesson.settings | dict(parameters))
    if current.page != lesson.page:
        st.switch_page(navigation.page(lesson.page))


def show(lesson: Lesson) -> None:
    names = list(LESSONS)
    place = names.index(lesson.name)
    with st.container(key="lesson"):
        text.title(lesson.title, f"Lesson {place + 1} of {len(names)}")
        text.say(f"Predict: {lesson.predict}", "info")
        text.say(f"Try: {lesson.attempt}")
        offered = {setting.name: setting for setting in visit().run.offered}
        for name in filter(offered.__contains__, lesson.controls):
            offered[name].show(offered[name].get())
        with st.container(key=f"reveal-{lesson.name}"), st.expander("Explanation"):
            text.say(lesson.explanation)
        with st.container(horizontal=True):
            for label, target in (("Previous", place - 1), ("Next", place + 1)):
                if st.button(label, disabled=not 0 <= target < len(names)):
                    begin(names[target], {})
                    st.rerun()
            if st.button("Leave", type="tertiary", help="Stay here, with all the controls."):
                visit().lesson = None
                st.rerun()
        PRESENT.show(PRESENT.get())
