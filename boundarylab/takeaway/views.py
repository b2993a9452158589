"""The tab itself. Files are built when their button is pressed, from this visitor's model alone."""

from collections.abc import Callable, Collection
from itertools import dropwhile

import pandas as pd
import streamlit as st

from boundarylab.columns.values import label
from boundarylab.errors import DataError
from boundarylab.locale.formats import fixed, quoted, shorten
from boundarylab.tables import ReadOptions, write_csv
from boundarylab.ui import text
from boundarylab.ui.memory import remember
from boundarylab.ui.overrides import Overrides
from boundarylab.ui.sidebar import current_table
from boundarylab.ui.upload import Shelf, busy
from engine.arrays import Progress

from .models import Shown
from .predictions import NewRows, answers, beside, new_rows, tally, verdict
from .recipes import write_script
from .row_form import typed_row
from .script import ROWS_FILE, SCRIPT_FILE, split_rows

PREDICTIONS_FILE = "boundary-lab-predictions.csv"
PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_LINES = 5, 2, 150


def show_takeaway(model: Shown, added: Collection[str] = ()) -> None:
    shown = " ".join(filter(None, [model.name, model.about]))
    text.say(f"Everything here is for the model as shown: the {shown}.")
    predicting, script = st.columns([4, 5], gap="medium")
    with predicting:
        _typed_row(model)
        _uploaded_rows(model, tuple(added))
        text.heading("Pictures")
        text.say(
            "Save, in the play bar, gives the picture as a PNG, or the whole animation as one "
            "HTML file that plays offline, for slides. That file contains the plotted rows."
        )
    with script:
        _script(model)


def _download(words: str, name: str, build: Callable[[], bytes | str], key: str) -> None:
    kind = "text/csv" if name.endswith(".csv") else "text/x-python"
    st.download_button(
        words,
        build,
        name,
        kind,
        key=f"download-{key}",
        on_click="ignore",
        icon=":material/download:",
    )


def _typed_row(model: Shown) -> None:
    text.heading("Predict one row")
    rows = typed_row(model.problem, "takeaway")

    def build() -> bytes:
        return write_csv(beside(rows, answers(model, rows.X)))

    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(verdict(model, rows.X[0]), "info")
        _download("This row (CSV)", PREDICTIONS_FILE, build, "row")


def _answer(model: Shown, rows: NewRows, progress: Progress) -> pd.DataFrame:
    return answers(model, rows.X, progress)


def _uploaded_rows(model: Shown, added: tuple[str, ...]) -> None:
    text.heading("Predict a table")
    # The file stays while the visitor tries other tabs and models.
    shelf = st.session_state.setdefault("rows-to-predict", Shelf(Overrides("rows_", False)))
    shelf.uploader("Rows to predict, with the same column names", "predict")
    if (file := shelf.waiting) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(f"From {quoted(file.name)}", "small")
        st.button("Remove these rows", on_click=shelf.discard_waiting, type="tertiary")
    training = current_table()
    options = ReadOptions(keep_spellings=bool(training and training.detected.keep_spellings))
    try:
        with busy("Reading the file…"):
            table = file.read(options, training)
        rows = remember(new_rows, model.problem.dataset, table, training, added)
    except DataError as error:
        text.say(str(error), "error")
        return
    answered = remember(_answer, model, rows)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(tally(answered), "info")
        _download(
            "Predictions (CSV)",
            PREDICTIONS_FILE,
            lambda: write_csv(beside(rows, answered)),
            "table",
        )
    _preview(rows.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS], answered.iloc[:PREVIEW_ROWS])
    text.say_all(rows.notes)


def _preview(given: pd.DataFrame, answered: pd.DataFrame) -> None:
    lines = [
        ["" if pd.isna(cell) else shorten(label(cell), 24) for cell in (*cells, name)]
        + [fixed(share) for share in shares]
        for cells, (name, *shares) in zip(
            given.itertuples(index=False), answered.itertuples(index=False), strict=True
        )
    ]
    header = [shorten(name, 40) for name in (*given.columns, *answered.columns)]
    words = range(given.shape[1] + 1)
    text.table(header, lines, caption="The first rows and columns", text_columns=words)


def _script(model: Shown) -> None:
    text.heading("In scikit-learn")
    script = remember(write_script, model)
    if script.differences:
        text.say("\n".join(script.differences))
    else:
        text.say("The script prepares the rows as the page does, and reaches the same model.")
    with st.container(horizontal=True, vertical_alignment="center"):
        _download("Script (Python)", SCRIPT_FILE, lambda: script.code, "script")
        _download("Its rows (CSV)", ROWS_FILE, lambda: write_csv(split_rows(model.problem)), "rows")
        text.say("Keep both in one folder.", "small")
    # The opening remarks are already on the page.
    lines = list(dropwhile(lambda line: line.startswith("#"), script.code.splitlines()))
    if len(lines) > PREVIEW_LINES:
        lines[PREVIEW_LINES:] = ["# Download the script for the rest."]
    with st.container(key="script"):
        st.code("\n".join(lines), "python", height=440)
