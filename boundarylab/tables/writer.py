"""Tables as CSV, and single values as they are typed, in the notation of the table's file."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from boundarylab.locale import N_, _
from boundarylab.locale.formats import quoted, sentences
from engine.arrays import Ints

from . import parsing
from .formats import read_raw
from .formats.delimited import ONE_COLUMN, SPACES
from .reader import spelling_key
from .table import Notation, Table, TableError

# What a spreadsheet would run, even after blanks. A signed amount, or signs alone, are harmless.
FORMULA = r"\s*[-=+@＝＋－＠]|[\t\r]"
HARMLESS = r" *(?:[-+][$€£¥]?[\d.,'’ \xa0]+(?:[eE][-+]?\d+)? ?[%$€£¥°a-zA-Z]{0,3}|[-+]+) *"


def original_cells(table: Table) -> pd.DataFrame:
    """The rows and columns of `table.frame` as text, just as the file wrote them."""
    if table.source is None:
        return table.frame.astype("str").fillna("").reset_index(drop=True)
    raw = read_raw(table.source[0], replace(table.source[1], decimal="."))  # so nothing is padded
    texts = [cells.cast("string").fill_null("").to_pandas() for cells in raw.columns]
    names = raw.names if table.has_header else list(table.frame.columns)
    return pd.DataFrame(dict(enumerate(texts))).set_axis(names, axis=1)


def write_beside(table: Table, added: pd.DataFrame, order: Ints | None = None) -> bytes:
    """The table's own cells and then the columns of `added`, in its separator and decimal mark.

    `order` lists the rows, if they are not to be in the table's own order.
    """
    decimal, given = table.detected.decimal or ".", table.detected.separator or ONE_COLUMN
    separator = {ONE_COLUMN: ";" if decimal == "," else ",", SPACES: "\t"}.get(given, given)
    frame = pd.concat([original_cells(table), added.reset_index(drop=True)], axis="columns")
    return write_csv(frame if order is None else frame.take(order), separator, decimal)


def write_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """UTF-8 with the mark that Excel needs. Text like =1+1 gets an apostrophe, and stays text."""
    safe = frame.apply(lambda column: column if column.dtype.kind in "biufM" else as_text(column))
    safe.columns = pd.Index(as_text(pd.Series(frame.columns)))
    text = safe.to_csv(sep=separator, decimal=decimal, index=False, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def as_text(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    return text.mask(text.str.match(FORMULA) & ~text.str.fullmatch(HARMLESS), "'" + text)


class TypedValue(NamedTuple):
    value: float | str | None  # as in Table.frame, so that `encode_rows` takes it; None if missing
    understood: str  # to show: 8500, 2024-12-01, the category's usual spelling, or ""


def read_typed(table: Table, column: str, text: str) -> TypedValue:
    """What `text` would mean as a cell of the column. Raises TableError if it cannot be one."""
    notation, text = _notation(table, column), text.strip()
    if notation.kind == "text":
        known = table.frame[column].dropna().astype("str").unique().tolist()
        twins = (word for word in known if spelling_key(word) == spelling_key(text))
        word = text if text in known else None if text in parsing.GAPS else next(twins, text)
        return TypedValue(word, word or "")
    if text.lower() in parsing.NO_VALUE:
        return TypedValue(None, "")
    cells, is_number = pa.array([text]), notation.kind == "number"
    value = float(parsing.parse_numbers(cells, notation.decimal, notation.unit)[0])
    if is_number and not np.isnan(value):
        return TypedValue(value, repr(value).removesuffix(".0"))
    order, mark = parsing.day_order(cells, notation.day_first, table.detected.day_first)
    day = parsing.spell_dates(parsing.parse_dates(cells, bool(order)))[0].as_py()
    if day and not is_number and (order is not None or not mark):
        return TypedValue(day, day)
    example = spell_value(table, column, 2.5 if is_number else "2024-12-25")
    cause = N_("{text} is not a number.") if is_number else N_("{text} is not a clear date.")
    fix = _("Write {column} as in {example}.", column=quoted(column), example=example)
    raise TableError(sentences(_(cause, text=quoted(text)), fix))


def spell_value(table: Table, column: str, value: float | str | None) -> str:
    """Text that `read_typed` reads as `value`. A date may be given as days since 1970."""
    notation = _notation(table, column)
    if value is None or pd.isna(value):
        return ""
    if notation.kind == "date":
        seconds = value if isinstance(value, str) else round(value * 86_400)
        year, month, day, time = str(np.datetime64(seconds, "s")).replace("T", "-").rsplit("-", 3)
        clock = "" if time == "00:00:00" else f" {time}"
        orders = {None: (year, month, day), True: (day, month, year), False: (month, day, year)}
        return notation.date_mark.join(orders[notation.day_first]) + clock
    if isinstance(value, str):
        return value
    digits = repr(float(value) + 0.0).removesuffix(".0").replace(".", notation.decimal)
    return f"{digits} {notation.unit}".rstrip()


def _notation(table: Table, column: str) -> Notation:
    if column in table.notations:
        return table.notations[column]
    cells = table.frame[column]  # of a table that was not read from a file
    is_number = cells.dtype.kind in "iuf"
    return Notation("number" if is_number else "date" if parsing.holds_dates(cells) else "text")
