"""The Columns tab: each column's role beside its distribution."""

import streamlit as st

from boundarylab.choices.labelled import Labelled, giveaway, label_dataset
from boundarylab.columns.profile import ROLES, Role
from boundarylab.locale.formats import counted, shorten
from boundarylab.ui import data_settings, text
from boundarylab.ui.memory import remember
from boundarylab.ui.player import show
from boundarylab.ui.sidebar import Chosen
from boundarylab.ui.tailoring import Roles, working_on

from . import findings, settings
from .pictures import columns_scene, count_columns

A_PAGE, AN_ONLY_PAGE = 12, 18  # columns
NOTES_SHOWN = 3


def show_columns(chosen: Chosen) -> None:
    with st.container():
        if chosen.error:
            text.say(chosen.error, "error")
        if chosen.labelled and chosen.roles:
            _show_findings(chosen, chosen.labelled, chosen.roles)
    if chosen.labelled and chosen.roles:
        _show_table(chosen, chosen.labelled, chosen.roles)
    elif chosen.problem:
        labelled = remember(label_dataset, chosen.problem.dataset)
        with st.container(key="distributions"):
            _show_pictures(labelled, (0, 1), ("number",) * 3)
        text.say(
            "Roles can be set for a real sample, an upload or pasted cells. "
            "To change these points, use Draw.",
            "small",
        )


def _show_findings(chosen: Chosen, labelled: Labelled, roles: Roles) -> None:
    notes = list(labelled.table.notes) if chosen.code == data_settings.UPLOAD else []
    if len(notes) > NOTES_SHOWN:
        rest = counted(len(notes) - NOTES_SHOWN + 1, "more note")
        notes[NOTES_SHOWN - 1 :] = [f"Preview has {rest}, and settings for reading the file."]
    text.say_all([*notes, *(chosen.problem.dataset.notes if chosen.problem else ())], "info")
    if found := remember(giveaway, labelled, roles.of):
        position = list(labelled.table.frame.columns).index(found.name)
        with st.container(horizontal=True, vertical_alignment="center", key="giveaway"):
            text.say(findings.giveaway_sentence(found), "warning")
            st.button("Ignore it", on_click=roles.assign, args=(position, "ignored"))


def _show_table(chosen: Chosen, labelled: Labelled, roles: Roles) -> None:
    others = [j for j in range(len(labelled.columns)) if j != labelled.target]
    size = A_PAGE if len(others) > AN_ONLY_PAGE else AN_ONLY_PAGE
    pages = [tuple(others[start : start + size]) for start in range(0, len(others), size)]
    pooled = remember(findings.pooled_categories, chosen.problem) if chosen.problem else {}
    listing, pictures = st.columns([1, 2], gap="medium")
    with listing:
        used = sum(roles.of[j] != "ignored" for j in others)
        text.say(f"{findings.size_of(labelled.table)}; {counted(used, 'feature')} in use.")
        shown = _choose_page(labelled, pages)
        for j in shown:
            _show_role(labelled, roles, j, labelled.columns[j].name in pooled)
    with pictures, st.container(key="distributions"):
        _show_pictures(labelled, shown, roles.of)
    if pooled:
        text.heading("Rare categories")
        text.say_all(pooled.values(), "plain")
        text.say("Pooled categories share one weight. Trees and forests keep them apart.", "small")


def _choose_page(labelled: Labelled, pages: list[tuple[int, ...]]) -> tuple[int, ...]:
    if len(pages) <= 1:
        return pages[0] if pages else ()
    columns = labelled.columns
    names = {
        index: f"{page[0] + 1}–{page[-1] + 1} of {len(columns):,}: {columns[page[0]].name}, …"
        for index, page in enumerate(pages)
    }
    return pages[settings.COLUMN_PAGE.but(names=names).control()]


def _show_role(labelled: Labelled, roles: Roles, position: int, is_pooled: bool) -> None:
    column, role, key = labelled.columns[position], roles.of[position], f"role-{position}"
    about = findings.about_column(column, role) + " · pooled" * is_pooled
    st.session_state[key] = role
    with st.container(horizontal=True, vertical_alignment="center", key=f"column-{position}"):
        with st.container(key=f"about-{position}"):
            text.say(shorten(column.name, 120))
            text.say(about, "small")
        st.selectbox(
            f"Role of {text.literal(column.name)}",
            [each for each in ROLES if (each, column.kind) != ("category", "date")],
            format_func=str.capitalize,
            key=key,
            on_change=lambda: roles.assign(position, st.session_state[key]),
            label_visibility="collapsed",
            width=122,
        )


def _show_pictures(labelled: Labelled, shown: tuple[int, ...], roles: tuple[Role, ...]) -> None:
    with working_on(labelled.table):
        counts = remember(count_columns, labelled, shown)
    show(remember(columns_scene, counts, roles), "distributions")
