"""The card that stands beside a lesson's picture."""

from collections.abc import Sequence

import streamlit as st

from boundarylab.lessons import LESSONS, Lesson
from boundarylab.locale import _
from boundarylab.views.blocks import Control, Paragraph, Title
from boundarylab.views.data_settings import PRESENT
from boundarylab.visit.visit import Visit

from .blocks import render


def show_card(lesson: Lesson, controls: Sequence[Control], visit: Visit) -> None:
    names = list(LESSONS)
    place = names.index(lesson.name)
    with st.container(key="lesson"):
        for block in (
            Title(lesson.title, _("Lesson {place} of {count}", place=place + 1, count=len(names))),
            Paragraph(_("Predict: {question}", question=lesson.predict), "info"),
            Paragraph(_("Try: {task}", task=lesson.attempt)),
            *controls,
        ):
            render(block, visit)
        with st.container(key=f"reveal-{lesson.name}"), st.expander(_("Explanation")):
            render(Paragraph(lesson.explanation), visit)
        with st.container(horizontal=True):
            for label, to in ((_("Previous"), place - 1), (_("Next"), place + 1)):
                name = names[to] if 0 <= to < len(names) else ""
                st.button(label, disabled=not name, on_click=visit.begin_lesson, args=(name, {}))
            stay = _("Stay here, with all the controls.")
            st.button(_("Leave"), type="tertiary", help=stay, on_click=visit.leave_lesson)
        render(Control(PRESENT, visit.work.store.get(PRESENT)), visit)
