"""Which of a file's first rows name the columns. `rows` are its first that are not empty."""

import re
from itertools import pairwise

from .grid import Positions, Row
from .shape import COMMENT, Shape, filled, is_value, is_word

LONGEST_PREAMBLE = 40
LOOK_AHEAD = 10
MOST_HEADER_ROWS = 4
NO_OPTION = ("", "Response", "Open-Ended Response")  # under SurveyMonkey's plain questions


def find_header(rows: list[Row], positions: Positions, shape: Shape) -> tuple[int, bool]:
    """The index of the table's first row, and whether that is a header."""
    first = _first_data_row(rows, positions, shape)
    above = [index for index in range(first) if shape.is_wide(rows[index])]

    def rank(index: int) -> tuple[int, ...]:
        """The row that names most columns; then one after a gap, as under a title."""
        named = sum(bool(rows[index][j]) or j == 0 for j in shape.used)
        return named, positions[index] - index, -max(filled(rows[index]) - named, 0), -index

    if spoken := [index for index in above if not COMMENT.match(rows[index][0])]:
        header = max(spoken, key=rank)
    elif _names_columns(rows[first], rows[first + 1 :], shape):
        header = first
    elif above and filled(rows[above[-1]]) >= shape.usual and not _is_data(rows[above[-1]], shape):
        header = above[-1]
    else:
        titles = [i for i in range(first) if not _is_data(rows[i], shape)]
        titles = [i for i in titles if is_word(next(filter(None, rows[i])))]
        return titles[-1] + 1 if titles else 0, False
    # Names that repeat or leave gaps are options, under the questions in the row above.
    names = [rows[header][j] for j in shape.used]
    if header and positions[header - 1] == positions[header] - 1 and filled(rows[header - 1]) > 1:
        completed = all(rows[header][j] or rows[header - 1][j] for j in shape.used)
        incomplete = len(set(names) - {""}) < len(names)
        header -= incomplete and completed and not COMMENT.match(rows[header - 1][0])
    return header, True


def read_header(rows: list[Row], shape: Shape) -> tuple[Row, int]:
    """The columns' names, and how many of the rows, from the first, make up the header."""
    names, count = rows[0], 1
    while count < min(MOST_HEADER_ROWS, len(rows) - 1) and _continues_header(
        names, rows[count], rows[count + 1 :], shape
    ):
        names, count = _with_options(names, rows[count]), count + 1
    return names, count


def _continues_header(names: Row, row: Row, below: list[Row], shape: Shape) -> bool:
    """Whether a row holds options, units or descriptions: none of its cells is like the data."""
    signs = 0
    for j, cells in enumerate(zip(*below, strict=True)):
        cell, labels = row[j], {each.casefold() for each in cells if each}
        if not cell:
            signs += j == shape.used[0] and all(cells)
        elif cell.casefold() in labels and not (len(labels) == 1 and "" in cells):  # a tick box
            if is_word(cell) or (is_value(cell) and not _is_shared(names, row, j)):
                return False
        elif is_value(cell):
            if shape.typed[j] and not (cell.isdecimal() and _is_shared(names, row, j)):
                return False
        elif is_word(cell):
            is_new_label = 1 < len(labels) <= filled(list(cells)) / 2
            signs += 2 * shape.typed[j] + is_new_label + (cell == names[j])
        signs += bool(cell) and not names[j] and j > shape.used[0]
    return signs > 1


def _is_shared(names: Row, options: Row, j: int) -> bool:
    """Whether a name stands over several columns."""
    runs_on = j + 1 < len(names) and not names[j + 1] and bool(options[j + 1])
    return runs_on or not names[j] or names.count(names[j]) > 1


def _with_options(names: Row, options: Row) -> Row:
    is_merged = any(left and left == right for left, right in pairwise(names))
    joined, question = [], ""
    for j, (name, option) in enumerate(zip(names, options, strict=True)):
        question = name if name or is_merged else question
        if question and option not in (*NO_OPTION, question) and _is_shared(names, options, j):
            name = f"{question}: {option}"
        joined.append(name or option)
    return joined


def _is_data(row: Row, shape: Shape) -> bool:
    """Whether a row is data, though it starts like a comment."""
    words, values = shape.count_typed(row)
    return shape.is_wide(row) and not words and (values > 0 or shape.has_category(row))


def _first_data_row(rows: list[Row], positions: Positions, shape: Shape) -> int:
    """The first row that could be data, and is not a line like "Year, 2024" above a header."""
    for index, row in enumerate(rows[:LONGEST_PREAMBLE]):
        words, values = shape.count_typed(row)
        if shape.is_wide(row) and words <= values and not COMMENT.match(row[0]):
            ahead = range(index + 1, min(index + LOOK_AHEAD, len(rows) - 1))
            if not any(_opens_table(rows, positions, shape, later) for later in ahead):
                return index
    return 0


def _opens_table(rows: list[Row], positions: Positions, shape: Shape, index: int) -> bool:
    """Whether a row is so plainly a header that nothing above it can be data."""
    row, above = rows[index], rows[:index]
    after_gap = positions[index] > positions[index - 1] + 1
    fullest = all(filled(other) < filled(row) for other in above)
    words, values = shape.count_typed(row)
    if not any(shape.typed):
        return bool(after_gap and fullest)
    unrivalled = after_gap and row not in above and len(above) < 4 and filled(row) >= shape.usual
    return bool(words and not values and (fullest or unrivalled))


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
    if (
        all(not cell or re.fullmatch("(19|20)[0-9]{2}", cell) for cell in row[1:])
        and not any(seen)
        and values > 1
    ):
        return True
    if not words and not values:
        return 2 * sum(seen) < len(seen) or not seen
    if any(seen):
        return False
    numbers = [cell for cell in row if is_value(cell)]
    if words and all(re.fullmatch("(19|20)[0-9]{2}", cell) for cell in numbers):
        return True
    if words and len(set(numbers)) == len(numbers) and _rises(numbers):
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


def _rises(cells: Row) -> bool:
    keys = [(len(cell.partition(".")[0]), cell) for cell in cells]
    return keys == sorted(keys)
