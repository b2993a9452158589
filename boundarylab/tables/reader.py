"""The steps from bytes to a table: the raw cells, then the columns' names, then their types."""

import re
import unicodedata
from dataclasses import replace
from itertools import chain, count

import pandas as pd

from boundarylab.locale import _
from boundarylab.locale.formats import listed

from .cells import ColumnReader
from .formats import read_raw
from .grid import RawTable, check_size
from .layout import holds_row_names
from .table import NO_HEADER, ReadOptions, Table, TableError

DETECT_ALL = ReadOptions()


def read_table(
    data: bytes, filename: str, options: ReadOptions = DETECT_ALL, like: Table | None = None
) -> Table:
    """Read a file of any known format, or raise a TableError that says why not.

    For test rows or rows to predict, pass the training table as `like`: a few rows cannot show
    that "007" or "NA" is a category, or what 1,234 and 01/02/2024 mean.
    """
    raw = read_raw(data, options)
    if not raw.columns or not len(raw.columns[0]):
        raise TableError(_("The file has no rows of data. Choose one with a table in it."))
    check_size(len(raw.columns[0]), len(raw.columns))
    names, known = _usable_names(raw), like.notations if like else {}
    if like and NO_HEADER in (like.detected.header_row, raw.detected.header_row):  # by position
        known = dict(zip(names, known.values(), strict=True)) if len(names) == len(known) else {}
    known = {name_key(name): notation for name, notation in known.items()} | known

    reader = ColumnReader(raw, options, like.detected if like else DETECT_ALL)
    columns, notations = {}, {}
    for name, cells in zip(names, raw.columns, strict=True):
        notation = known.get(name) or known.get(name_key(name))
        columns[name], notations[name] = reader.read(name, cells, notation)
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs = {"decimal": reader.decimal, "roles": {names[j]: r for j, r in raw.roles.items()}}

    if reader.decimal == "," and not options.decimal:
        raw.notes.append(_("Commas in numbers are read as decimal marks."))
    for remark, about in reader.remarks.items():
        raw.notes.append(_("{names}: {remark}", names=listed(about), remark=remark))
    orders = (each.day_first for each in notations.values() if each.day_first is not None)
    used = replace(raw.detected, decimal=reader.decimal, day_first=next(orders, options.day_first))
    used = replace(used, keep_spellings=options.keep_spellings)
    return Table(frame, tuple(raw.notes), raw.sheets, used, notations, (data, options))


def name_key(name: object) -> str:
    """Equal for two files' names of one column."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _usable_names(raw: RawTable) -> list[str]:
    given = [" ".join(name.split()) for name in raw.names]
    given[0] = re.sub(r"^#+ ?(?!of )(?=\w)", "", given[0])
    names = list(given)
    for j in (j for j, name in enumerate(given) if not name or name in given[:j]):
        is_row_name = j == 0 and any(given) and holds_row_names(raw.columns[0].cast("string"))
        stem, taken = given[j] or ("row name" if is_row_name else f"column {j + 1}"), set(names)
        tries = chain([stem], (f"{stem} ({copy})" for copy in count(2)))
        names[j] = next(name for name in tries if name not in taken)
    if any(given) and (renamed := [name for name in names if name not in given]):
        raw.notes.append(_("Blank or repeated names became {names}.", names=listed(renamed)))
    return names
