"""Which of a file's first rows name the columns, judged by how the rows of data look."""

import re
from collections import Counter
from itertools import compress, pairwise
from statistics import median_high

from engine.arrays import Ints

from .grid import Grid, Row
from .parsing import BOUNDS, DATE, NO_VALUE, NUMBER

COMMENT = re.compile(r"^(?:[#%]+|//)(?: |[-=#%]{2})")
ROWS_JUDGED, LOOK_AHEAD, MOST_HEADER_ROWS = 20, 10, 4
QUESTION_CODE = re.compile(r"Q(ID)?\d[\w.#]*")  # Qualtrics' name, over the question itself
NO_OPTION = ("", "Response", "Open-Ended Response")  # under SurveyMonkey's plain questions


def is_value(cell: str) -> bool:
    return bool(cell.isdecimal() or NUMBER.match(cell.lstrip(BOUNDS)) or re.match(DATE, cell))


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_VALUE and not is_value(cell)


class Shape:
    """What the rows of data look like, so that other rows can be told from them."""

    def __init__(self, grid: Grid, positions: Ints) -> None:
        self.grid, self.positions, sample = grid, positions, grid.rows(positions)
        rows = [row for row in sample if sum(map(bool, row)) > 1 and not COMMENT.match(row[0])]
        rows = (rows or sample)[1:] or rows or sample
        self.usual = median_high(sum(map(bool, row)) for row in rows[-ROWS_JUDGED:])  # filled cells
        self.used = [j for j in range(len(rows[0])) if any(row[j] for row in rows[-ROWS_JUDGED:])]
        self.typed: list[bool] = []  # for each column, whether it holds numbers or dates
        self.categories: list[set[str]] = []  # for each column, the words that recur in it
        for cells in zip(*rows, strict=True):
            values = [is_value(c) for c in cells[-ROWS_JUDGED:] if c.lower() not in NO_VALUE]
            self.typed.append(2 * sum(values) >= len(values) > 0)
            recurring = (cell for cell, count in Counter(cells).items() if count > 1)
            self.categories.append(set() if self.typed[-1] else set(filter(is_word, recurring)))

    def lines(self, positions: Ints) -> list["Line"]:
        return [Line(self, *row) for row in zip(positions, self.grid.rows(positions), strict=True)]


class Line:
    """A row that is not empty, compared with the rows of data."""

    def __init__(self, shape: Shape, at: int, cells: Row) -> None:
        self.at, self.cells, self.text = at, cells, next(filter(None, cells))
        self.filled, self.after_gap = shape.grid.filled[at], not shape.grid.filled[max(at - 1, 0)]
        self.is_full, self.is_comment = self.filled >= shape.usual, bool(COMMENT.match(cells[0]))
        self.is_wide = (2 * self.filled > shape.usual or self.filled > 3) and not self.is_comment
        self.has_category = any(map(set.__contains__, shape.categories, cells))
        typed = [cell for cell in compress(cells, shape.typed) if cell.lower() not in NO_VALUE]
        self.values = sum(map(is_value, typed))  # in the columns of numbers and dates
        self.words = len(typed) - self.values


def find_header(lines: list[Line], shape: Shape) -> int | None:
    """The index of the header's first line, if there is a header."""
    opens = []  # whether each line is plainly a header, so that "Year, 2024" above it is no data
    for i, line in enumerate(lines[:-1]):
        fullest = all(other.filled < line.filled for other in lines[:i])
        is_new = i < 4 and line.is_full and all(other.cells != line.cells for other in lines[:i])
        is_wordy = line.words and not line.values and (fullest or (line.after_gap and is_new))
        opens.append(is_wordy if any(shape.typed) else line.after_gap and fullest)
    data = (i for i, line in enumerate(lines) if line.is_wide and line.words <= line.values)
    first = next((i for i in data if not any(opens[i + 1 : i + LOOK_AHEAD])), 0)

    def rank(index: int) -> tuple[int, ...]:
        """The line that names most columns; then one after a gap, as under a title."""
        named = sum(bool(lines[index].cells[j]) or j == 0 for j in shape.used)
        return named, lines[index].at - index, -max(lines[index].filled - named, 0), -index

    header = max((index for index in range(first) if lines[index].is_wide), key=rank, default=first)
    line, upper = lines[header], lines[header - 1]
    if header == first and not _names_columns(line, lines[first + 1 :], shape):
        is_named = first and upper.is_full and not (upper.values or upper.has_category)
        return first - 1 if is_named else None  # as in "# height, weight"
    # Names that repeat or leave gaps are options, under the questions in the row above.
    is_ambiguous = len({line.cells[j] for j in shape.used} - {""}) < len(shape.used)
    completes = upper.filled > 1 and all(line.cells[j] or upper.cells[j] for j in shape.used)
    adjoins = upper.at + 1 == line.at and not upper.is_comment
    return header - bool(is_ambiguous and completes and adjoins)


def _names_columns(line: Line, lines: list[Line], shape: Shape) -> bool:
    """Whether a row that could be data is a header, such as "name,2023,2024" or "outlook,play"."""
    if not (below := [other.cells for other in lines if other.cells != line.cells]):
        return not any(map(is_value, line.cells))
    seen = []  # whether each word recurs below. A tick box repeats its name, so says nothing.
    for cell, typed, *rest in zip(line.cells, shape.typed, *below, strict=True):
        if cell and not typed and (labels := set(map(str.casefold, rest))) != {"", cell.casefold()}:
            seen.append(cell.casefold() in labels)
    if not line.words and not line.values:
        return 2 * sum(seen) < len(seen) or not seen

    def counts_up(row: Row) -> bool:
        """Whether its numbers could be names: years, 0 1 2, or wavelengths beside words."""
        cells = list(filter(is_value, row))
        keys = [(len(cell.partition(".")[0]), cell) for cell in cells]
        are_years = len(cells) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
        counts = cells[2:] and cells in ([str(n + k) for n in range(len(cells))] for k in (0, 1))
        return are_years or (keys == sorted(set(keys)) if line.words else bool(counts))

    return not any(seen) and counts_up(line.cells) and not counts_up(below[0])


def read_header(rows: list[Row], shape: Shape) -> tuple[Row, int]:
    """The columns' names, and how many of the rows, from the first, make up the header."""
    names, count = rows[0], 1
    rows = rows[: rows.index(names, 1)] if names in rows[1:] else rows  # files joined end to end
    while count < min(MOST_HEADER_ROWS, len(rows) - 1) and _continues(names, rows[count:], shape):
        was_merged = any(left and left == right for left, right in pairwise(names))
        joined, question = [], ""
        for j, (name, option) in enumerate(zip(names, rows[count], strict=True)):
            question = name if name or was_merged else question
            needs_more = _is_shared(names, rows[count], j) or QUESTION_CODE.fullmatch(name)
            adds = question and needs_more and option not in (*NO_OPTION, question)
            joined.append(f"{question}: {option}" if adds else name or option)
        names, count = joined, count + 1
    return names, count


def _continues(names: Row, rows: list[Row], shape: Shape) -> bool:
    """Whether the first row holds options, units or descriptions. No cell of it may be like the
    data, and it takes two signs, or one strong one, that it is not."""
    lacks_id = not rows[0][shape.used[0]] and all(row[shape.used[0]] for row in rows[1:])
    signs = int(lacks_id and not all(names[j] for j in shape.used))
    for j, (cell, *below) in enumerate(zip(*rows, strict=True)):
        labels = {each.casefold() for each in below if each}
        is_tick_box = len(labels) == 1 and "" in below
        recurs = is_word(cell) and cell.casefold() in labels and not is_tick_box
        if recurs or (is_value(cell) and not (cell.isdecimal() and _is_shared(names, rows[0], j))):
            return False
        if is_word(cell) and (shape.typed[j] or 1 < len(labels) <= sum(map(bool, below)) / 2):
            is_prose = len(cell.split()) > 2 and all(len(cell) > 2 * len(each) for each in labels)
            signs += 1 + (shape.typed[j] or cell in NO_OPTION or cell.endswith("?") or is_prose)
        signs += bool(cell) and (cell == names[j] or (j > shape.used[0] and not names[j]))
    return signs > 1


def _is_shared(names: Row, options: Row, j: int) -> bool:
    """Whether a name stands over several columns."""
    runs_on = j + 1 < len(names) and not names[j + 1] and bool(options[j + 1])
    return runs_on or not names[j] or names.count(names[j]) > 1
