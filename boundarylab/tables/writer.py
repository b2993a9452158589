"""Tables as CSV for spreadsheets."""

import pandas as pd

from engine.arrays import Ints

from .formats import read_raw
from .formats.delimited import ONE_COLUMN, SPACES
from .table import Table

# What a spreadsheet would run, even after blanks. A signed amount, or signs alone, are harmless.
FORMULA = r"\s*[-=+@＝＋－＠]|[\t\r]"
HARMLESS = r" *(?:[-+][$€£¥]?[\d.,'’ \xa0]+(?:[eE][-+]?\d+)? ?[%$€£¥°a-zA-Z]{0,3}|[-+]+) *"


def original_cells(table: Table) -> pd.DataFrame:
    """The rows and columns of `table.frame` as text, just as the file wrote them."""
    if table.source is None:
        return table.frame.astype("str").fillna("").reset_index(drop=True)
    raw = read_raw(*table.source)
    texts = [cells.cast("string").fill_null("").to_pandas() for cells in raw.columns]
    names = raw.names if table.has_header else list(table.frame.columns)
    return pd.DataFrame(dict(enumerate(texts))).set_axis(names, axis=1)


def write_beside(table: Table, added: pd.DataFrame, order: Ints | None = None) -> bytes:
    """The table's own cells and then the columns of `added`, in its separator and decimal mark.

    `order` lists the rows, if they are not to be in the table's own order.
    """
    separator, decimal = table.detected.separator, table.detected.decimal or "."
    if separator is None or separator == ONE_COLUMN:
        separator = ";" if decimal == "," else ","
    frame = pd.concat([original_cells(table), added.reset_index(drop=True)], axis="columns")
    frame = frame if order is None else frame.take(order)
    return write_csv(frame, "\t" if separator == SPACES else separator, decimal)


def write_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """UTF-8 with the mark that Excel needs. Text like =1+1 gets an apostrophe, and stays text."""
    safe = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind not in "biufM":
            safe.isetitem(position, as_text(column).array)
    safe.columns = pd.Index(as_text(pd.Series(frame.columns)))
    text = safe.to_csv(sep=separator, decimal=decimal, index=False, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def as_text(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    return text.mask(text.str.match(FORMULA) & ~text.str.fullmatch(HARMLESS), "'" + text)
