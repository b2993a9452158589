"""The course's front page: the lessons in teaching order, under their topics."""

from itertools import groupby

from boundarylab.lessons import LESSONS
from boundarylab.locale import N_, _
from boundarylab.views.blocks import Blocks, Heading, PageLink, Paragraph, Row, Stack, Thumbnail
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page

TOPICS = {
    "logistic": N_("Logistic regression"),
    "threshold": N_("Thresholds and rare classes"),
    "normalization": N_("Scaling and penalties"),
    "regularization": N_("Scaling and penalties"),
    "tree": N_("Trees and forests"),
    "forest": N_("Trees and forests"),
}
OTHER_TOPIC = N_("Judging a model")


def view(data: Data, ctx: Context) -> Blocks:
    numbered = enumerate(LESSONS.values(), start=1)
    topics = groupby(numbered, lambda each: TOPICS.get(each[1].page, OTHER_TOPIC))
    for group, (topic, lessons) in enumerate(topics):
        cards = [
            Stack(
                [
                    Thumbnail(lesson.name),
                    PageLink(f"{place}. {lesson.title}", lesson.page, lesson=lesson.name),
                    Paragraph(lesson.predict, "small"),
                ],
                key=f"card-{lesson.name}",
                border=True,
            )
            for place, lesson in lessons
        ]
        yield Heading(_(topic))
        yield Row(cards, key=f"topic-{group}")


PAGE = Page(
    "lessons",
    N_("Lessons"),
    N_("Lessons"),
    N_("Predict, try, then read why. Each takes a few minutes."),
    view,
)
