"""Which of a file's first rows name the columns. `rows` are its first that are not empty."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from statistics import median_high

from .dates import is_date
from .grid import Positions, Row
from .numbers import BOUNDS, NO_VALUE, is_number

COMMENT = re.compile(r"^(?:[#%]+|//)(?: |[-=#%]{2})")
ROWS_JUDGED = 20
LONGEST_PREAMBLE = 40
LOOK_AHEAD = 10
MOST_HEADER_ROWS = 4
QUESTION_CODE = re.compile(r"Q(ID)?\d[\w.#]*")  # Qualtrics' name, over the question itself
NO_OPTION = ("", "Response", "Open-Ended Response")  # under SurveyMonkey's plain questions


def is_value(cell: str) -> bool:
    return cell.isdecimal() or is_number(cell.lstrip(BOUNDS)) or is_date(cell)


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_VALUE and not is_value(cell)


def filled(row: Row) -> int:
    return len(row) - row.count("")


def is_prose(cell: str, others: Iterable[str]) -> bool:
    """Whether a cell is a sentence, far longer than the others in its column."""
    return len(cell.split()) > 2 and len(cell) > 2 * max(map(len, others), default=len(cell))


class Shape:
    """What the rows of data look like, so that other rows can be told from them."""

    def __init__(self, sample: list[Row]) -> None:
        rows = [row for row in sample if filled(row) > 1 and not COMMENT.match(row[0])] or sample
        rows = rows[len(rows) > 1 :]
        self.usual = median_high(map(filled, rows[-ROWS_JUDGED:]))  # filled cells in a row
        self.used = [j for j in range(len(rows[0])) if any(row[j] for row in rows[-ROWS_JUDGED:])]
        self.typed: list[bool] = []  # for each column, whether it holds numbers or dates
        self.categories: list[set[str]] = []  # for each column, the words that recur in it
        for cells in zip(*rows, strict=True):
            values = [is_value(c) for c in cells[-ROWS_JUDGED:] if c.lower() not in NO_VALUE]
            self.typed.append(2 * sum(values) >= len(values) > 0)
            recurring = (cell for cell, count in Counter(cells).items() if count > 1)
            self.categories.append(set() if self.typed[-1] else set(filter(is_word, recurring)))

    def count_typed(self, row: Row) -> tuple[int, int]:
        """How many words and how many values the row has in the columns of numbers and dates."""
        cells = [cell for cell, typed in zip(row, self.typed, strict=True) if typed]
        return sum(map(is_word, cells)), sum(map(is_value, cells))

    def has_category(self, row: Row) -> bool:
        return any(cell in known for cell, known in zip(row, self.categories, strict=True))

    def is_wide(self, row: Row) -> bool:
        return 2 * filled(row) > self.usual or filled(row) > 3


def find_header(rows: list[Row], positions: Positions, shape: Shape) -> int | None:
    """The index of the header's first row, if there is a header."""
    first = _first_data_row(rows, positions, shape)
    above = [index for index in range(first) if shape.is_wide(rows[index])]

    def rank(index: int) -> tuple[int, ...]:
        """The row that names most columns; then one after a gap, as under a title."""
        named = sum(bool(rows[index][j]) or j == 0 for j in shape.used)
        return named, positions[index] - index, -max(filled(rows[index]) - named, 0), -index

    if uncommented := [index for index in above if not COMMENT.match(rows[index][0])]:
        header = max(uncommented, key=rank)
    elif _names_columns(rows[first], rows[first + 1 :], shape):
        header = first
    else:
        last = rows[first - 1]  # as in "# height, weight"
        is_data = shape.count_typed(last)[1] or shape.has_category(last)
        return first - 1 if first and filled(last) >= shape.usual and not is_data else None
    # Names that repeat or leave gaps are options, under the questions in the row above.
    names, upper = [rows[header][j] for j in shape.used], rows[header - 1]
    adjoins = header > 0 and positions[header - 1] == positions[header] - 1
    completes = filled(upper) > 1 and all(rows[header][j] or upper[j] for j in shape.used)
    is_ambiguous = len(set(names) - {""}) < len(names)
    return header - bool(adjoins and completes and is_ambiguous and not COMMENT.match(upper[0]))


def read_header(rows: list[Row], shape: Shape) -> tuple[Row, int]:
    """The columns' names, and how many of the rows, from the first, make up the header."""
    names, count = rows[0], 1
    rows = rows[: rows.index(names, 1)] if names in rows[1:] else rows  # files joined end to end
    most = min(MOST_HEADER_ROWS, len(rows) - 1)
    while count < most and _continues_header(names, rows[count:], shape):
        options, count = rows[count], count + 1
        was_merged = any(left and left == right for left, right in pairwise(names))
        joined, question = [], ""
        for j, (name, option) in enumerate(zip(names, options, strict=True)):
            question = name if name or was_merged else question
            needs_more = _is_shared(names, options, j) or QUESTION_CODE.fullmatch(name)
            if question and needs_more and option not in (*NO_OPTION, question):
                name = f"{question}: {option}"
            joined.append(name or option)
        names = joined
    return names, count


def _continues_header(names: Row, rows: list[Row], shape: Shape) -> bool:
    """Whether the first row holds options, units or descriptions.

    No cell of it may be like the data, and it takes two signs, or one strong one, that it is not.
    """
    signs = 0
    for j, (cell, *below) in enumerate(zip(*rows, strict=True)):
        labels = {each.casefold() for each in below if each}
        is_tick_box = len(labels) == 1 and "" in below
        if is_value(cell) and not (cell.isdecimal() and _is_shared(names, rows[0], j)):
            return False
        if is_word(cell) and cell.casefold() in labels and not is_tick_box:
            return False
        if is_word(cell) and shape.typed[j]:
            signs += 2
        elif is_word(cell) and 1 < len(labels) <= filled(below) / 2:
            signs += 2 if cell in NO_OPTION or cell.endswith("?") or is_prose(cell, labels) else 1
        signs += bool(cell) and (cell == names[j] or (j > shape.used[0] and not names[j]))
    lacks_id = not rows[0][shape.used[0]] and all(row[shape.used[0]] for row in rows[1:])
    return signs + (lacks_id and not all(names[j] for j in shape.used)) > 1


def _is_shared(names: Row, options: Row, j: int) -> bool:
    """Whether a name stands over several columns."""
    runs_on = j + 1 < len(names) and not names[j + 1] and bool(options[j + 1])
    return runs_on or not names[j] or names.count(names[j]) > 1


def _first_data_row(rows: list[Row], positions: Positions, shape: Shape) -> int:
    """The first row that could be data, and is not a line like "Year, 2024" above a header."""

    def opens_table(index: int) -> bool:
        row, above = rows[index], rows[:index]
        after_gap = positions[index] > positions[index - 1] + 1
        fullest = all(filled(other) < filled(row) for other in above)
        words, values = shape.count_typed(row)
        if not any(shape.typed):
            return bool(after_gap and fullest)
        unrivalled = after_gap and row not in above and index < 4 and filled(row) >= shape.usual
        return bool(words and not values and (fullest or unrivalled))

    for index, row in enumerate(rows[:LONGEST_PREAMBLE]):
        words, values = shape.count_typed(row)
        could_be_data = shape.is_wide(row) and words <= values and not COMMENT.match(row[0])
        ahead = range(index + 1, min(index + LOOK_AHEAD, len(rows) - 1))
        if could_be_data and not any(map(opens_table, ahead)):
            return index
    return 0


def _names_columns(row: Row, below: list[Row], shape: Shape) -> bool:
    """Whether a row that could be data is a header, such as "name,2023,2024" or "outlook,play"."""
    below = [other for other in below if other != row]
    if not below:
        return not any(map(is_value, row))
    columns = [{cell.casefold() for cell in cells} for cells in zip(*below, strict=True)]
    seen = [
        cell.casefold() in column
        for cell, column, typed in zip(row, columns, shape.typed, strict=True)
        if cell and not typed and column != {"", cell.casefold()}  # a tick box repeats its name
    ]
    words, values = shape.count_typed(row)
    if not words and not values:
        return 2 * sum(seen) < len(seen) or not seen
    return not any(seen) and _counts_up(row, words > 0) and not _counts_up(below[0], words > 0)


def _counts_up(row: Row, beside_names: bool) -> bool:
    """Whether a row's numbers could name columns: years, 0 1 2, or wavelengths beside names."""
    cells = list(filter(is_value, row))
    if len(cells) > 1 and all(re.fullmatch("(19|20)[0-9]{2}", cell) for cell in cells):
        return True
    if beside_names:
        keys = [(len(cell.partition(".")[0]), cell) for cell in cells]
        return keys == sorted(set(keys))
    return len(cells) > 2 and cells in ([str(n + k) for n in range(len(cells))] for k in (0, 1))
