"""The HTML of a published course. All that a lecturer wrote is escaped."""

import json
from collections.abc import Mapping
from html import escape
from urllib.parse import quote

from boundarylab.figures.messages import language
from boundarylab.locale import _
from boundarylab.topics.practice.views import PAGE
from boundarylab.views.blocks import Heading, Paragraph, Title
from boundarylab.views.course import Course, Lesson
from boundarylab.views.markup import html_of

FRONT, PRACTICE = "index.html", "practice.html"


def file_of(lesson: Lesson) -> str:
    return f"lesson-{lesson.name}.html"


def front_page(course: Course, pictures: Mapping[str, str]) -> str:
    subtitle = _("Predict, try, then read why. Each takes a few minutes.")
    body = [html_of(Title(_title(course), subtitle))]
    for topic, lessons in course.topics:
        cards = (
            f'<li><div data-thumbnail="{pictures[lesson.name]}"></div>'
            f"{_link(f'{place}. {lesson.wording.title}', file_of(lesson))}"
            f"{html_of(Paragraph(lesson.wording.predict, 'small'))}</li>"
            for place, lesson in lessons
        )
        body += [
            html_of(Heading(topic)) * bool(topic),
            f'<ul class="lab-cards">{"".join(cards)}</ul>',
        ]
    body += [html_of(Heading(_(PAGE.title))), f"<nav>{_link(_(PAGE.question), PRACTICE)}</nav>"]
    return _page(_title(course), "front", "\n".join(body), {})


def lesson_page(course: Course, lesson: Lesson, data: object) -> str:
    lessons, words = [*course.lessons.values()], lesson.wording
    place = lessons.index(lesson)
    neighbours = ((_("Previous"), place - 1), (_("Next"), place + 1))
    links = [_link(label, file_of(lessons[k])) for label, k in neighbours if 0 <= k < len(lessons)]
    count = _("Lesson {place} of {count}", place=place + 1, count=len(lessons))
    links.append(_link(_("All lessons"), FRONT))
    predict = Paragraph(_("Predict: {question}", question=words.predict), "info")
    attempt, summary = Paragraph(_("Try: {task}", task=words.attempt)), escape(_("Explanation"))
    body = f"""<div class="lab-card">
{html_of(Title(words.title, count))}
{html_of(predict)}
{html_of(attempt)}
<div class="lab-controls"></div>
<details><summary>{summary}</summary>{html_of(Paragraph(words.explanation))}</details>
<nav>{"".join(links)}</nav>
</div>
<div class="lab-stage"></div>"""
    return _page(f"{words.title} · {_title(course)}", "lesson", body, data)


def practice_page(course: Course, kinds: object) -> str:
    title = html_of(Title(_(PAGE.title), _(PAGE.question)))
    back = _link(_("All lessons"), FRONT)
    body = f"{title}<nav>{back}</nav><section></section>"
    return _page(f"{_(PAGE.title)} · {_title(course)}", "practice", body, kinds)


def _title(course: Course) -> str:
    return course.title or _("Lessons")


def _link(label: str, file: str) -> str:
    return f'<a href="{quote(file)}">{escape(label)}</a>'


def _page(title: str, kind: str, body: str, data: object) -> str:
    inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    needs_scripts = _("The pictures need JavaScript, which is switched off here.")
    return f"""<!doctype html>
<html lang="{escape(language())}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="lab/course.css">
<script defer src="lab/plotly.js"></script>
<script defer src="lab/player.js"></script>
<body>
<noscript>{html_of(Paragraph(needs_scripts, "warning"))}</noscript>
<main data-page="{kind}">
{body}
</main>
<script type="application/json" id="lab-data">{inert}</script>
"""
