"""Files in and out: bytes become a typed table, with notes on what was skipped or assumed."""

from .dialect import SEPARATORS
from .reader import read_table
from .table import NO_HEADER, ReadOptions, Table, TableError
from .writer import write_csv

__all__ = [
    "NO_HEADER",
    "SEPARATORS",
    "ReadOptions",
    "Table",
    "TableError",
    "read_table",
    "write_csv",
]
