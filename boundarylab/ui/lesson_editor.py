"""The dialog in which a lesson is written."""

from dataclasses import replace

import streamlit as st

from boundarylab.errors import DataError
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import sentences
from boundarylab.publishing.states import count_states, options_of
from boundarylab.server.runs import Run
from boundarylab.views.blocks import Control, Paragraph, Tone
from boundarylab.views.course import Lesson
from boundarylab.views.markup import html_of
from boundarylab.views.settings import Number
from boundarylab.visit import authoring
from boundarylab.visit.authoring import Offer, Sketch
from boundarylab.visit.visit import Visit

from .navigation import follow

LONGEST_TITLE, LONGEST_TEXT = 120, 4000  # characters


def say(text: str, tone: Tone = "plain") -> None:
    st.html(html_of(Paragraph(text, tone)))


def open_editor(sketch: Sketch, visit: Visit) -> None:
    offers: dict[bool, Offer] = {}

    # It stays open until a button is pressed, so that a stray click cannot lose the text.
    @st.dialog(_("Save as a lesson"), width="large", dismissible=False)
    def dialog() -> None:
        with visit.speaking():
            _editor(sketch, offers, visit)

    dialog()


def add_to_course(sketch: Sketch, visit: Visit) -> None:
    try:
        authoring.add(sketch, visit)
    except DataError as error:
        say(str(error), "error")
        return
    st.session_state["toast"] = ngettext(
        "Your course has {count} lesson. Download or publish it on the Lessons page.",
        "Your course has {count} lessons. Download or publish it on the Lessons page.",
        len(visit.work.draft.lessons),
    )
    follow(visit)


def _editor(sketch: Sketch, offers: dict[bool, Offer], visit: Visit) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        words = _words(sketch.lesson)
    with right:
        places = {
            False: _("The main picture"),
            True: _("The tab “{tab}”", tab=_(sketch.tab)),
        }
        is_tab = not sketch.tab or st.radio(
            _("Show"), places, int(sketch.prefers_tab), places.__getitem__, horizontal=True
        )
        sketch = sketch if is_tab else sketch.without_tab()
        if is_tab not in offers:
            offers[is_tab] = sketch.offer(visit, Run)
        lesson = _focus(replace(sketch.lesson, **words), offers[is_tab])  # type: ignore[arg-type]
        if sketch.tables:
            say(_("The whole table goes into the course, for every student to read."), "small")
    sketch = replace(sketch, lesson=lesson)
    with st.container(horizontal=True):
        wants_preview = st.button(_("Preview"), icon=":material/visibility:")
        wants_adding = st.button(_("Add to my course"), type="primary", icon=":material/add:")
        if st.button(_("Cancel"), type="tertiary"):
            st.rerun()
    if (wants_preview or wants_adding) and not all(words.values()):
        say(
            _("Write the title, the question, the thing to try and the explanation first."), "error"
        )
    elif wants_adding:
        add_to_course(sketch, visit)
    elif wants_preview:
        authoring.preview(sketch, visit)
        follow(visit)


def _words(lesson: Lesson) -> dict[str, str]:
    words = {"title": st.text_input(_("Title"), lesson.title, max_chars=LONGEST_TITLE)}
    for key, label, example in (
        ("predict", _("Question"), _("What should students predict before they try?")),
        (
            "attempt",
            _("Thing to try"),
            _("Which control should they move, and what should they watch?"),
        ),
        ("explanation", _("Explanation"), _("It stays hidden until they ask for it.")),
    ):
        words[key] = st.text_area(
            label, getattr(lesson, key), 90, LONGEST_TEXT, placeholder=example
        )
    return {key: text.strip() for key, text in words.items()}


def _focus(lesson: Lesson, offer: Offer) -> Lesson:
    labels = {name: _(each.setting.label) for name, each in offer.controls.items()}
    controls = _some(_("Controls that students get"), labels, lesson.controls, _("None"))
    panels = _some(_("Panels"), offer.panels, lesson.panels, _("All"))
    chosen = [offer.controls[name] for name in controls]
    with st.expander(_("Values for a published copy"), type="compact"):
        values = {each.setting.name: _values(each, lesson) for each in chosen}
    lesson = replace(lesson, controls=controls, panels=panels)
    lesson = replace(lesson, values={name: texts for name, texts in values.items() if texts})
    try:
        count = count_states(lesson, chosen)
        say(
            ngettext(
                "A published copy holds {count} state.",
                "A published copy holds {count} states.",
                count,
            ),
            "small",
        )
    except DataError as error:
        say(sentences(_("It can be served as it is, but not published."), str(error)), "warning")
    return lesson


def _values(control: Control, lesson: Lesson) -> list[str]:
    setting = control.setting
    label, before = _(setting.label), lesson.values.get(setting.name, [])
    if isinstance(setting, Number) and setting.typed:
        return (
            st.text_input(label, " ".join(before), placeholder="1 2 3").replace(", ", " ").split()
        )
    options = options_of(control, replace(lesson, values={}))
    return _some(label, {text: text for text in before} | options, before, _("All"))


def _some(label: str, options: dict[str, str], before: list[str], if_empty: str) -> list[str]:
    """A drop-down tells its options apart by their wording, so no two may read alike."""
    repeated = {text for text in options.values() if [*options.values()].count(text) > 1}
    shown = {k: f"{text} ({k})" if text in repeated else text or k for k, text in options.items()}
    chosen = [each for each in before if each in options]
    return st.multiselect(label, shown, chosen, shown.__getitem__, placeholder=if_empty)
