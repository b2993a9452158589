"""Text with one row a line: separated by a character, or aligned in columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from boundarylab.limits import MAX_BYTES, MAX_ROWS
from boundarylab.locale import N_, _
from boundarylab.locale.formats import quoted

from ..grid import SPARE_COLUMNS, SPARE_ROWS, Grid, RawTable, Row, check_size
from ..layout import find_table
from ..numbers import is_number
from ..table import ReadOptions, TableError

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
LEAST_FIT = 0.3
CELLS_JUDGED = 30
COMMENT = re.compile(r"\s*(#+|%+|//)\s*")
SEPARATOR_HINT = re.compile(r'(?i)"?sep=([ -~\t])"?[,;\t]*')
WRAPPED = re.compile(r'"[^,;\t]*[,;\t].*"')  # by a spreadsheet that opened it as one column
LARGEST_ALIGNED = 2**24  # characters

csv.field_size_limit(MAX_BYTES)


def read_delimited(text: str, options: ReadOptions) -> RawTable:
    lines, separator = text.split("\n"), options.separator
    if hint := SEPARATOR_HINT.fullmatch(lines[0]):
        lines[0], separator = "", separator or hint[1]
    uncommented = (line for line in lines if line.strip() and not COMMENT.match(line))
    sample = _sample(uncommented) or _sample(filter(str.strip, lines))
    singles = re.findall(r"(?m)(?:^|[,;\t]) ?'[^'\n]*'(?=[,;\t]|$)", "\n".join(sample))
    quote = "'" if len(singles) > "".join(sample).count('"') else '"'
    separator = separator or _find_separator(sample, quote)
    if len(separator) != 1 or separator in "\0\r\n\"'":
        raise TableError(_("{mark} cannot be a separator. Choose another.", mark=quoted(separator)))
    wrapped = sample and all(map(WRAPPED.fullmatch, sample))
    if wrapped and separator == ONE_COLUMN and not options.separator:
        raw = read_delimited(re.sub('(?m)^"|"$', "", text).replace('""', '"'), options)
        raw.notes.append(_("Each row was wrapped in quotes as one cell, and is read without them."))
        return raw

    sampled = [_split_line(line, separator, quote) for line in sample]
    width = _usual_width(sampled)
    uneven = separator == SPACES and any(len(row) != width for row in sampled)
    rows = _cut_at_gutters(lines) if uneven else None
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    odd_quotes = quote != '"' or re.search(r'" | "|\\"', text[:LONGEST_SAMPLE_LINE])
    is_tidy = separator in ",;\t|" and not odd_quotes and not hint
    grid = _split_tidy(text, separator, len(lines), width) if is_tidy else None
    grid = grid or Grid.of(rows or _split(lines, separator, quote, width))
    return find_table(grid, replace(options, sheet=None, separator=separator, decimal=None))


def _split_tidy(text: str, separator: str, count: int, width: int) -> Grid | None:
    """The quick way, where every line is one row of the usual width, but for titles."""
    check_size(min(count, MAX_ROWS) - SPARE_ROWS, width - SPARE_COLUMNS)
    lines, widths = text.split("\n", SAMPLE_ROWS), np.full(count, width)
    for at, line in enumerate(lines[:SAMPLE_ROWS]):
        widths[at] = width if '"' in line else line.count(separator) + 1
        lines[at] += separator * (width - widths[at])
    types = dict.fromkeys(map(str, range(width)), pa.string())
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader("\n".join(lines).encode()),
            arrow_csv.ReadOptions(column_names=list(types), use_threads=False),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            arrow_csv.ConvertOptions(check_utf8=False, column_types=types),
        )
    except pa.ArrowInvalid:
        return None
    columns = [column.combine_chunks() for column in table.columns]
    return Grid(columns, widths) if len(table) == count else None


def _split(lines: list[str], separator: str, quote: str, width: int) -> Iterator[Row]:
    at = 0
    while at < len(lines):
        line, used = lines[at], 1
        row = line.split(None if separator == SPACES else separator)
        has_dittos = quote in line and len(row) == width and row.count(quote) > 1
        if separator == SPACES and (marker := COMMENT.match(line)):
            names = _split_line(marker[1] + line[marker.end() :], separator, quote)
            row = names if len(names) == width else [line]
        elif quote in line and not has_dittos:
            row, used = _quoted_row(lines, at, separator, quote, width)
        if separator == "\t" and len(row) > width == len(row) - row.count(""):
            row = list(filter(None, row))  # tabs doubled to line columns up
        at += used
        yield row


def _quoted_row(lines: list[str], at: int, mark: str, quote: str, width: int) -> tuple[Row, int]:
    """A row, and the number of its lines. Stray quotation marks do not join whole rows."""
    ahead = (lines[each] + "\n" for each in range(at, len(lines)))
    padded = mark == SPACES or f"{mark} {quote}" in lines[at]
    reader = csv.reader(
        ahead, delimiter=mark, quotechar=quote, skipinitialspace=padded, strict=True
    )
    with suppress(csv.Error):
        row, used = next(reader), reader.line_num
        if used == 1:
            return row, 1
        rows = [_split_line(line, mark, quote) for line in lines[at : at + used] if line]
        numbers = {tuple(is_number(cell.strip()) for cell in each) for each in rows}
        alike = len(rows) > 3 or (len(numbers) == 1 and any(numbers.pop()))
        dittos = quote in rows[0] and quote in rows[-1]
        if not (alike or dittos) or any(len(each) != width for each in rows):
            return row, used
    return _split_line(lines[at], mark, quote), 1


def _cut_at_gutters(lines: list[str]) -> list[Row] | None:
    """Aligned cells may be empty or hold spaces, if blank gutters run down the whole table."""
    lines = [line.expandtabs() for line in lines]
    longest = max(map(len, lines))
    aligned = [line for line in lines if "  " in line.strip()]
    if 2 * len(aligned) < sum(map(bool, lines)) or longest * len(lines) > LARGEST_ALIGNED:
        return None
    letters = np.array(aligned, dtype=f"U{longest}").view(np.uint32).reshape(-1, longest)
    used = letters.max(axis=0) > ord(" ")
    starts = np.flatnonzero(used & ~np.append(False, used[:-1])).tolist()
    # A gutter of one space with nothing after it in the header lies inside a cell.
    spans = pairwise([*starts[1:], longest])
    cuts = [start for start, end in spans if not used[start - 2] or aligned[0][start:end].strip()]
    rows = [
        [line]  # a title, which runs across the gutters
        if any(line[cut - 1 : cut].strip() for cut in cuts)
        else [line[start:end].strip() for start, end in pairwise([0, *cuts, longest])]
        for line in lines
    ]
    fits = cuts and not any("  " in cell.strip() for row in rows for cell in row)
    return rows if fits else None


def _sample(lines: Iterator[str]) -> list[str]:
    """The first rows, each on one line even where a quoted cell runs over several."""
    text = "\n".join(line[:LONGEST_SAMPLE_LINE] for line in islice(lines, 3 * SAMPLE_ROWS))
    joined = QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    return joined.split("\n")[:SAMPLE_ROWS] if text else []


def _split_line(line: str, separator: str, quote: str = '"') -> Row:
    """A line's cells. A quotation mark that does not enclose a whole cell is part of the text."""
    if separator == SPACES:
        line = " ".join(line.split())
    if quote not in line:
        return line.split(separator)
    end = re.escape(separator)
    cell = rf' *"(?!\t)((?:\\"|""|[^"])*)" *?(?={end}|$)'.replace('"', quote)
    cells = re.findall(f"{end}(?:{cell}|([^{end}]*))", separator + line)
    return [re.sub(rf"[\\{quote}]{quote}", quote, inside) or bare for inside, bare in cells]


def _usual_width(rows: list[Row]) -> int:
    """The commonest number of cells. Titles and notes have one, so those rows do not vote."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _find_separator(lines: list[str], quote: str) -> str:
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
    rows = [_split_line(line, separator, quote) for line in lines]
    width = _usual_width(rows)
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
