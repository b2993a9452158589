"""The lessons, in teaching order."""

from boundarylab.lessons import LESSONS
from boundarylab.locale import N_
from boundarylab.views.blocks import Blocks, Columns, PageLink, Paragraph, Stack
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page

ACROSS = 3


def view(data: Data, ctx: Context) -> Blocks:
    cards = [
        Stack(
            [
                PageLink(f"{place}. {lesson.title}", lesson.page, lesson=lesson.name),
                Paragraph(lesson.predict, "small"),
            ],
            key=f"card-{lesson.name}",
            border=True,
        )
        for place, lesson in enumerate(LESSONS.values(), start=1)
    ]
    for first in range(0, len(cards), ACROSS):
        yield Columns([1] * ACROSS, cards[first : first + ACROSS])


PAGE = Page(
    "lessons",
    N_("Lessons"),
    N_("Lessons"),
    N_("Predict, try, then read why. Each takes a few minutes."),
    view,
)
