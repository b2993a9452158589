"""Files in and out: bytes become a typed table, with notes on what was skipped or assumed."""

from .formats.delimited import ONE_COLUMN, SEPARATORS, SPACES
from .reader import read_table
from .table import NO_HEADER, ReadOptions, Table, TableError
from .writer import original_cells, read_typed, spell_value, write_beside, write_csv
