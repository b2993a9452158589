"""What the visitor chose to predict from a table, and each row's class."""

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
)
from boundarylab.errors import DataError
from boundarylab.limits import FEWEST_ROWS, MAX_CLASSES
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import quoted, sentences
from boundarylab.tables import Table
from engine.arrays import Ints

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
    if choices.cut is not None and not holds_numbers(column):
        raise DataError(_("{name} holds no numbers. Remove the cut.", name=quoted(choices.target)))
    y, classes = as_categories(column if choices.cut is None else cut_in_two(column, choices.cut))
    if len(classes) != 2:
        return y, classes
    if choices.positive in classes:
        positive = classes.index(choices.positive)
    elif holds_numbers(column):
        positive = int(choices.cut is None)  # the larger: ">" sorts before "≤"
    else:
        positive = _usual_positive(y, classes)
    return (y, classes) if positive else (np.where(y == NO_CODE, NO_CODE, 1 - y), classes[::-1])


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame.columns:
        raise DataError(_("There is no column {name}. Choose another target.", name=quoted(name)))
    return frame[name]


def cut_in_two(column: pd.Series, cut: float) -> pd.Series:
    values = as_numbers(column)
    codes = np.where(np.isnan(values), NO_CODE, values > cut)
    sides = pd.Index([f"{sign} {label(float(cut))}" for sign in "≤>"])
    return pd.Series(pd.Categorical.from_codes(codes, sides))


def _usual_positive(y: Ints, classes: tuple[str, ...]) -> int:
    """The class that says yes, or the one that does not say no, or else the rarer."""

    def claim(code: int) -> tuple[bool, bool, int, int]:
        name = classes[code].casefold()
        first_word = name.replace("-", " ").replace("_", " ").partition(" ")[0]
        says_yes = bool(AFFIRMATIVE.fullmatch(name))
        return says_yes, not NEGATIVE.fullmatch(first_word), -np.sum(y == code), code

    return max((0, 1), key=claim)


def check_target(y: Ints, classes: tuple[str, ...], choices: Choices, numeric: bool) -> None:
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
        fix = _("Add rows, or choose another target.")
    elif len(classes) == 1:
        cause = _("{target} has only one class, {name}.", target=target, name=quoted(classes[0]))
        fix = _("Add rows of another class, or choose another target.")
        if choices.cut is not None:
            fix = _("Move the cut, or choose another target.")
    elif len(classes) == rows:
        cause = _("{target} has a different value in every row: no class repeats.", target=target)
    elif len(classes) > MAX_CLASSES:
        at = {"target": target, "count": len(classes), "limit": MAX_CLASSES}
        cause = _("{target} has {count} different values, and the limit is {limit} classes.", **at)
    else:
        return
    raise DataError(sentences(cause, fix))
