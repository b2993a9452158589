"""The steps from bytes to a table: the raw cells, then the columns' names, then their types."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from boundarylab.limits import MAX_BYTES, MAX_MEGABYTES
from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted

from .cells import ColumnReader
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
    if len(data) > MAX_BYTES:
        message = _("{name} is over the limit of {limit} MB. Upload a part of it.")
        raise TableError(message.format(name=quoted(filename), limit=MAX_MEGABYTES))
    raw = read_raw(data, options)
    if not raw.columns or not len(raw.columns[0]):
        raise TableError(_("The file has no rows of data. Choose one with a table in it."))
    check_size(len(raw.columns[0]), len(raw.columns))
    raw.written = []  # not needed here, so its memory is given back
    names = _usable_names(raw)

    reader = ColumnReader(raw, options, like.detected if like else DETECT_ALL)
    known = _known_notations(names, raw, like) if like else [None] * len(names)
    columns, notations = {}, {}
    for name, cells, notation in zip(names, raw.columns, known, strict=True):
        columns[name], notations[name] = reader.read(name, cells, notation)
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs = {"decimal": reader.decimal, "roles": {names[j]: r for j, r in raw.roles.items()}}

    if reader.decimal == "," and not options.decimal:
        raw.notes.append(_("Commas in numbers are read as decimal marks."))
    orders = (each.day_first for each in notations.values() if each.day_first is not None)
    day_first = next(orders, options.day_first)
    detected = replace(
        raw.detected,
        decimal=reader.decimal,
        keep_spellings=options.keep_spellings,
        day_first=day_first,
    )
    notes = (*raw.notes, *reader.notes)
    return Table(frame, notes, raw.sheets, detected, notations, (data, options))


def name_key(name: object) -> str:
    """Equal for two files' names of one column."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _known_notations(names: list[str], raw: RawTable, like: Table) -> list[Notation | None]:
    """Columns are matched by name or, where a file has no header, by position."""
    if like.has_header and raw.detected.header_row != NO_HEADER:
        loose = {name_key(name): notation for name, notation in like.notations.items()}
        return [like.notations.get(name) or loose.get(name_key(name)) for name in names]
    same_width = len(names) == len(like.notations)
    return list(like.notations.values()) if same_width else [None] * len(names)


def _usable_names(raw: RawTable) -> list[str]:
    given = [" ".join(name.split()) for name in raw.names]
    given[0] = re.sub(r"^#+ ?(?!of )(?=\w)", "", given[0])
    stems = [name or f"column {position}" for position, name in enumerate(given, 1)]
    if not given[0] and any(given) and holds_row_names(raw.columns[0].cast(pa.string())):
        stems[0] = "row name"
    names: list[str] = []
    taken, copies = set(given), Counter[str]()
    for original, stem in zip(given, stems, strict=True):
        name = stem
        while name in (names if name == original else taken):
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1})"
        taken.add(name)
        names.append(name)
    renamed = [name for name, original in zip(names, given, strict=True) if name != original]
    if renamed and any(given):
        note = _("Columns with no name, or a repeated one, are called {names}.")
        raw.notes.append(note.format(names=listed(renamed)))
    return names
