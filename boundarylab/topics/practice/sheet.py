"""Numbered variants to print, a page each, with the key on pages of its own."""

from collections.abc import Sequence
from html import escape

from boundarylab.figures.messages import language
from boundarylab.figures.web_files import web_file
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, joined
from boundarylab.views.blocks import Heading, Paragraph, Title

from .exercise import Exercise, Step
from .kinds import digits_asked, heading, html, numbered


def printable(kinds: Sequence[str], numbers: range) -> str:
    """One HTML file with no script. Variant N holds exercise N of each of the `kinds`."""
    pages, keys = [], []
    for number in numbers:
        drawn = {heading(kind, number): numbered(kind, number) for kind in kinds}
        title = Title(_("Variant {number}", number=str(number)), _("Name:"))
        questions = "".join(_question(*each) for each in drawn.items())
        pages.append(f'<section class="lab-variant">{html([title])}{questions}</section>')
        keys += [_answers(*each) for each in drawn.items()]
    note = _("Values in brackets follow from correctly rounded earlier steps, and are right too.")
    key = html([Title(_("Key"), ""), Paragraph(note, "small")])
    name = escape(_("Exercises"))
    return f"""<!doctype html>
<html lang="{escape(language())}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}</title>
<style>{web_file("text.css")}{web_file("sheet.css")}</style>
<body>
{"".join(pages)}
<section>{key}<div class="lab-key">{"".join(keys)}</div></section>
"""


def _question(title: str, exercise: Exercise) -> str:
    blanks = "".join(
        f"<li><div><span>{escape(step.label)} <small>{escape(digits_asked(step))}</small></span>"
        "<i></i></div></li>"
        for step in exercise.steps
    )
    question = html(exercise.question)
    return f"<article>{html([Heading(title)])}<div>{question}</div><ol>{blanks}</ol></article>"


def _answers(title: str, exercise: Exercise) -> str:
    lines = "".join(
        f"<li><div>{escape(step.label)}"
        f"<span>{escape(_others(step))} <b>{escape(step.answer)}</b></span></div></li>"
        for step in exercise.steps
    )
    return f"<div>{html([Heading(title)])}<ol>{lines}</ol></div>"


def _others(step: Step) -> str:
    others = [fixed(value, step.places) for value in step.accepted[1:]]
    return f"({joined(others)})" if others else ""
