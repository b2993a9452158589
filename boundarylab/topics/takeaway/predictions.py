"""A model's answers for new rows, as sentences and as a table."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from boundarylab.choices.building import encode_rows
from boundarylab.columns.values import label
from boundarylab.datasets.dataset import Dataset
from boundarylab.errors import DataError
from boundarylab.locale.formats import counted, listed, quoted
from boundarylab.models.model import Model
from boundarylab.tables import Table
from engine.arrays import Floats, Ints, Progress

MOST_CLASS_COLUMNS = 10  # with more classes, only the predicted one's probability is given


@dataclass(frozen=True, eq=False)
class NewRows:
    frame: pd.DataFrame  # as the visitor gave them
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
    elif not table.has_header or (training and not training.has_header):
        frame = frame.set_axis(_names_by_position(dataset, table, training, added), axis="columns")
        notes.append(f"The columns are matched by position, as {listed(frame.columns)}.")
    absent = [j for j, name in enumerate(dataset.names) if name in added and name not in frame]
    X = encode_rows(dataset, frame.reindex(columns=[*frame, *(dataset.names[j] for j in absent)]))
    given = np.delete(np.arange(X.shape[1]), absent)
    notes += _doubts(dataset, X, given)
    for j in absent:
        if categories := dataset.features[j].categories:
            X[:, j] = len(categories)
    return NewRows(frame, X, tuple(notes))


def _names_by_position(
    dataset: Dataset, table: Table, training: Table | None, added: Collection[str]
) -> list[str]:
    features = [name for name in dataset.names if name not in added]
    every = list(training.frame.columns) if training else [*features, dataset.target]
    for names in (every, [name for name in every if name != dataset.target], features):
        if len(names) == table.frame.shape[1]:
            return names
    raise DataError(
        f"The new rows have {counted(table.frame.shape[1], 'column')} and the training table "
        f"{len(every):,}. Without a header in both, they are matched by position, so give the "
        "same columns, with or without the target."
    )


def _doubts(dataset: Dataset, X: Floats, columns: Ints) -> list[str]:
    """Where the model had less to go on than the file may seem to give."""
    gaps, unseen = {}, {}
    for j in columns:
        feature = dataset.features[j]
        if count := int(np.isnan(X[:, j]).sum()):
            gaps[feature.name] = count
        if feature.categories and (count := int((X[:, j] == len(feature.categories)).sum())):
            unseen[feature.name] = count
    kinds = (
        ("Taken as missing, being empty or unreadable", gaps),
        ("With a category that the training table lacks", unseen),
    )
    return [
        f"{kind}: {counted(sum(cells.values()), 'cell')} in {listed(cells)}."
        for kind, cells in kinds
        if cells
    ]


def answers(model: Model, X: Floats, progress: Progress | None = None) -> pd.DataFrame:
    """The predicted class, then the probabilities."""
    dataset, proba = model.problem.dataset, model.predict_proba(X, progress)
    predicted = pd.Categorical.from_codes(model.decide(proba), pd.Index(dataset.classes))
    names = dataset.classes
    if len(names) > MOST_CLASS_COLUMNS:
        proba, names = proba.max(axis=1, keepdims=True), ("the prediction",)
    table = pd.DataFrame(proba, columns=[model.probability_heading(name) for name in names])
    table.insert(0, f"predicted {dataset.target}", pd.Series(predicted))
    return table


def beside(rows: NewRows, answered: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([rows.frame.reset_index(drop=True), answered], axis="columns")


def tally(answered: pd.DataFrame) -> str:
    counts = answered.iloc[:, 0].value_counts()
    parts = [f"{count:,} {quoted(name)}" for name, count in counts.items() if count]
    return f"Predicted for {counted(len(answered), 'row')}: {listed(parts, quote=False)}."
