"""The card that stands beside a lesson's picture."""

import streamlit as st

from boundarylab.locale import _
from boundarylab.views.blocks import Paragraph, Row, Title, Toolbar
from boundarylab.views.course import Lesson
from boundarylab.visit.screen import Screen
from boundarylab.visit.visit import Visit

from .blocks import render
from .course_tools import show_preview_buttons
from .navigation import streamlit_page


def show_card(lesson: Lesson, screen: Screen, visit: Visit) -> None:
    course, words = visit.course_of(lesson.name), lesson.wording
    lessons, place = [*course.lessons.values()], [*course.lessons].index(lesson.name)
    count = _("Lesson {place} of {count}", place=place + 1, count=len(lessons))
    is_preview = course is visit.work.preview
    with st.container(key="lesson"):
        for block in (
            Title(words.title, _("Preview") if is_preview else count),
            Paragraph(_("Predict: {question}", question=words.predict), "info"),
            Paragraph(_("Try: {task}", task=words.attempt)),
            Toolbar(screen.lesson_controls, key="lesson"),
        ):
            render(block, screen, visit)
        with st.container(key="reveal"), st.expander(_("Explanation"), key=f"why-{lesson.name}"):
            render(Paragraph(words.explanation), screen, visit)
        with st.container(horizontal=True, key="lesson-links"):
            if is_preview:
                show_preview_buttons(lesson.name, visit)
            else:
                _links(lessons, place)
        render(Row(screen.switches), screen, visit)


def _links(lessons: list[Lesson], place: int) -> None:
    """As links, each makes one entry in the browser's history."""
    for label, to in ((_("Previous"), place - 1), (_("Next"), place + 1)):
        other = lessons[to if 0 <= to < len(lessons) else place]
        page, query = streamlit_page(other.page), {"lesson": other.name}
        st.page_link(page, label=label, query_params=query, disabled=other is lessons[place])
    stay = _("Stay here, with all the controls.")
    st.page_link(streamlit_page(lessons[place].page), label=_("Leave"), help=stay)
