"""Each kind of block, as Streamlit elements.

Streamlit reads labels as Markdown, so only the app's own words may reach one. Users' text goes
through `html_of`, a drop-down's options, or `controls.literal`.
"""

from collections.abc import Iterable

import streamlit as st

from boundarylab.locale import _
from boundarylab.views import blocks as b
from boundarylab.views.markup import html_of
from boundarylab.views.settings import Choice
from boundarylab.visit.visit import Visit

from .component import mount
from .controls import show_control
from .files import show_download, show_file_input
from .navigation import streamlit_page
from .player import show_picture


def render(block: b.Block, visit: Visit) -> None:
    match block:
        case b.Picture():
            show_picture(block, visit)
        case b.Control():
            show_control(block, visit)
        case b.Formula(latex):
            st.latex(latex, width="content")
        case b.Code(python):
            st.container(key="script").code(python, "python", height=440)
        case b.Button(label, change):
            st.button(
                label,
                key=f"button-{block.key or label}",
                type="tertiary" if block.quiet else "secondary",
                icon=_icon(block.icon),
                disabled=block.disabled,
                on_click=change,
                args=(visit.work,),
            )
        case b.PageLink(label, page):
            query = {"lesson": block.lesson} if block.lesson else None
            st.page_link(
                streamlit_page(page), label=label, icon=_icon(block.icon), query_params=query
            )
        case b.Download():
            show_download(block)
        case b.FileInput():
            show_file_input(block, visit)
        case b.PasteBox():
            _paste_box(block, visit)
        case b.DrawingPad():
            _drawing_pad(block, visit)
        case b.Stack() | b.Row() | b.Columns() | b.Toolbar() | b.Expander() | b.Tabs():
            _lay_out(block, visit)
        case _ if html := html_of(block):
            st.html(html)


def _all(blocks: Iterable[b.Block], visit: Visit) -> None:
    for block in blocks:
        render(block, visit)


def _lay_out(block: b.Block, visit: Visit) -> None:
    """What is folded away costs nothing until it is opened."""
    match block:
        case b.Stack(blocks):
            with st.container(
                key=block.key,
                border=block.border,
                width="content" if block.narrow else "stretch",
                height="stretch" if block.border else "content",
            ):
                _all(blocks, visit)
        case b.Row(blocks):
            with st.container(
                key=block.key,
                horizontal=True,
                vertical_alignment=block.align,
                gap="large" if block.spacious else "small",
            ):
                _all(blocks, visit)
        case b.Columns(widths, blocks):
            columns = st.columns(widths, vertical_alignment="center" if block.centred else "top")
            for column, inside in zip(columns, blocks, strict=False):
                with column:
                    render(inside, visit)
        case b.Toolbar(blocks, more, key):
            with st.container(horizontal=True, vertical_alignment="bottom", key=f"controls-{key}"):
                _all(blocks, visit)
                name = f"more-{visit.page.name}-{key}"
                if more and (popover := st.popover(_("More"), key=name, on_change="rerun")).open:
                    with popover, st.container(key=f"folded-{key}"):
                        _all(more, visit)
        case b.Expander(label, key, blocks, expanded):
            fold = st.expander(
                label, expanded, key=f"fold-{key}", type="compact", on_change="rerun"
            )
            with fold:
                _all(blocks if fold.open else (), visit)
        case b.Tabs(b.Control(Choice() as setting, chosen) as control, blocks):
            codes = {_(label): code for code, label in setting.options.items()}
            key, label = f"{visit.page.name}:view", _(setting.options[chosen])
            if st.session_state.get(key, label) != label:
                st.session_state[key] = label
            tabs = st.tabs(
                list(codes),
                default=label,
                key=key,
                on_change=lambda: visit.change(control, codes[st.session_state[key]]),
            )
            with tabs[list(setting.options).index(chosen)]:
                _all(blocks, visit)


def _icon(name: str) -> str | None:
    return f":material/{name}:" if name else None


def _paste_box(box: b.PasteBox, visit: Visit) -> None:
    def submitted() -> None:
        box.on_submit(st.session_state["pasted"])(visit.work)

    with st.form("paste", border=False):
        st.text_area(box.label, key="pasted", height=280, placeholder=box.example)
        st.form_submit_button(box.button, type="primary", on_click=submitted)


def _drawing_pad(pad: b.DrawingPad, visit: Visit) -> None:
    def drawn() -> None:
        if sent := st.session_state["drawing"].get("points"):
            pad.on_draw(sent)(visit.work)

    mount("draw", "drawing", pad.state, on_points_change=drawn)
