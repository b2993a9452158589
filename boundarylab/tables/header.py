"""Which of a file's first rows, if any, names the columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from statistics import median_high

from .dates import is_date
from .grid import Positions
from .numbers import NO_VALUE, is_number
from .table import NO_HEADER

Row = list[str]

COMMENT = re.compile(r"^(?:[#%]+|//)(?: |[-=#%]{2})")
LONGEST_PREAMBLE = 40
LOOK_AHEAD = 10
TYPED_BY = 20  # rows


def is_value(cell: str) -> bool:
    return cell.isdecimal() or is_number(cell) or is_date(cell)


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_VALUE and not is_value(cell)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


@dataclass(frozen=True)
class Shape:
    """What a row of data looks like."""

    usual: int  # filled cells
    typed: list[bool]  # for each column, whether it holds numbers or dates
    first_column: int
    categories: list[set[str]]  # for each column, the words that recur in it

    @staticmethod
    def of(sample: list[Row]) -> "Shape":
        if not sample:
            return Shape(1, [False], 0, [])
        rows = [row for row in sample if _filled(row) > 1 and not COMMENT.match(row[0])] or sample
        rows = rows[len(rows) > 1 :][-TYPED_BY:]
        typed, categories = [], []
        for cells in zip(*rows, strict=True):
            values = [is_value(cell) for cell in cells if cell.lower() not in NO_VALUE]
            typed.append(2 * sum(values) >= len(values) > 0)
            recurring = (cell for cell, count in Counter(cells).items() if count > 1)
            categories.append(set() if typed[-1] else set(filter(is_word, recurring)))
        first = min(next(j for j, cell in enumerate(row) if cell) for row in rows)
        return Shape(median_high(map(_filled, rows)), typed, first, categories)

    def count_typed(self, row: Row) -> tuple[int, int]:
        """How many words and how many values the row has in the columns of numbers and dates."""
        cells = [cell for cell, typed in zip(row, self.typed, strict=False) if typed]
        values = [is_value(cell) for cell in cells if cell.lower() not in NO_VALUE]
        return values.count(False), values.count(True)

    def has_known_category(self, row: Row) -> bool:
        return any(cell in known for cell, known in zip(row, self.categories, strict=False))

    def is_units(self, row: Row) -> bool:
        """Whether a row under the header holds units or the like, and is not damaged data."""
        words, values = self.count_typed(row)
        return words > 0 and not values and not self.has_known_category(row)

    def is_wide(self, row: Row) -> bool:
        return 2 * _filled(row) > self.usual or _filled(row) > 3

    def is_heading(self, row: Row) -> bool:
        words, values = self.count_typed(row)
        return words > values


def find_header(
    sample: list[Row], positions: Positions, shape: Shape, header_row: int | None
) -> tuple[int | None, int]:
    """The position of the header, if there is one, and the position where the data starts.

    `sample` holds the first rows that are not empty; below `header_row`, if that is given.
    """
    if header_row == NO_HEADER:
        return None, 0
    if header_row is not None:
        units = sample[1:] and shape.is_units(sample[0])
        return header_row - 1, int(positions[1]) if units else header_row

    first = _first_data_row(sample, positions, shape)
    above = [index for index in range(first) if shape.is_wide(sample[index])]
    spoken = [index for index in above if not COMMENT.match(sample[index][0])]
    if spoken:
        header = max(spoken, key=partial(_rank_as_header, sample, positions, shape))
    elif _names_columns(sample[first], sample[first + 1 :], shape):
        header = first
    elif above and _filled(sample[above[-1]]) >= shape.usual:
        header = above[-1]
    else:
        titles = [i for i in range(first) if is_word(next(filter(None, sample[i])))]
        return None, int(positions[titles[-1]]) + 1 if titles else 0
    headings = [i for i in range(header, first) if shape.is_units(sample[i])]
    return int(positions[header]), int(positions[max([header, *headings])]) + 1


def _first_data_row(sample: list[Row], positions: Positions, shape: Shape) -> int:
    """The first row that could be data, and is not a line like "Year, 2024" above a header."""
    for index, row in enumerate(sample[:LONGEST_PREAMBLE]):
        if shape.is_wide(row) and not shape.is_heading(row) and not COMMENT.match(row[0]):
            ahead = range(index + 1, min(index + LOOK_AHEAD, len(sample) - 1))
            if not any(_opens_table(sample, positions, shape, later) for later in ahead):
                return index
    return 0


def _opens_table(sample: list[Row], positions: Positions, shape: Shape, index: int) -> bool:
    """Whether a row is so plainly a header that nothing above it can be data."""
    row, above = sample[index], sample[:index]
    after_gap = positions[index] > positions[index - 1] + 1
    fullest = all(_filled(other) < _filled(row) for other in above)
    words, values = shape.count_typed(row)
    if not any(shape.typed):
        return bool(after_gap and fullest)
    unrivalled = after_gap and shape.is_wide(row) and row not in above and len(above) < 4
    return bool(words and not values and (fullest or (unrivalled and _filled(row) >= shape.usual)))


def _rank_as_header(
    sample: list[Row], positions: Positions, shape: Shape, index: int
) -> tuple[int, ...]:
    """The fullest row wins; then one after a gap, as under a title; then one over its units."""
    row = sample[index]
    gaps_above = int(positions[index]) - index
    return (
        min(_filled(row) + (not row[0]), shape.usual),
        gaps_above,
        -abs(_filled(row) - shape.usual),
        -index,
    )


def _names_columns(row: Row, below: list[Row], shape: Shape) -> bool:
    """Whether a row that could be data is a header, such as "name,2023,2024" or "outlook,play"."""
    below = [other for other in below if other != row]
    columns = [{cell.casefold() for cell in cells} for cells in zip(*below, strict=True)]
    seen = [
        cell.casefold() in column
        for cell, column, typed in zip(row, columns, shape.typed, strict=False)
        if cell and not typed
    ]
    words, values = shape.count_typed(row)
    if not below:
        return not any(map(is_value, row))
    if not words and not values:
        return 2 * sum(seen) < len(seen)
    if any(seen):
        return False
    numbers = [cell for cell in row if is_value(cell)]
    if words and (len(set(numbers)) == len(numbers)) and _rises(numbers):
        return True
    counts_up = all(cell.isdecimal() and len(cell) < 5 for cell in numbers) and all(
        int(right) == int(left) + 1 for left, right in pairwise(numbers)
    )
    unlike_data = sum(cell not in column for cell, column in zip(row, columns, strict=True))
    enough = len(numbers) > 2 or (len(numbers) == 2 and bool(seen) and numbers[0] != "1")
    years = all(len(cell) == 4 for cell in numbers)
    if len(below) < 5 and not years and _rises([cell for cell in below[0] if is_value(cell)]):
        return False
    return counts_up and enough and 2 * unlike_data > len(row)


def _rises(cells: list[str]) -> bool:
    keys = [(len(cell.partition(".")[0]), cell) for cell in cells]
    return keys == sorted(keys)
