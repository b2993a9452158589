"""Each kind of block, as Streamlit elements.

Streamlit reads labels as Markdown, so only the app's own words may reach one. Users' text goes
through `html_of`, a drop-down's options, or `controls.literal`.
"""

from collections.abc import Iterable

import streamlit as st

from boundarylab.figures.messages import share_messages
from boundarylab.locale import _
from boundarylab.server.network import classroom_addresses
from boundarylab.server.runs import Run, operate
from boundarylab.server.updates import scale_of
from boundarylab.views import blocks as b
from boundarylab.views.markup import html_of
from boundarylab.views.settings import Choice
from boundarylab.visit.authoring import sketch_of_page
from boundarylab.visit.screen import Screen
from boundarylab.visit.visit import Visit

from .component import mount
from .controls import literal, show_control
from .course_tools import show_course_tools
from .files import show_download, show_file_input
from .lesson_editor import open_editor
from .navigation import streamlit_page
from .player import show_picture, show_thumbnail


def render(block: b.Block, screen: Screen, visit: Visit) -> None:
    match block:
        case b.Picture():
            show_picture(block, screen, visit)
        case b.Control():
            show_control(block, screen, visit)
        case b.Thumbnail(lesson):
            show_thumbnail(lesson, visit)
        case b.Share():
            mount("share", "share", share_messages() | _reach(visit))
        case b.SaveAsLesson():
            label, icon = _("Save as a lesson"), _icon("school")
            if st.button(label, key="save-as-lesson", type="tertiary", icon=icon):
                open_editor(sketch_of_page(visit, Run), visit)
        case b.CourseTools():
            show_course_tools(visit)
        case b.Practice():
            mount("exercise", "exercise", vars(block))
        case b.Formula(latex):
            st.latex(latex, width="content")
        case b.Code(python):
            # In full, since a keyboard could not scroll it.
            st.container(key="script").code(python, "python", wrap_lines=True)
        case b.Button(label):
            st.button(
                label,
                key=f"button-{block.key or label}",
                type="tertiary" if block.quiet else "secondary",
                icon=_icon(block.icon),
                disabled=block.disabled,
                on_click=operate,
                args=(visit, b.key_of(block)),
            )
        case b.PageLink(label, page):
            query = {"lesson": block.lesson} if block.lesson else None
            label = literal(label) if block.lesson else label  # a lecturer's title
            st.page_link(
                streamlit_page(page), label=label, icon=_icon(block.icon), query_params=query
            )
        case b.Download():
            show_download(block, visit)
        case b.FileInput():
            show_file_input(block, visit)
        case b.PasteBox():
            _paste_box(block, visit)
        case b.DrawingPad():
            _drawing_pad(block, visit)
        case b.Stack() | b.Row() | b.Columns() | b.Toolbar() | b.Expander() | b.Tabs():
            _lay_out(block, screen, visit)
        case _ if html := html_of(block):
            # The live channel rewrites a text by its place. The serial makes Streamlit do so too.
            place = screen.place_of(block)
            marks = (
                "" if place is None else f'data-lab-text="{place}" data-serial="{screen.serial}"'
            )
            st.html(f"<div {marks}>{html}</div>")


def _reach(visit: Visit) -> dict[str, str]:
    """The room's address, and a warning about a lesson that no one else has."""
    course = visit.course_of(visit.lesson.name) if visit.lesson else None
    warning = _("Only you have this lesson, until you serve or publish your course.")
    is_own = course in (visit.work.draft, visit.work.preview)
    return {"room": [*classroom_addresses(), ""][0], "own": warning * is_own}


def _all(blocks: Iterable[b.Block], screen: Screen, visit: Visit) -> None:
    for block in blocks:
        render(block, screen, visit)


def _lay_out(block: b.Block, screen: Screen, visit: Visit) -> None:
    """What is folded away costs nothing until it is opened."""
    match block:
        case b.Stack(blocks):
            with st.container(
                key=block.key,
                border=block.border,
                width="content" if block.narrow else "stretch",
                height="stretch" if block.border else "content",
            ):
                _all(blocks, screen, visit)
        case b.Row(blocks):
            with st.container(
                key=block.key,
                horizontal=True,
                vertical_alignment=block.align,
                gap="large" if block.spacious else "small",
            ):
                _all(blocks, screen, visit)
        case b.Columns(widths, blocks):
            columns = st.columns(widths, vertical_alignment="center" if block.centred else "top")
            for column, inside in zip(columns, blocks, strict=False):
                with column:
                    render(inside, screen, visit)
        case b.Toolbar(blocks, more, key):
            with st.container(horizontal=True, vertical_alignment="bottom", key=f"controls-{key}"):
                _all(blocks, screen, visit)
                name = f"more-{visit.page.name}-{key}"
                if more and (popover := st.popover(_("More"), key=name, on_change="rerun")).open:
                    with popover, st.container(key=f"folded-{key}"):
                        _all(more, screen, visit)
        case b.Expander(label, key, blocks, expanded):
            fold = st.expander(
                label, expanded, key=f"fold-{key}", type="compact", on_change="rerun"
            )
            with fold:
                _all(blocks if fold.open else (), screen, visit)
        case b.Tabs(b.Control(Choice() as setting, chosen) as control, blocks):
            codes = {_(label): code for code, label in setting.options.items()}
            key, label = f"{visit.page.name}:view", _(setting.options[chosen])
            if st.session_state.get(key, label) != label:
                st.session_state[key] = label
            name = b.key_of(control)
            tabs = st.tabs(
                list(codes),
                default=label,
                key=key,
                on_change=lambda: operate(visit, name, codes[st.session_state[key]]),
            )
            with tabs[list(setting.options).index(chosen)]:
                _all(blocks, screen, visit)


def _icon(name: str) -> str | None:
    return f":material/{name}:" if name else None


def _paste_box(box: b.PasteBox, visit: Visit) -> None:
    name = b.key_of(box)

    def submitted() -> None:
        operate(visit, name, st.session_state["pasted"])

    with st.form("paste", border=False):
        st.text_area(box.label, key="pasted", height=280, placeholder=box.example)
        st.form_submit_button(box.button, type="primary", on_click=submitted)


def _drawing_pad(pad: b.DrawingPad, visit: Visit) -> None:
    name = b.key_of(pad)

    def drawn() -> None:
        if sent := st.session_state["drawing"].get("points"):
            operate(visit, name, sent)

    mount("draw", "drawing", pad.state | {"scale": scale_of(visit)}, on_points_change=drawn)
