"""A table's columns as a model's features, for training rows, test rows and new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from boundarylab.columns.values import (
    NO_CODE,
    as_categories,
    as_numbers,
    holds_numbers,
    match_categories,
    unread_cells,
)
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.errors import DataError
from boundarylab.limits import MAX_CELLS
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, quoted, sentences
from boundarylab.tables import Table
from boundarylab.tables.parsing import holds_dates
from boundarylab.tables.reader import spelling_key
from engine.arrays import Floats, Ints

from .target import Choices, check_target, cut_in_two, target_codes


def build_dataset(table: Table, choices: Choices, test: Table | None = None) -> Dataset:
    """The rows of `table` that have a target, followed by those of `test`."""
    y, classes = target_codes(table, choices)
    check_target(y, classes, choices, holds_numbers(table.frame[choices.target]))
    labelled = y != NO_CODE
    notes = []
    if count := int(np.sum(~labelled)):
        note = ngettext(
            "Set aside {count} row without a target.",
            "Set aside {count} rows without a target.",
            count,
        )
        notes.append(note)
    roles = dict(choices.roles) | {choices.target: "ignored"}
    names = [name for name in table.frame.columns if roles.get(name, "ignored") != "ignored"]

    X, features = np.empty((labelled.sum(), len(names))), []
    for j, name in enumerate(names):
        column = table.frame[name] if labelled.all() else table.frame[name][labelled]
        is_category = roles[name] == "category" and not holds_dates(column)
        codes, categories = as_categories(column) if is_category else (None, None)
        X[:, j] = _numbers(column, notes) if codes is None else _with_gaps(codes)
        features.append(Feature(name, categories))
    if not any(np.fmin.reduce(values) < np.fmax.reduce(values) for values in X.T):
        cause = _("There is no usable feature: every column but the target is ignored or constant.")
        fix = _("Make a column a number or a category, or choose another target.")
        raise DataError(sentences(cause, fix))
    dataset = Dataset(
        X,
        y[labelled],
        tuple(features),
        classes,
        choices.target,
        notes=tuple(notes),
        table_columns=tuple(table.frame.columns),
    )
    return dataset if test is None else _with_test_rows(dataset, table, choices, test)


def encode_rows(dataset: Dataset, frame: pd.DataFrame) -> Floats:
    """New rows as the model's input. An unseen category gets the code len(categories)."""
    X = _encode(dataset.features, frame, [])[0]
    for j, feature in enumerate(dataset.features):
        if feature.categories is not None:
            X[:, j] = np.minimum(X[:, j], len(feature.categories))
    return X


def _with_gaps(codes: Ints) -> Floats:
    return np.where(codes == NO_CODE, np.nan, codes)


def _numbers(column: pd.Series, notes: list[str]) -> Floats:
    values, name = as_numbers(column), quoted(column.name)
    if holds_dates(column):
        notes.append(_("{name} holds dates, and is used as days since 1 January 1970.", name=name))
    elif unread := unread_cells(column, values):
        places = {"name": name, "text": listed(unread)}
        if np.isnan(values).all():
            cause = _("{name} is used as a number, but holds {text}.", **places)
            raise DataError(sentences(cause, _("Make it a category.")))
        notes.append(_("In {name}, text such as {text} is not a number, so is missing.", **places))
    return values


def _find_columns(frame: pd.DataFrame, wanted: list[str]) -> list[pd.Series]:
    """Columns by name; letter case and spacing matter only where they tell two apart."""
    spare = {spelling_key(str(name)): name for name in frame.columns if name not in wanted}
    found = [name if name in frame.columns else spare.get(spelling_key(name)) for name in wanted]
    if missing := [name for name, match in zip(wanted, found, strict=True) if match is None]:
        raise DataError(
            ngettext(
                "The new rows lack {count} column: {names}. Name it as in the training table.",
                "The new rows lack {count} columns: {names}. Name them as in the training table.",
                len(missing),
                names=listed(missing, most=20),
            )
        )
    return [frame[name] for name in found]


def _encode(
    features: tuple[Feature, ...], frame: pd.DataFrame, notes: list[str]
) -> tuple[Floats, tuple[Feature, ...]]:
    """The rows as numbers, and the features with any new categories added at the end."""
    X = np.empty((len(frame), len(features)))
    columns = _find_columns(frame, [feature.name for feature in features])
    extended = []
    for j, (feature, column) in enumerate(zip(features, columns, strict=True)):
        if feature.categories is None:
            X[:, j] = _numbers(column, notes)
        else:
            codes, added = match_categories(column, feature.categories)
            X[:, j] = _with_gaps(codes)
            feature = replace(feature, categories=feature.categories + added)
        extended.append(feature)
    return X, tuple(extended)


def _with_test_rows(dataset: Dataset, table: Table, choices: Choices, test: Table) -> Dataset:
    frame, notes = test.frame, list(dataset.notes)
    if not (table.has_header and test.has_header):
        if frame.shape[1] != table.frame.shape[1]:
            cause = ngettext(
                "The test table has {count} column and the training table {other}.",
                "The test table has {count} columns and the training table {other}.",
                frame.shape[1],
                other=table.frame.shape[1],
            )
            fix = _("Without headers they are matched by position, so give both the same columns.")
            raise DataError(sentences(cause, fix))
        frame = frame.set_axis(table.frame.columns, axis="columns")
        notes.append(_("The test table's columns are matched by position."))
    if (len(dataset.y) + len(frame)) * len(dataset.features) > MAX_CELLS:
        cause = _("Together the tables are over the limit of {limit} cells.", limit=MAX_CELLS)
        raise DataError(sentences(cause, _("Use fewer columns.")))

    target = _find_columns(frame, [choices.target, *dataset.names])[0]
    if choices.cut is not None:
        target = cut_in_two(target, choices.cut)
    y, unseen = match_categories(target, dataset.classes)
    is_unseen = y >= len(dataset.classes)
    usable = (y != NO_CODE) & ~is_unseen
    if not usable.any():
        places = {"classes": listed(dataset.classes), "target": quoted(choices.target)}
        cause = _("No test row has one of the training classes, {classes}, in {target}.", **places)
        raise DataError(sentences(cause, _("Spell the classes alike in both tables.")))
    if count := int(np.sum(y == NO_CODE)):
        notes.append(
            ngettext(
                "Set aside {count} test row without a target.",
                "Set aside {count} test rows without a target.",
                count,
            )
        )
    if unseen:
        note = ngettext(
            "Set aside {count} test row of a class that no training row has: {classes}.",
            "Set aside {count} test rows of a class that no training row has: {classes}.",
            int(is_unseen.sum()),
            classes=listed(unseen),
        )
        notes.append(sentences(note, _("No model could get these right, and scores omit them.")))
    X, features = _encode(dataset.features, frame[usable], notes)
    return replace(
        dataset,
        X=np.vstack([dataset.X, X]),
        y=np.concatenate([dataset.y, y[usable]]),
        features=features,
        is_test=np.repeat([False, True], [len(dataset.y), len(X)]),
        notes=tuple(dict.fromkeys(notes)),
    )
