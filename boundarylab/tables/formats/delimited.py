"""Text with one row a line: separated by a character, or aligned in columns."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, islice, pairwise, zip_longest
from statistics import fmean, multimode

import numpy as np
import pyarrow as pa
from pyarrow import csv

from boundarylab.limits import MAX_ROWS
from boundarylab.locale import N_, _
from boundarylab.locale.formats import quoted

from ..grid import SAMPLE_ROWS, SPARE_COLUMNS, SPARE_ROWS, Grid, RawTable, Row, check_size
from ..layout import Layout
from ..parsing import NUMBER
from ..table import ReadOptions, TableError
from .declared import read_orange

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
COMMENT = re.compile(r"\s*(#+|%+|//)\s*")
SEPARATOR_HINT = re.compile(r'(?i)"?sep=([ -~\t])"?[,;\t]*(?=\n)')
WRAPPED = re.compile(r'"[^,;\t]*[,;\t].*"')  # by a spreadsheet that opened it as one column
LONGEST_SAMPLE_LINE, LARGEST_ALIGNED = 50_000, 2**24  # characters
LEAST_FIT, CELLS_JUDGED = 0.3, 30


def read_delimited(text: str, options: ReadOptions) -> RawTable:
    mark = options.separator
    if hint := SEPARATOR_HINT.match(text):
        text, mark = text[hint.end() :], mark or hint[1]
    lines = (line[0][:LONGEST_SAMPLE_LINE] for line in re.finditer(r"(?m)^.*?\S.*", text))
    sample = list(islice(filterfalse(COMMENT.match, lines), 3 * SAMPLE_ROWS))
    head = "\n".join(sample) or text[:LONGEST_SAMPLE_LINE]
    singles = re.findall(r"(?m)(?:^|[,;\t]) ?'[^'\n]*'(?=[,;\t]|$)", head)
    quote = "'" if len(singles) > head.count('"') else '"'
    mark = mark or _find_separator(head, quote)
    if len(mark) != 1 or mark in "\0\r\n\"'":
        raise TableError(_("{mark} cannot be a separator. Choose another.", mark=quoted(mark)))
    if mark == ONE_COLUMN != options.separator and sample and all(map(WRAPPED.fullmatch, sample)):
        raw = read_delimited(re.sub('(?m)^"|"$', "", text).replace('""', '"'), options)
        raw.notes.append(_("Each row was wrapped in quotes as one cell, and is read without them."))
        return raw

    sampled, width = _sample(head, mark, quote)
    rows = _cut_at_gutters(text) if mark == SPACES and {*map(len, sampled)} != {width} else None
    is_tidy = mark in ",;\t|" and quote == '"' and not re.search(r'" | "|\\"', head)
    grid = _split_tidy(text, mark, width) if is_tidy else None
    grid = grid or Grid.of(rows or _split(text, mark, quote, width))
    options = replace(options, sheet=None, separator=mark, decimal=None)
    return read_orange(grid, options) or Layout(grid, options).table()


def _split_tidy(text: str, mark: str, width: int) -> Grid | None:
    """The quick way, where every line is one row of the usual width, but for titles."""
    lines, widths = text.split("\n", SAMPLE_ROWS), np.full(text.count("\n") + 1, width)
    check_size(min(len(widths), MAX_ROWS) - SPARE_ROWS, width - SPARE_COLUMNS)
    for at, line in enumerate(lines[:SAMPLE_ROWS]):
        widths[at] = width if '"' in line else line.count(mark) + 1
        lines[at] += mark * (width - widths[at])
    types = dict.fromkeys(map(str, range(width)), pa.string())
    reading = csv.ReadOptions(column_names=list(types), use_threads=False)
    parsing = csv.ParseOptions(delimiter=mark, newlines_in_values=True)
    converting = csv.ConvertOptions(check_utf8=False, column_types=types)
    with suppress(pa.ArrowInvalid):
        table = csv.read_csv(pa.py_buffer("\n".join(lines).encode()), reading, parsing, converting)
        if len(table) == len(widths):
            return Grid([column.combine_chunks() for column in table.columns], widths)
    return None


def _split(text: str, mark: str, quote: str, width: int = 0) -> Iterator[Row]:
    """The rows. A quotation mark that does not enclose a whole cell is part of the text."""
    end = r" \t" if mark == SPACES else re.escape(mark)
    start = r'"(?!\t)' if mark == "\t" else '"'  # before a tab, it is a ditto mark
    enclosed = rf' *{start}((?:""|[^"]++)*+|(?:\\"|[^"])*+)" *?(?![^{end}\n])'
    cell = rf"(?:{enclosed}|([^{end}\n]*))".replace('"', quote)
    cells = re.compile(f"[{end}]{'+' * (mark == SPACES)}{cell}")
    escaped = re.compile(rf"{quote}{quote}|\\{quote}(?!{quote})")

    def split(line: str) -> Row:
        if mark == SPACES and (marker := COMMENT.match(line)):  # perhaps names, as in "# x y"
            line = marker[1] + line[marker.end() :]
        row = line.split(None if mark == SPACES else mark)
        if quote in line and not (len(row) == width and row.count(quote) > 1):  # not ditto marks
            found = cells.findall(mark + (line.strip() if mark == SPACES else line))
            row = [bare or escaped.sub(quote, inside) for inside, bare in found]
        if mark == "\t" and len(row) > width == len(row) - row.count(""):
            return list(filter(None, row))  # tabs doubled to line columns up
        return [marker.string] if mark == SPACES and marker and len(row) != width else row

    for record in re.finditer(rf"([^\n{quote}]*+|{cell}(?:[{end}]{cell})*+)\n", text + "\n"):
        rows = list(map(split, record[1].split("\n"))) if "\n" in record[1] else []
        yield from rows if _are_whole(rows, quote, width) else [split(record[1])]


def _are_whole(rows: list[Row], quote: str, width: int) -> bool:
    """Whether the lines between two quotation marks are rows, and not parts of one cell."""
    if not rows or any(len(row) != width for row in rows if row != [""]):
        return False
    numbers = {tuple(bool(NUMBER.match(cell.strip())) for cell in row) for row in rows if row[1:]}
    alike = len(numbers) == 1 and any(numbers.pop())
    return len(rows) > 3 or alike or (quote in rows[0] and quote in rows[-1])


def _cut_at_gutters(text: str) -> list[Row] | None:
    """Aligned cells may be empty or hold spaces, if blank gutters run down the whole table."""
    lines = text.expandtabs().split("\n")
    aligned = [line for line in lines if "  " in line.strip()]
    is_large = max(map(len, lines)) * len(lines) > LARGEST_ALIGNED
    if 2 * len(aligned) < sum(map(bool, lines)) or is_large:
        return None
    overlaid = "".join(map(max, zip_longest(*aligned, fillvalue=" ")))
    # A gutter of one space with nothing after it in the header lies inside a cell.
    spans = [found.span() for found in re.finditer(r"\S+", overlaid)][1:]
    cuts = [at for at, end in spans if overlaid[at - 2] == " " or aligned[0][at:end].strip()]
    rows = []
    for line in lines:
        own = [] if any(line[cut - 1 : cut].strip() for cut in cuts) else cuts  # none in a title
        rows.append([line[start:end].strip() for start, end in pairwise([0, *own, None])])
    return rows if cuts and not any("  " in cell.strip() for row in rows for cell in row) else None


def _sample(head: str, mark: str, quote: str) -> tuple[list[Row], int]:
    """The first rows, and their commonest width. Titles and notes have one cell, and no vote."""
    rows = list(islice(_split(head, mark, quote), SAMPLE_ROWS))
    return rows, max(multimode(len(row) for row in rows if len(row) > 1), default=1)


def _find_separator(head: str, quote: str) -> str:
    name, *values = map(str.strip, head.split("\n"))
    are_numbers = values and all(NUMBER.match(value) and " " not in value for value in values)
    if are_numbers and not re.search(r"[\t;|,]", name):
        return ONE_COLUMN  # any commas are decimal ones
    fits = {mark: _fit(head, mark, quote) for mark in SEPARATORS if mark in f"{head} "}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= LEAST_FIT else ONE_COLUMN


def _fit(head: str, mark: str, quote: str) -> float:
    """From 0 to 1: how evenly the lines split, and into cells that need no more splitting."""
    rows, width = _sample(head, mark, quote)
    evenness = fmean(1 if len(row) == width else 0.5 * (len(row) > 1) for row in rows)
    cells = [cell.strip() for row in rows[-10:] for cell in row[:CELLS_JUDGED]]
    are_phrases = evenness < 1 and width < 4 and not any(map(NUMBER.match, cells))
    if width == 1 or not cells or (mark == SPACES and are_phrases):
        return 0.0
    tidiness = fmean(bool(NUMBER.match(cell) or not UNSPLIT.search(cell)) for cell in cells)
    return evenness * (0.9 * tidiness if mark == SPACES else (1 + tidiness) / 2)
