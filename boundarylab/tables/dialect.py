"""Which character separates a text file's cells, judged from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from .numbers import is_number

SPACES = " "
ONE_COLUMN = "\x1f"  # a control character, which no cell holds
# Where two fit equally well, the earlier wins: commas and spaces also occur inside cells.
SEPARATORS = {
    "\t": "tab",
    ";": "semicolon",
    "|": "vertical bar",
    ",": "comma",
    SPACES: "spaces",
    ONE_COLUMN: "none (one column)",
}
UNSPLIT = re.compile(r'[\t;|"]|,(?! )|,$|\d +[-\d]|  ')
QUOTED_CELL = re.compile(r'(?<![^,;|\s])"[^"]*+(?:""[^"]*+)*+"(?![^,;|\s])')
SAMPLE_ROWS = 60
LEAST_FIT = 0.3
CELLS_JUDGED = 30


def sample_rows(lines: Iterable[str]) -> list[str]:
    """The first rows, each on one line even where a quoted cell runs over several."""
    text = "\n".join(islice(lines, 3 * SAMPLE_ROWS))
    joined = QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    return joined.split("\n")[:SAMPLE_ROWS] if text else []


def split_line(line: str, separator: str, quote: str = '"') -> list[str]:
    if separator == SPACES:
        line = " ".join(line.split())
    try:
        return next(csv.reader([line], delimiter=separator, quotechar=quote, skipinitialspace=True))
    except csv.Error:  # an enormous cell
        return [line]


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells. Titles and notes have one, so those rows do not vote."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_quote(lines: list[str]) -> str:
    text = "\n".join(lines)
    if "'" not in text:
        return '"'
    single = re.findall(r"(?m)(?:^|[,;\t]) ?'[^'\n]*'(?=[,;\t]|$)", text)
    return "'" if len(single) > text.count('"') else '"'


def find_separator(lines: list[str], quote: str) -> str:
    if lines[1:] and not re.search(r"[\t;|,]", lines[0]):
        values = [line.strip() for line in lines[1:]]
        if all(is_number(value) and " " not in value for value in values):
            return ONE_COLUMN  # any commas are decimal ones
    text = "".join(lines)
    fits = {mark: _fit(lines, mark, quote) for mark in SEPARATORS if mark in text}
    best = max(fits, key=fits.__getitem__, default=ONE_COLUMN)
    return best if fits.get(best, 0) >= LEAST_FIT else ONE_COLUMN


def _fit(lines: list[str], separator: str, quote: str) -> float:
    """From 0 to 1: how evenly the lines split, and into cells that need no more splitting."""
    rows = [split_line(line, separator, quote) for line in lines]
    width = usual_width(rows)
    if width == 1:
        return 0.0
    evenness = sum(1 if len(row) == width else 0.5 * (len(row) > 1) for row in rows) / len(rows)
    cells = [cell.strip() for row in rows[-10:] for cell in row[:CELLS_JUDGED]]
    tidiness = sum(_is_tidy(cell) for cell in cells) / len(cells)
    if separator != SPACES:
        return evenness * (1 + tidiness) / 2
    if evenness < 1 and width < 4 and not any(map(is_number, cells)):
        return 0.0  # phrases
    return 0.9 * evenness * tidiness


def _is_tidy(cell: str) -> bool:
    return not UNSPLIT.search(cell) or is_number(cell)
