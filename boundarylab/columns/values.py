"""A table's column as numbers or as category codes, in the same way for every table."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from boundarylab.tables import parsing
from boundarylab.tables.grid import matches
from boundarylab.tables.reader import spelling_key
from engine.arrays import Floats, Ints

NO_CODE = -1
EPOCH = np.datetime64("1970-01-01")
MOST_IN_NATURAL_ORDER = 10_000  # nobody reads a longer list, and plain order is far quicker
BLANK = "(blank)"  # the category of a tick box that is not ticked
TRUTH = {"true": "1", "false": "0"}


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_tick_box(column: pd.Series) -> bool:
    """Whether every cell is one label, such as "Cat" or 1, or else blank."""
    present = column.dropna()
    if not 0 < len(present) < len(column) or (present != present.iloc[0]).any():
        return False
    is_number = holds_numbers(column)
    return bool(present.iloc[0] % 1 == 0) if is_number else not parsing.holds_dates(column)


def label(value: object) -> str:
    """A value as a category's name: 1.0 is "1"."""
    if isinstance(value, float | np.floating):
        return repr(float(value) + 0.0).removesuffix(".0")
    return str(value).strip()


def as_numbers(column: pd.Series) -> Floats:
    """Finite numbers or NaN. Dates are days since 1970, and text is read as the reader would."""
    if column.dtype.kind == "M":
        return _days(column.to_numpy("datetime64[s]"))
    if column.dtype.kind in "biuf":
        values = column.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(values), values, np.nan)
    codes, names = _distinct(column)
    cells = pa.array([TRUTH.get(name.lower(), name) for name in names], pa.string())
    values = parsing.parse_numbers(cells, column.attrs.get("decimal", "."))
    if np.isnan(values).all():
        day_first, mark = parsing.day_order(cells)
        values = _days(parsing.parse_dates(cells, mark == "." if day_first is None else day_first))
    return np.append(values, np.nan)[codes]


def unread_cells(column: pd.Series, values: Floats) -> list[str]:
    """The distinct cells that held something, yet gave no number."""
    if holds_numbers(column):
        return []
    cells = pa.array(_distinct(column[np.isnan(values)])[1], pa.string())
    return cells.filter(~parsing.has_no_value(cells)).to_pylist()


def as_categories(column: pd.Series) -> tuple[Ints, tuple[str, ...]]:
    """Each row's code or NO_CODE, and the categories in natural order: 2 comes before 10."""
    codes, names = _ordered(column)
    if len(names) == 1 and is_tick_box(column):
        return codes + 1, (BLANK, *names)
    return codes, names


def _ordered(column: pd.Series) -> tuple[Ints, tuple[str, ...]]:
    codes, names = _distinct(column)
    order = _natural_order if len(names) <= MOST_IN_NATURAL_ORDER else None
    ordered = names if holds_numbers(column) else sorted(dict.fromkeys(names), key=order)
    position = {name: code for code, name in enumerate(ordered)}
    return np.array([*map(position.get, names), NO_CODE], np.intp)[codes], tuple(ordered)


def match_categories(column: pd.Series, known: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Codes into `known`, whatever the case or number format, and the categories to add to it."""
    codes, names = _ordered(column)
    exact = {name: code for code, name in enumerate(known)}
    loose = dict(zip(_match_keys(known)[::-1], range(len(known))[::-1], strict=True))
    blank = exact.get(BLANK, NO_CODE)
    added: list[str] = []
    found = []
    for name, key in zip(names, _match_keys(names), strict=True):
        if name not in exact and name in parsing.GAPS:
            found.append(blank)
            continue
        if key not in loose:
            loose[key] = len(known) + len(added)
            added.append(name)
        found.append(exact.get(name, loose[key]))
    return np.array([*found, blank], np.intp)[codes], tuple(added)


def _distinct(column: pd.Series) -> tuple[Ints, list[str]]:
    if holds_numbers(column):
        column = column.where(np.isfinite(column))
    codes, values = pd.factorize(column, sort=holds_numbers(column))
    return codes, [label(value) for value in values.tolist()]


def _match_keys(names: Sequence[str]) -> list[str]:
    cells = pa.array(names, pa.string())
    numbers = parsing.parse_numbers(cells)
    numbers[matches(cells, f"^[{parsing.BOUNDS}]")] = np.nan  # "≤ 5" and "> 5" are two categories
    words = map(spelling_key, names)
    return [
        label(number) if abs(number) < 2**53 else TRUTH.get(word, word)
        for number, word in zip(numbers, words, strict=True)
    ]


def _natural_order(name: str) -> tuple[list[str | float], str]:
    parts = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", name.casefold())
    return [float(part) if index % 2 else part for index, part in enumerate(parts)], name


def _days(moments: np.ndarray) -> Floats:
    return (moments - EPOCH) / np.timedelta64(1, "D")
