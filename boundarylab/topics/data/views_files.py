"""The tabs about files: the preview, the test file and pasted cells."""

import streamlit as st

from boundarylab.choices.labelled import label_dataset
from boundarylab.locale.formats import counted, quoted, shorten
from boundarylab.tables import Table, write_csv
from boundarylab.tables.upload import Upload
from boundarylab.ui import data_settings, text
from boundarylab.ui.memory import remember
from boundarylab.ui.overrides import Overrides, unlinked
from boundarylab.ui.sidebar import Chosen
from boundarylab.ui.upload import own_data

from . import findings, settings

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 50
OPENING_LINES = 12


def show_refused_files(chosen: Chosen) -> None:
    """A new file that could not be read gets another chance, while the old one stays in use."""
    place = st.container()
    for shelf in own_data().refused(chosen.code):
        if shelf.waiting:
            with place, st.container(border=True):
                text.say(shelf.refusal, "error")
                _show_overrides(shelf.waiting, shelf.trial, unread=True)
                key = f"discard-{shelf.trial.prefix}"
                st.button("Discard this file", key=key, on_click=shelf.discard_waiting)


def show_preview(chosen: Chosen) -> None:
    own, table = own_data(), chosen.labelled.table if chosen.labelled else None
    if chosen.error:
        text.say(chosen.error, "error")
    if chosen.code == data_settings.UPLOAD and own.main.in_use:
        _show_file(own.main.in_use, own.main.overrides, table)
        st.button("Remove this file", icon=":material/delete:", on_click=own.forget_files)
    elif chosen.problem:
        table = table or remember(label_dataset, chosen.problem.dataset).table
        _show_cells(table)
        offer_csv(table, chosen.code)


def show_test_file(chosen: Chosen) -> None:
    own = own_data()
    text.say(
        "Judge the models on the rows of a second file, and train them on every row of the first. "
        "Columns are matched by name, or by position if a file has no header."
    )
    if chosen.code != data_settings.UPLOAD or chosen.labelled is None:
        text.say("First upload the training table in the sidebar, or paste it.", "info")
        return
    own.test.uploader("Upload test rows", "page-test")
    if chosen.error:
        text.say(chosen.error, "error")
    if (upload := own.test.in_use) is None:
        return
    if not unlinked(data_settings.TEST_FILE):
        text.say(f"{quoted(upload.name)} is switched off, so the first file is split.", "info")
        st.button("Switch it on", on_click=data_settings.TEST_FILE.set, args=(True,))
        return
    if chosen.problem:
        rows = counted(len(chosen.problem.test), "row")
        text.say(f"Test scores now come from {rows} of this file.", "info")
        text.say_all([*chosen.problem.dataset.notes, *chosen.problem.notes])
    _show_file(upload, own.test.overrides, chosen.test)
    st.button("Remove the test file", icon=":material/delete:", on_click=own.forget_test_file)


def show_paste() -> None:
    def use_cells() -> None:
        own_data().main.receive("Pasted cells", st.session_state["pasted"].encode())
        settings.VIEW.set("table")

    with st.form("paste", border=False):
        st.text_area(
            "Copy cells in a spreadsheet, with their header row, and paste them here",
            key="pasted",
            height=280,
            placeholder="hours, sleep, passed\n2, 6.5, no\n7, 8, yes\n5, 7, yes",
        )
        st.form_submit_button("Use these cells", type="primary", on_click=use_cells)


def offer_csv(table: Table, name: str) -> None:
    st.download_button(
        "Download as CSV",
        lambda: write_csv(table.frame),
        f"{name}.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        disabled=table.frame.empty,
    )


def _show_file(upload: Upload, overrides: Overrides, table: Table | None) -> None:
    text.heading(quoted(upload.name))
    _show_overrides(upload, overrides, unread=table is None)
    if table:
        text.say(findings.how_read(table), "small")
        text.say_all(table.notes or ["Nothing was skipped or assumed."], "info")
        _show_cells(table)


def _show_overrides(upload: Upload, overrides: Overrides, unread: bool) -> None:
    key = f"controls-reading-{overrides.prefix}"
    with st.container(horizontal=True, vertical_alignment="bottom", key=key):
        overrides.show(upload)
    if lines := upload.opening_lines(overrides.options(upload).encoding, OPENING_LINES):
        key = f"saved-{overrides.prefix}-{unread}"
        with st.expander("First lines, as saved", unread, key=key, type="compact"):
            rows = [(str(row), shorten(line, 140)) for row, line in enumerate(lines, 1)]
            text.table(("row", "text"), rows, text_columns=(1,))


def _show_cells(table: Table) -> None:
    header, cells, words = findings.preview(table, PREVIEW_ROWS, PREVIEW_COLUMNS)
    caption = f"{findings.size_of(table)}."
    if (len(cells), len(header)) != table.frame.shape:
        caption += f" Shown: the first {len(cells)} rows"
        caption += f" of {len(header)} columns." if len(header) < table.frame.shape[1] else "."
    with st.container(key="preview"):
        text.table(header, cells, caption=f"{caption} Empty cells are missing.", text_columns=words)
