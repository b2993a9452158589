"""A form for typing one row, however many features there are."""

from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.choices.building import encode_rows
from boundarylab.columns.values import EPOCH, label
from boundarylab.datasets.dataset import Dataset
from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.locale.formats import counted, quoted, shorten
from boundarylab.tables.dates import holds_dates
from boundarylab.ui import text
from boundarylab.ui.memory import remember
from boundarylab.ui.sidebar import current_table
from engine.arrays import Floats
from engine.slicing import typical_row

from .predictions import NewRows

MOST_FIELDS = 18
MOST_OPTIONS = 500  # any other category can still be typed
FIELD_WIDTH = 135


@dataclass
class _Draft:
    """What has been typed. It outlives the fields, which come and go."""

    features: tuple[str, ...]
    start: bytes
    serial: int  # in the fields' keys, so that a new draft starts with fresh fields
    cells: dict[int, str] = field(default_factory=dict)


def row_form(problem: Problem, key: str, start: Floats | None = None) -> Floats:
    """The row of `typed_row`, as a model's input."""
    return np.asarray(typed_row(problem, key, start).X[0])


def typed_row(problem: Problem, key: str, start: Floats | None = None) -> NewRows:
    """Show the fields, filled from `start` or else with typical values, and give the row.

    An empty field is a missing value. So is one that cannot be read, with a warning.
    """
    dataset = problem.dataset
    row = (remember(_typical, problem) if start is None else start).copy()
    draft = _draft(f"{key}-draft", dataset, row)
    prefix = f"{key}-{draft.serial}"
    cells = [_first_text(dataset, j, value) for j, value in enumerate(row.tolist())]
    shown = list(range(len(row)))
    if len(row) > MOST_FIELDS:
        shown = st.multiselect(
            "Features to type",
            shown,
            default=shown[:3],
            format_func=dataset.names.__getitem__,
            max_selections=2 * MOST_FIELDS,
            key=f"{prefix}-shown",
        )
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"row-form-{key}"):
        for j in shown:
            _field(dataset, j, cells[j], draft, f"{prefix}-{j}")
    for j in sorted(draft.cells.keys() & shown):
        cells[j], row[j] = draft.cells[j], _read(dataset, j, draft.cells[j])
    if hidden := len(row) - len(shown):
        held = "typical values" if start is None else "the starting row's values"
        text.say(f"Held at {held}: {counted(hidden, 'more feature')}.", "small")
    return NewRows(pd.DataFrame([cells], columns=list(dataset.names), dtype=object), row[None])


def _typical(problem: Problem) -> Floats:
    """Medians, rounded to what a person might type."""
    row = typical_row(problem.X_train, problem.dataset.categorical)
    return np.array([value if value % 1 == 0 else float(f"{value:.6g}") for value in row.tolist()])


def _draft(key: str, dataset: Dataset, start: Floats) -> _Draft:
    draft: _Draft | None = st.session_state.get(key)
    if draft is None or (draft.features, draft.start) != (dataset.names, start.tobytes()):
        serial = next(st.session_state.setdefault("drafts", count()))
        draft = st.session_state[key] = _Draft(dataset.names, start.tobytes(), serial)
    return draft


def _first_text(dataset: Dataset, column: int, value: float) -> str:
    table, feature = current_table(), dataset.features[column]
    if np.isnan(value):
        return ""
    if feature.categories is not None:
        return feature.categories[int(value)]
    source = table.frame.get(feature.name) if table else None
    if source is None or not holds_dates(source):
        return label(value)
    moment = EPOCH + np.timedelta64(round(value * 86_400), "s")
    return str(moment).removesuffix("T00:00:00").replace("T", " ")


def _field(dataset: Dataset, column: int, first: str, draft: _Draft, key: str) -> None:
    feature, cell = dataset.features[column], draft.cells.get(column, first)
    name = text.literal(shorten(feature.name, 40))

    def keep() -> None:
        draft.cells[column] = st.session_state[key] or ""

    if feature.categories is None:
        st.text_input(name, cell, key=key, on_change=keep, placeholder="missing", width=FIELD_WIDTH)
        return
    st.session_state.setdefault(key, cell or None)
    st.selectbox(
        name,
        list(dict.fromkeys(filter(None, [*feature.categories[:MOST_OPTIONS], first]))),
        index=None,
        key=key,
        on_change=keep,
        placeholder="missing",
        accept_new_options=True,
        width=FIELD_WIDTH,
    )


def _read(dataset: Dataset, column: int, cell: str) -> float:
    feature, table = dataset.features[column], current_table()
    if feature.categories is None and table and table.detected.decimal == ",":
        cell = cell.replace(".", "").replace(",", ".") if "," in cell else cell
    frame = pd.DataFrame({feature.name: [cell.strip() or None]}, dtype="str")
    try:
        value = float(encode_rows(replace(dataset, features=(feature,)), frame)[0, 0])
    except DataError:
        text.say(
            f"{quoted(cell)} is not a number such as 2.5, so {quoted(feature.name)} counts as "
            "missing.",
            "warning",
        )
        return np.nan
    if feature.categories and value == len(feature.categories):
        text.say(f"{quoted(cell)} is new to {quoted(feature.name)}: no row has it.", "small")
    return value
