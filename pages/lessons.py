"""The lessons, in teaching order."""

import streamlit as st

from boundarylab.lessons import LESSONS
from boundarylab.ui import layout, navigation, text

layout.header("Lessons", "Predict, try, then read why. Each takes a few minutes.")

lessons = list(enumerate(LESSONS.values(), start=1))
for first in range(0, len(lessons), 3):
    for column, (place, lesson) in zip(st.columns(3), lessons[first : first + 3], strict=False):
        with column.container(border=True, height="stretch", key=f"card-{lesson.name}"):
            st.page_link(
                navigation.page(lesson.page),
                label=f"**{place}. {lesson.title}**",
                query_params={"lesson": lesson.name},
            )
            text.say(lesson.predict, "small")
