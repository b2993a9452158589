"""The card that stands beside a lesson's picture."""

import streamlit as st

from boundarylab.lessons import LESSONS, Lesson
from boundarylab.locale import _
from boundarylab.views.blocks import Paragraph, Row, Share, Title, Toolbar
from boundarylab.visit.screen import Screen
from boundarylab.visit.visit import Visit

from .blocks import render
from .navigation import streamlit_page


def show_card(lesson: Lesson, screen: Screen, visit: Visit) -> None:
    controls = screen.lesson_controls
    names = list(LESSONS)
    place = names.index(lesson.name)
    with st.container(key="lesson"):
        for block in (
            Title(lesson.title, _("Lesson {place} of {count}", place=place + 1, count=len(names))),
            Paragraph(_("Predict: {question}", question=lesson.predict), "info"),
            Paragraph(_("Try: {task}", task=lesson.attempt)),
            Toolbar(controls[:-1], key="lesson"),
        ):
            render(block, screen, visit)
        with st.container(key=f"reveal-{lesson.name}"), st.expander(_("Explanation")):
            render(Paragraph(lesson.explanation), screen, visit)
        # As links, each makes one entry in the browser's history.
        with st.container(horizontal=True, key="lesson-links"):
            for label, to in ((_("Previous"), place - 1), (_("Next"), place + 1)):
                other = LESSONS[names[to]] if 0 <= to < len(names) else lesson
                page, query = streamlit_page(other.page), {"lesson": other.name}
                st.page_link(page, label=label, query_params=query, disabled=other is lesson)
            stay = _("Stay here, with all the controls.")
            st.page_link(streamlit_page(lesson.page), label=_("Leave"), help=stay)
        render(Row([Share(), controls[-1]]), screen, visit)  # the last is the projector
