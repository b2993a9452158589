"""What goes into the reader and what comes out."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from boundarylab.errors import DataError

NO_HEADER = 0


class TableError(DataError):
    """The bytes cannot be read as a table."""


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for the reader, which works out whatever is left as None."""

    sheet: str | None = None  # of a workbook, or a file in a zip
    header_row: int | None = None  # counted from 1, as in a spreadsheet, or NO_HEADER
    separator: str | None = None  # a key of SEPARATORS
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    keep_spellings: bool = False  # whether "Aa" and "AA" stay two categories
    day_first: bool | None = None  # whether 01/02/2024 is in February, if no date shows the order


@dataclass(frozen=True)
class Notation:
    """How one column writes its values."""

    kind: Literal["number", "date", "text"]
    decimal: str = "."
    unit: str = ""
    day_first: bool | None = None  # None if the year comes first or months are named
    date_mark: str = "-"


@dataclass(frozen=True, eq=False)
class Table:
    """Each column of `frame` holds finite numbers or text, with dates spelt as 2024-12-25.

    `frame.attrs` has the "decimal" mark, and the "roles" that the file gives its columns.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    detected: ReadOptions = ReadOptions()  # the settings in effect; None where one does not apply
    notations: dict[str, Notation] = field(default_factory=dict)
    source: tuple[bytes, ReadOptions] | None = field(default=None, repr=False)  # to read it again

    @property
    def has_header(self) -> bool:
        return self.detected.header_row != NO_HEADER
