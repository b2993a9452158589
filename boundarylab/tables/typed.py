"""Single values, read and spelt as a table's column writes them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from boundarylab.locale import _
from boundarylab.locale.formats import quoted, sentences

from . import dates
from .cells import spelling_key
from .numbers import MISSING, NO_VALUE, parse_numbers
from .table import Notation, Table, TableError


class TypedValue(NamedTuple):
    value: float | str | None  # as in Table.frame, so that `encode_rows` takes it; None if missing
    understood: str  # to show: 8500, 2024-12-01, the category's usual spelling, or ""


def read_typed(table: Table, column: str, text: str) -> TypedValue:
    """What `text` would mean as a cell of the column. Raises TableError if it cannot be one."""
    notation, text = _notation(table, column), text.strip()
    if notation.kind == "text":
        known = table.frame[column].dropna().astype("str").unique().tolist()
        if text not in known and text in (*MISSING, "NA"):
            return TypedValue(None, "")
        twins = (word for word in known if spelling_key(word) == spelling_key(text))
        word = text if text in known else next(twins, text)
        return TypedValue(word, word)
    if text.lower() in NO_VALUE:
        return TypedValue(None, "")
    cells = pa.array([text])
    if notation.kind == "number":
        if not np.isnan(value := float(parse_numbers(cells, notation.decimal, notation.unit)[0])):
            return TypedValue(value, repr(value).removesuffix(".0"))
        example = spell_value(table, column, 2.5)
        problem = _("{text} is not a number.", text=quoted(text))
    else:
        day_first, mark = dates.day_order(cells, notation.day_first, table.detected.day_first)
        day = dates.spell_dates(dates.parse_dates(cells, bool(day_first)))[0].as_py()
        if day and (day_first is not None or not mark):
            return TypedValue(day, day)
        example = spell_value(table, column, "2024-12-25")
        problem = _("{text} is not a clear date.", text=quoted(text))
    fix = _("Write {column} as in {example}.", column=quoted(column), example=example)
    raise TableError(sentences(problem, fix))


def spell_value(table: Table, column: str, value: float | str | None) -> str:
    """Text that `read_typed` reads as `value`. A date may be given as days since 1970."""
    notation = _notation(table, column)
    if value is None or pd.isna(value):
        return ""
    if notation.kind == "date":
        seconds = value if isinstance(value, str) else round(value * 86_400)
        day, _t, time = str(np.datetime64(seconds, "s")).partition("T")
        if notation.day_first is not None:
            order = (2, 1, 0) if notation.day_first else (1, 2, 0)
            day = notation.date_mark.join(day.split("-")[part] for part in order)
        return f"{day} {time}".removesuffix(" 00:00:00")
    if isinstance(value, str):
        return value
    digits = repr(float(value) + 0.0).removesuffix(".0").replace(".", notation.decimal)
    return f"{digits} {notation.unit}".rstrip()


def _notation(table: Table, column: str) -> Notation:
    if column in table.notations:
        return table.notations[column]
    cells = table.frame[column]  # of a table that was not read from a file
    is_number = cells.dtype.kind in "iuf"
    return Notation("number" if is_number else "date" if dates.holds_dates(cells) else "text")
