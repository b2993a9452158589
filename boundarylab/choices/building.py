"""What the visitor chose to predict from a table, and the dataset that follows."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from boundarylab.columns.profile import MANY_VALUES, Column, Role, guess_target
from boundarylab.columns.values import (
    BLANK,
    NO_CODE,
    as_categories,
    as_numbers,
    holds_numbers,
    label,
    match_categories,
    unread_cells,
)
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.errors import DataError
from boundarylab.limits import FEWEST_ROWS, MAX_CELLS, MAX_CLASSES
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, quoted, sentences
from boundarylab.tables import Table
from boundarylab.tables.dates import holds_dates
from boundarylab.tables.reader import name_key
from engine.arrays import Floats, Ints

# In the languages whose encodings are read.
AFFIRMATIVE = re.compile(
    r"1|\+|y|t|yes|true|pos(itive?|itivo|itif)?|ja|wahr|oui|vrai|s[iíì]|verdadero|vero|sim|kyllä"
    r"|já|tak|ano|áno|igen|da|evet|jah|jā|taip|bai|ya|có|да|так|иә|ναι|ναί|כן|نعم|بله|ใช่"
    r"|是|是的|有|对|對|はい|あり|예|네"
)
NEGATIVE = re.compile(
    r"0|no|false|none|not|neg(ative?|ativo|atif)?|nein|nee|nej|nei|falsch|non|faux|falso|não|ei"
    r"|nie|ne|nē|nem|nu|hayır|tidak|không|нет|не|ні|όχι|לא|لا|خیر|ไม่.*|否|不.*|无|無|いいえ|なし"
    rf"|아니.|{re.escape(BLANK)}"
)


@dataclass(frozen=True)
class Choices:
    target: str
    positive: str | None = None  # one of two classes; None for the usual one
    roles: tuple[tuple[str, Role], ...] = ()  # a column that is not listed is ignored
    cut: float | None = None  # a numeric target becomes "≤ cut" and "> cut"


def default_choices(
    table: Table, columns: tuple[Column, ...], target: str | None = None
) -> Choices:
    target = guess_target(table.frame, columns) if target is None else target
    values = _column(table.frame, target)
    profile = next(column for column in columns if column.name == target)
    choices = Choices(target, roles=tuple((column.name, column.role) for column in columns))
    if profile.role == "number" and profile.distinct > 2:
        measured = profile.distinct > 10 and (values.dropna() % 1 != 0).any()
        if measured or profile.distinct > MANY_VALUES:
            choices = replace(choices, cut=middle_cut(values))
    if choices.cut is None and profile.distinct != 2:
        return choices
    return replace(choices, positive=target_codes(table, choices)[1][1])


def middle_cut(column: pd.Series) -> float:
    """The median, or the value just under it if no row lies above."""
    values = as_numbers(column)
    values = values[~np.isnan(values)]
    middle = np.quantile(values, 0.5, method="lower")
    second_highest = values[values < values.max()].max(initial=values.min())
    return float(min(middle, second_highest))


def target_codes(table: Table, choices: Choices) -> tuple[Ints, tuple[str, ...]]:
    """Each row's class code, or NO_CODE if it has no target, and the classes' names."""
    column = _column(table.frame, choices.target)
    if choices.cut is None:
        y, classes = as_categories(column)
    elif holds_numbers(column):
        y, classes = as_categories(_cut(column, choices.cut))
        if len(classes) == 2:  # "≤" sorts after ">"
            y, classes = _swapped(y, classes)
    else:
        raise DataError(_("{name} holds no numbers. Remove the cut.", name=quoted(choices.target)))
    if len(classes) != 2:
        return y, classes
    if choices.positive in classes:
        positive = classes.index(choices.positive)
    else:
        positive = 1 if holds_numbers(column) else _usual_positive(y, classes)
    return (y, classes) if positive == 1 else _swapped(y, classes)


def build_dataset(table: Table, choices: Choices, test: Table | None = None) -> Dataset:
    """The rows of `table` that have a target, followed by those of `test`."""
    y, classes = target_codes(table, choices)
    _check_target(y, classes, choices, holds_numbers(table.frame[choices.target]))
    labelled = y != NO_CODE
    notes = []
    if count := int(np.sum(~labelled)):
        notes.append(
            ngettext(
                "Set aside {count} row without a target.",
                "Set aside {count} rows without a target.",
                count,
            )
        )
    roles = dict(choices.roles) | {choices.target: "ignored"}
    names = [name for name in table.frame.columns if roles.get(name, "ignored") != "ignored"]

    X = np.empty((labelled.sum(), len(names)))
    features = []
    for j, name in enumerate(names):
        column = table.frame[name] if labelled.all() else table.frame[name][labelled]
        if roles[name] == "category" and not holds_dates(column):
            codes, categories = as_categories(column)
            X[:, j] = _with_gaps(codes)
            features.append(Feature(name, categories))
        else:
            X[:, j] = _numbers(column, notes)
            features.append(Feature(name))
    if not any(np.fmin.reduce(values) < np.fmax.reduce(values) for values in X.T):
        raise DataError(
            _(
                "There is no usable feature: every column but the target is ignored or constant. "
                "Make a column a number or a category, or choose another target."
            )
        )
    dataset = Dataset(X, y[labelled], tuple(features), classes, choices.target, notes=tuple(notes))
    return dataset if test is None else _with_test_rows(dataset, table, choices, test)


def encode_rows(dataset: Dataset, frame: pd.DataFrame) -> Floats:
    """New rows as the model's input. An unseen category gets the code len(categories)."""
    X = _encode(dataset.features, frame, [])[0]
    for j, feature in enumerate(dataset.features):
        if feature.categories is not None:
            X[:, j] = np.minimum(X[:, j], len(feature.categories))
    return X


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame.columns:
        raise DataError(_("There is no column {name}. Choose another target.", name=quoted(name)))
    return frame[name]


def _cut(column: pd.Series, cut: float) -> pd.Series:
    values = as_numbers(column)
    codes = np.where(np.isnan(values), NO_CODE, values > cut)
    sides = pd.Index([f"{sign} {label(float(cut))}" for sign in "≤>"])
    return pd.Series(pd.Categorical.from_codes(codes, sides))


def _swapped(y: Ints, classes: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    return np.where(y == NO_CODE, NO_CODE, 1 - y), classes[::-1]


def _usual_positive(y: Ints, classes: tuple[str, ...]) -> int:
    """The class that says yes, or the one that does not say no, or else the rarer."""

    def claim(code: int) -> tuple[bool, bool, int, int]:
        name = classes[code].casefold()
        first_word = name.replace("-", " ").replace("_", " ").partition(" ")[0]
        says_yes = bool(AFFIRMATIVE.fullmatch(name))
        return says_yes, not NEGATIVE.fullmatch(first_word), -np.sum(y == code), code

    return max((0, 1), key=claim)


def _check_target(y: Ints, classes: tuple[str, ...], choices: Choices, numeric: bool) -> None:
    target, rows = quoted(choices.target), int(np.sum(y != NO_CODE))
    fix = _("Choose another target.")
    if numeric:
        fix = _("Choose another target, or cut it into two classes.")
    if rows < FEWEST_ROWS:
        cause = ngettext(
            "{target} has a value in {count} row, and a model needs at least {fewest} rows.",
            "{target} has a value in {count} rows, and a model needs at least {fewest} rows.",
            rows,
            target=target,
            fewest=FEWEST_ROWS,
        )
        raise DataError(sentences(cause, _("Add rows, or choose another target.")))
    if len(classes) == 1:
        cause = _(
            "{target} has only one class, {name}, so there is nothing to tell apart.",
            target=target,
            name=quoted(classes[0]),
        )
        fix = _("Add rows of another class, or choose another target.")
        if choices.cut is not None:
            fix = _("Move the cut, or choose another target.")
        raise DataError(sentences(cause, fix))
    if len(classes) == rows:
        cause = _(
            "{target} has a different value in every row, so no class repeats.", target=target
        )
        raise DataError(sentences(cause, fix))
    if len(classes) > MAX_CLASSES:
        cause = _(
            "{target} has {count} different values, and the limit is {limit} classes.",
            target=target,
            count=len(classes),
            limit=MAX_CLASSES,
        )
        raise DataError(sentences(cause, fix))


def _with_gaps(codes: Ints) -> Floats:
    return np.where(codes == NO_CODE, np.nan, codes)


def _numbers(column: pd.Series, notes: list[str]) -> Floats:
    values, name = as_numbers(column), quoted(column.name)
    if holds_dates(column):
        note = _(
            "{name} holds dates, and is used as a number: days since 1 January 1970.", name=name
        )
        notes.append(note)
    elif unread := unread_cells(column, values):
        text = listed(unread)
        if np.isnan(values).all():
            message = _(
                "{name} is used as a number, but holds {text}. Make it a category.",
                name=name,
                text=text,
            )
            raise DataError(message)
        note = _(
            "In {name}, text such as {text} is not a number, so is missing.", name=name, text=text
        )
        notes.append(note)
    return values


def _find_columns(frame: pd.DataFrame, wanted: list[str]) -> list[pd.Series]:
    """Columns by name; letter case and spacing matter only where they tell two apart."""
    spare = {name_key(name): name for name in frame.columns if name not in wanted}
    found = [name if name in frame.columns else spare.get(name_key(name)) for name in wanted]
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
        message = _(
            "Together the tables are over the limit of {limit} cells. Use fewer columns.",
            limit=MAX_CELLS,
        )
        raise DataError(message)

    target = _find_columns(frame, [choices.target, *dataset.names])[0]
    if choices.cut is not None:
        target = _cut(target, choices.cut)
    y, unseen = match_categories(target, dataset.classes)
    is_unseen = y >= len(dataset.classes)
    usable = (y != NO_CODE) & ~is_unseen
    if not usable.any():
        message = _(
            "No test row has one of the training classes, {classes}, in {target}. "
            "Spell the classes alike in both tables.",
            classes=listed(dataset.classes),
            target=quoted(choices.target),
        )
        raise DataError(message)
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
