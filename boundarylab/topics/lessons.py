"""The course's front page: the lessons in teaching order, under their topics."""

from collections.abc import Collection

from boundarylab.locale import N_, _
from boundarylab.views import blocks as b
from boundarylab.views.context import Context
from boundarylab.views.course import Course
from boundarylab.views.data import Data
from boundarylab.views.page import Page


def view(data: Data, ctx: Context) -> b.Blocks:
    yield b.CourseTools()
    if ctx.work.draft.texts:
        yield from _lessons(ctx.work.draft, "draft", _("Your course"), ())
    yield from _lessons(ctx.work.course, "served", "", ctx.work.draft.lessons)


def _lessons(course: Course, key: str, untitled: str, hidden: Collection[str]) -> b.Blocks:
    """A lesson of the visitor's own hides the server's lesson of the same name."""
    if title := course.title or untitled:
        yield b.Heading(title)
    yield b.notes(map(str, course.mistakes), "warning")
    for group, (topic, lessons) in enumerate(course.topics):
        cards = [
            b.Stack(
                [
                    b.Thumbnail(lesson.name),
                    b.PageLink(f"{place}. {lesson.wording.title}", lesson.page, lesson=lesson.name),
                    b.Paragraph(lesson.wording.predict, "small"),
                ],
                key=f"card-{key}-{place}",
                border=True,
            )
            for place, lesson in lessons
            if lesson.name not in hidden
        ]
        yield from [b.Heading(topic)] * bool(topic)
        yield b.Row(cards, key=f"topic-{key}-{group}")


PAGE = Page(
    "lessons",
    N_("Lessons"),
    N_("Lessons"),
    N_("Predict, try, then read why. Each takes a few minutes."),
    view,
)
