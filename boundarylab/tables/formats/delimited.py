"""Text with one row a line: separated by a character, or aligned in columns."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from boundarylab.limits import MAX_BYTES
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, quoted

from ..grid import Grid, RawTable, Row, check_size
from ..layout import find_table
from ..numbers import is_number
from ..table import ReadOptions, TableError
from . import dialect
from .dialect import ONE_COLUMN, SPACES, split_line
from .orange import read_orange

COMMENT = re.compile(r"\s*(#+|%+|//)\s*")
SEPARATOR_HINT = re.compile(r'(?i)"?sep=([ -~\t])"?[,;\t]*')
WRAPPED = re.compile(r'"[^,;\t]*[,;\t].*"')  # by a spreadsheet that opened it as one column
LARGEST_ALIGNED = 2**24  # characters

csv.field_size_limit(MAX_BYTES)


def read_delimited(text: str, options: ReadOptions) -> RawTable:
    lines, separator = dialect.split_lines(text), options.separator
    if hint := SEPARATOR_HINT.fullmatch(lines[0]):
        lines[0], separator = "", separator or hint[1]
    sample = dialect.sample_rows(
        line for line in lines if line.strip() and not COMMENT.match(line)
    ) or dialect.sample_rows(filter(str.strip, lines))
    quote = dialect.find_quote(sample)
    separator = separator or dialect.find_separator(sample, quote)
    if len(separator) != 1 or separator in "\0\r\n\"'":
        raise TableError(_("{mark} cannot be a separator. Choose another.", mark=quoted(separator)))
    wrapped = sample and all(map(WRAPPED.fullmatch, sample))
    if wrapped and separator == ONE_COLUMN and not options.separator:
        raw = read_delimited(re.sub('(?m)^"|"$', "", text).replace('""', '"'), options)
        raw.notes.append(_("Each row was wrapped in quotes as one cell, and is read without them."))
        return raw

    sampled = [split_line(line, separator, quote) for line in sample]
    width, stray_quotes = dialect.usual_width(sampled), list[int]()
    check_size(1, width, with_margins=True)
    uneven = separator == SPACES and any(len(row) != width for row in sampled)
    rows = (uneven and _cut_at_gutters(lines)) or _split(
        lines, separator, quote, width, stray_quotes
    )
    grid, detected = Grid.of(rows), replace(options, sheet=None, separator=separator, decimal=None)
    raw = read_orange(grid, detected) or find_table(grid, detected)
    if stray_quotes:
        raw.notes.append(
            ngettext(
                "A quotation mark on line {lines} encloses no cell, so it is read as text.",
                "Quotation marks on lines {lines} enclose no cell, so they are read as text.",
                len(stray_quotes),
                lines=listed(stray_quotes, quote=False),
            )
        )
    return raw


def _split(
    lines: list[str], separator: str, quote: str, width: int, stray_quotes: list[int]
) -> Iterator[Row]:
    """The rows. Adds to `stray_quotes` the lines whose quotation marks are only text."""
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    padded = separator == SPACES or any(f"{separator} {quote}" in line for line in lines[:1000])
    at, reader = 0, None
    while at < len(lines):
        line, used = lines[at], 1
        if marker := separator == SPACES and COMMENT.match(line):
            names = split_line(line[marker.end() :], separator, quote)
            row, reader = [marker[1] + names[0], *names[1:]], None
            row = row if len(row) == width else [line]
        elif quote not in line and not padded:
            row, reader = line.split(separator), None
        else:
            reader = reader or csv.reader(
                (lines[each] + "\n" for each in range(at, len(lines))),
                delimiter=separator,
                quotechar=quote,
                skipinitialspace=padded,
                strict=True,
            )
            try:
                before = reader.line_num
                row, used = next(reader), reader.line_num - before
                if used > 1 and _are_rows(lines[at : at + used], separator, quote, width):
                    raise csv.Error
            except csv.Error:
                row, used, reader = split_line(line, separator, quote), 1, None
                stray_quotes += [at + 1] * any(cell.startswith(quote) for cell in row)
        if separator == "\t" and len(row) - row.count("") == width < len(row):
            row = list(filter(None, row))  # tabs were doubled to line the columns up
        at += used
        yield row


def _are_rows(lines: list[str], separator: str, quote: str, width: int) -> bool:
    """Whether lines that two quotation marks seem to join are whole rows, as with ditto marks."""
    rows = [split_line(line, separator, quote) for line in lines if line]
    if any(len(row) != width for row in rows):
        return False
    numbers = {tuple(is_number(cell.strip()) for cell in row) for row in rows}
    dittos = quote in rows[0] and quote in rows[-1]
    return dittos or len(rows) > 3 or (len(numbers) == 1 and any(numbers.pop()))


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
    return None if not cuts or any("  " in cell.strip() for row in rows for cell in row) else rows
