"""The steps from bytes to a table: the raw cells, then the columns' names, then their types."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from itertools import chain, count

import pandas as pd
import pyarrow as pa

from boundarylab.locale import _
from boundarylab.locale.formats import listed

from .cells import ColumnReader, Habits
from .formats import read_raw
from .grid import RawTable, check_size
from .layout import holds_row_names
from .table import NO_HEADER, Notation, ReadOptions, Table, TableError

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
    raw.written = ()  # not needed here, so its memory is given back
    names = _usable_names(raw)

    habits = Habits(raw, options, like.detected if like else DETECT_ALL)
    known = _known_notations(names, raw, like) if like else {}
    columns, notations, remarks = {}, {}, defaultdict(list)
    for name, cells in zip(names, raw.columns, strict=True):
        reader = ColumnReader(name, known.get(name), habits)
        columns[name], notations[name] = reader.read(cells)
        for remark in reader.remarks:
            remarks[remark].append(name)
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs = {"decimal": habits.decimal, "roles": {names[j]: r for j, r in raw.roles.items()}}

    if habits.decimal == "," and not options.decimal:
        raw.notes.append(_("Commas in numbers are read as decimal marks."))
    raw.notes += [_("{names}: {remark}", names=listed(remarks[r]), remark=r) for r in remarks]
    orders = (each.day_first for each in notations.values() if each.day_first is not None)
    used = replace(raw.detected, decimal=habits.decimal, day_first=next(orders, options.day_first))
    used = replace(used, keep_spellings=options.keep_spellings)
    return Table(frame, tuple(raw.notes), raw.sheets, used, notations, (data, options))


def name_key(name: object) -> str:
    """Equal for two files' names of one column."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _known_notations(names: list[str], raw: RawTable, like: Table) -> dict[str, Notation | None]:
    """Columns are matched by name or, where a file has no header, by position."""
    if like.has_header and raw.detected.header_row != NO_HEADER:
        loose = {name_key(name): notation for name, notation in like.notations.items()}
        return {name: like.notations.get(name) or loose.get(name_key(name)) for name in names}
    same_width = len(names) == len(like.notations)
    return dict(zip(names, like.notations.values(), strict=True)) if same_width else {}


def _usable_names(raw: RawTable) -> list[str]:
    given = [" ".join(name.split()) for name in raw.names]
    given[0] = re.sub(r"^#+ ?(?!of )(?=\w)", "", given[0])
    stems = [name or f"column {position}" for position, name in enumerate(given, 1)]
    if not given[0] and any(given) and holds_row_names(raw.columns[0].cast(pa.string())):
        stems[0] = "row name"
    names: dict[str, str] = {}  # each new name, and the one that the file gave
    reserved = set(given)
    for original, stem in zip(given, stems, strict=True):
        tries = chain([stem], (f"{stem} ({copy})" for copy in count(2)))
        free = (name for name in tries if name == original or name not in reserved)
        names[next(name for name in free if name not in names)] = original
    renamed = [name for name, original in names.items() if name != original]
    if renamed and any(given):
        raw.notes.append(_("Blank or repeated names became {names}.", names=listed(renamed)))
    return list(names)
