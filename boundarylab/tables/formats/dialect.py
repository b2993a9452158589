"""Which characters separate and quote a text file's cells, judged from its first lines."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from boundarylab.locale import N_

from ..grid import Row, check_size
from ..numbers import is_number

SPACES = " "
ONE_COLUMN = "\x1f"  # a control character, which no cell holds
# Where two fit equally well, the earlier wins: commas and spaces also occur inside cells.
SEPARATORS = {
    "\t": N_("tab"),
    ";": N_("semicolon"),
    "|": N_("vertical bar"),
    ",": N_("comma"),
    SPACES: N_("spaces"),
    ONE_COLUMN: N_("none (one column)"),
}
UNSPLIT = re.compile(r'[\t;|]|."|".|,(?! )|,$|\d +[-\d]|  ')
QUOTED_CELL = re.compile(r'(?<![^,;|\s])"(?![,;|\t\n])[^"]*+(?:""[^"]*+)*+"(?![^,;|\s])')
SAMPLE_ROWS = 60
LONGEST_SAMPLE_LINE = 50_000
LINES_A_ROW = 10  # on average, at most
LEAST_FIT = 0.3
CELLS_JUDGED = 30


def split_lines(text: str) -> list[str]:
    """The lines, less the empty rows that spreadsheets leave at the foot."""
    end = text.find("\n", len(text.rstrip(",;\t \n")))
    end = len(text) if end < 0 else end
    check_size(text.count("\n", 0, end) // LINES_A_ROW, 1)
    return text[:end].split("\n")


def sample_rows(lines: Iterable[str]) -> list[str]:
    """The first rows, each on one line even where a quoted cell runs over several."""
    text = "\n".join(line[:LONGEST_SAMPLE_LINE] for line in islice(lines, 3 * SAMPLE_ROWS))
    joined = QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    return joined.split("\n")[:SAMPLE_ROWS] if text else []


def split_line(line: str, separator: str, quote: str = '"') -> Row:
    """A line's cells. A quotation mark that does not enclose a whole cell is part of the text."""
    if separator == SPACES:
        line = " ".join(line.split())
    if quote not in line:
        return line.split(separator)
    end = re.escape(separator)
    cell = rf' *"((?:\\"|""|[^"])*)" *?(?={end}|$)'.replace('"', quote)
    cells = re.findall(f"{end}(?:{cell}|([^{end}]*))", separator + line)
    return [re.sub(rf"[\\{quote}]{quote}", quote, inside) or bare for inside, bare in cells]


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells. Titles and notes have one, so those rows do not vote."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_quote(lines: list[str]) -> str:
    text = "\n".join(lines)
    single = re.findall(r"(?m)(?:^|[,;\t]) ?'[^'\n]*'(?=[,;\t]|$)", text)
    return "'" if len(single) > text.count('"') else '"'


def find_separator(lines: list[str], quote: str) -> str:
    if lines[1:] and not re.search(r"[\t;|,]", lines[0]):
        values = [line.strip() for line in lines[1:]]
        if all(is_number(value) and " " not in value for value in values):
            return ONE_COLUMN  # any commas are decimal ones
    text = "".join(lines).replace("\t", "\t ")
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
    tidiness = sum(not UNSPLIT.search(cell) or is_number(cell) for cell in cells) / len(cells)
    if separator != SPACES:
        return evenness * (1 + tidiness) / 2
    if evenness < 1 and width < 4 and not any(map(is_number, cells)):
        return 0.0  # phrases
    return 0.9 * evenness * tidiness
