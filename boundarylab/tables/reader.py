"""The steps from bytes to a table: cells, then the table's place among them, then types."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from boundarylab.limits import MAX_BYTES, MAX_MEGABYTES
from boundarylab.locale.formats import quoted

from .cells import CellReader, Cells
from .dates import holds_dates
from .delimited import read_delimited
from .layout import find_layout
from .numbers import decimal_mark, is_number
from .table import ReadOptions, Table, TableError
from .workbook import is_workbook, read_workbook

SAMPLE_CELLS = 1_000
FEWEST_SUMMED = 4
NOT_A_TABLE = re.compile(rb'(?i)\s*(\[\s*\{\s*"|\{\s*"|<\?xml|<!doctype|<html|%PDF-|\{\\rtf)')
DETECT_ALL = ReadOptions()


def read_table(
    data: bytes, filename: str, options: ReadOptions = DETECT_ALL, like: Table | None = None
) -> Table:
    """Read CSV, TSV, aligned text or an Excel workbook, or raise a TableError that says why not.

    The format is told from the bytes, since file names mislead. For test rows or rows to predict,
    pass the training table as `like`: a few rows cannot show that "007" or "NA" is a category,
    or what the comma in 1,234 means.
    """
    if len(data) > MAX_BYTES:
        raise TableError(
            f"{quoted(filename)} is larger than the limit of {MAX_MEGABYTES} MB. "
            "Save a part of it and upload that."
        )
    if NOT_A_TABLE.match(data[:1000]):
        raise TableError(
            f"{quoted(filename)} is a document or JSON, not a table. Save it as CSV or xlsx."
        )
    notes: list[str] = []
    sheets: tuple[str, ...] = ()
    if is_workbook(data):
        grid, used, sheets = read_workbook(data, options, notes)
    else:
        grid, used = read_delimited(data, options, notes)
    layout = find_layout(grid, options.header_row, notes)

    step = 1 + len(layout.row_numbers) // max(SAMPLE_CELLS // len(layout.columns), 10)
    spread = pa.array(range(0, len(layout.row_numbers), step))
    samples = [cells.take(spread).to_pylist() for cells in layout.columns.values()]
    numeric = {
        name: sample
        for name, sample in zip(layout.columns, samples, strict=True)
        if any(map(is_number, sample[:5]))
    }
    sample = [cell for cells in numeric.values() for cell in cells]
    decimal = options.decimal or decimal_mark(sample) or (like and like.detected.decimal)
    if not decimal:
        has_points = any("." in cell for cell in sample)
        has_commas = any("," in cell for cell in sample)
        decimal = "," if used.separator == ";" and has_commas and not has_points else "."
    if decimal == "," and not options.decimal:
        notes.append("Commas in numbers are read as decimal marks.")

    known = like.detected if like else DETECT_ALL
    reader = CellReader(
        layout.row_numbers,
        decimal,
        decimal_is_firm=options.decimal is not None,
        keep_spellings=options.keep_spellings,
        numeric_columns=[layout.columns[name] for name in numeric],
        day_first=known.day_first if options.day_first is None else options.day_first,
    )
    text = _text_columns(like) if like else set()
    columns = {
        name: reader.read_verbatim(cells) if name in text else reader.read(name, cells)
        for name, cells in layout.columns.items()
    }
    used = replace(used, header_row=layout.header_row, decimal=decimal, day_first=reader.day_first)
    frame = pd.DataFrame(columns, copy=False)
    if _ends_in_sums(list(columns.values())):
        notes.append(f"Skipped row {layout.row_numbers[-1]}, which holds the sums of the columns.")
        frame = frame.iloc[:-1]
    return Table(frame, (*notes, *reader.notes), sheets, used)


def _ends_in_sums(columns: list[Cells]) -> bool:
    """Whether the last row is a total, though no label that we know says so."""
    numbers = [each for each in columns if each.dtype.kind in "if" and abs(each[-1]) > 1]
    return (
        len(columns[0]) > FEWEST_SUMMED
        and len(numbers) > 1
        and all(_is_sum(each) for each in numbers)
    )


def _is_sum(values: np.ndarray) -> bool:
    with np.errstate(all="ignore"):  # the sum may overflow
        return bool(np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-4))


def _text_columns(table: Table) -> set[str]:
    text = table.frame.select_dtypes(exclude="number")
    return {name for name in text.columns if not holds_dates(text[name])}
