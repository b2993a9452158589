"""What a table's rows of data look like, so that other rows can be told from them."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from .dates import is_date
from .grid import Row
from .numbers import BOUNDS, NO_VALUE, is_number

COMMENT = re.compile(r"^(?:[#%]+|//)(?: |[-=#%]{2})")
ROWS_JUDGED = 20


def is_value(cell: str) -> bool:
    return cell.isdecimal() or is_number(cell.lstrip(BOUNDS)) or is_date(cell)


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_VALUE and not is_value(cell)


def filled(row: Row) -> int:
    return len(row) - row.count("")


@dataclass(frozen=True)
class Shape:
    usual: int  # filled cells in a row
    used: list[int]  # the columns that hold anything
    typed: list[bool]  # for each column, whether it holds numbers or dates
    categories: list[set[str]]  # for each column, the words that recur in it

    @staticmethod
    def of(sample: list[Row]) -> "Shape":
        rows = [row for row in sample if filled(row) > 1 and not COMMENT.match(row[0])] or sample
        rows = rows[len(rows) > 1 :]
        used, typed, categories = [], [], []
        for j, cells in enumerate(zip(*rows, strict=True)):
            values = [is_value(c) for c in cells[-ROWS_JUDGED:] if c.lower() not in NO_VALUE]
            used += [j] * any(cells[-ROWS_JUDGED:])
            typed.append(2 * sum(values) >= len(values) > 0)
            recurring = (cell for cell, count in Counter(cells).items() if count > 1)
            categories.append(set() if typed[-1] else set(filter(is_word, recurring)))
        return Shape(median_high(map(filled, rows[-ROWS_JUDGED:])), used, typed, categories)

    def count_typed(self, row: Row) -> tuple[int, int]:
        """How many words and how many values the row has in the columns of numbers and dates."""
        cells = [cell for cell, typed in zip(row, self.typed, strict=True) if typed]
        values = [is_value(cell) for cell in cells if cell.lower() not in NO_VALUE]
        return values.count(False), values.count(True)

    def has_category(self, row: Row) -> bool:
        return any(cell in known for cell, known in zip(row, self.categories, strict=True))

    def is_wide(self, row: Row) -> bool:
        return 2 * filled(row) > self.usual or filled(row) > 3
