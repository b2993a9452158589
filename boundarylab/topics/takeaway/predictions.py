"""A model's answers for new rows, as sentences and as a table."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from boundarylab.choices.building import encode_rows
from boundarylab.columns.values import label
from boundarylab.datasets.dataset import Dataset
from boundarylab.errors import DataError
from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import listed, quoted
from boundarylab.models.model import Model
from boundarylab.tables import Table, original_cells
from engine.arrays import Floats, Ints, Progress

MOST_CLASS_COLUMNS = 10  # with more classes, only the predicted one's probability is given


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table
    X: Floats
    notes: tuple[str, ...] = ()


def new_rows(
    dataset: Dataset, table: Table, training: Table | None, added: Collection[str] = ()
) -> NewRows:
    """Match a file's columns to the features. Those in `added` may be absent."""
    frame, notes = table.frame, list(table.notes)
    first = [label(cell) for cell in frame.iloc[0]]
    if not table.has_header and len(frame) > 1 and set(dataset.names) <= {*first, *added}:
        # Names such as years look like data.
        frame, notes = frame.iloc[1:].set_axis(first, axis="columns"), []
        written = original_cells(table).iloc[1:].set_axis(first, axis="columns")
        table = replace(table, frame=written, source=None)
    elif not table.has_header or (training and not training.has_header):
        frame = frame.set_axis(_names_by_position(dataset, table, training, added), axis="columns")
        names = listed(frame.columns)
        notes.append(_("The columns are matched by position, as {names}.", names=names))
    absent = [j for j, name in enumerate(dataset.names) if name in added and name not in frame]
    X = encode_rows(dataset, frame.reindex(columns=[*frame, *(dataset.names[j] for j in absent)]))
    given = np.delete(np.arange(X.shape[1]), absent)
    notes += _unusable_cells(dataset, X, given)
    for j in absent:
        if categories := dataset.features[j].categories:
            X[:, j] = len(categories)
    return NewRows(table, X, tuple(notes))


def _names_by_position(
    dataset: Dataset, table: Table, training: Table | None, added: Collection[str]
) -> list[str]:
    features = [name for name in dataset.names if name not in added]
    every = list(training.frame.columns) if training else [*features, dataset.target]
    for names in (every, [name for name in every if name != dataset.target], features):
        if len(names) == table.frame.shape[1]:
            return names
    raise DataError(
        ngettext(
            "The new rows have {count} column and the training table {wanted}. Without headers, "
            "give the same columns, with or without the target.",
            "The new rows have {count} columns and the training table {wanted}. Without headers, "
            "give the same columns, with or without the target.",
            table.frame.shape[1],
            wanted=len(every),
        )
    )


def _unusable_cells(dataset: Dataset, X: Floats, columns: Ints) -> list[str]:
    """Where the model had less to go on than the file may seem to give."""
    gaps, unseen = {}, {}
    for j in columns:
        feature = dataset.features[j]
        if count := int(np.isnan(X[:, j]).sum()):
            gaps[feature.name] = count
        if feature.categories and (count := int((X[:, j] == len(feature.categories)).sum())):
            unseen[feature.name] = count
    kinds = (
        (_("Empty or unreadable cells, taken as missing: {count} in {columns}."), gaps),
        (_("Cells with a category that the training table lacks: {count} in {columns}."), unseen),
    )
    return [
        text.format(count=f"{sum(cells.values()):,}", columns=listed(cells))
        for text, cells in kinds
        if cells
    ]


def answers(model: Model, X: Floats, progress: Progress | None = None) -> pd.DataFrame:
    """The predicted class, then the probabilities."""
    dataset, proba = model.problem.dataset, model.predict_proba(X, progress)
    predicted = pd.Categorical.from_codes(model.decide(proba), pd.Index(dataset.classes))
    names = dataset.classes
    if len(names) > MOST_CLASS_COLUMNS:
        proba, names = proba.max(axis=1, keepdims=True), (_("the prediction"),)
    table = pd.DataFrame(proba, columns=[model.probability_heading(name) for name in names])
    table.insert(0, _("predicted {target}", target=dataset.target), pd.Series(predicted))
    return table


def tally(answered: pd.DataFrame) -> str:
    counts = answered.iloc[:, 0].value_counts()
    parts = [f"{count:,} {quoted(name)}" for name, count in counts.items() if count]
    rows = quantities.rows(len(answered))
    return _("Predicted for {rows}: {classes}.", rows=rows, classes=listed(parts, quote=False))
