"""UTF-8 text, with every line ending in \\n, cut into rows and cells."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from boundarylab.limits import MAX_ROWS

from .grid import SPARE_ROWS, Grid, check_size, trim
from .table import TableError

SCAN_BYTES = 2**20
PARSE_BYTES = 2**25
NEWLINE = ord("\n")


def count_rows(text: bytes, quote: str) -> tuple[int, int]:
    """The number of lines, and of rows. Line ends in quotes are sought only past the row limit."""
    codes = np.frombuffer(text, np.uint8)
    blocks = [codes[start : start + SCAN_BYTES] for start in range(0, len(codes), SCAN_BYTES)]
    lines = sum(int(np.count_nonzero(block == NEWLINE)) for block in blocks)
    if lines <= MAX_ROWS + SPARE_ROWS:
        return lines, lines
    rows, open_quote = 0, False
    for block in blocks:
        inside = np.logical_xor.accumulate(block == ord(quote)) ^ open_quote
        rows += int(np.count_nonzero((block == NEWLINE) & ~inside))
        open_quote = inside[-1]
        if rows > MAX_ROWS + SPARE_ROWS:
            break
    return lines, lines if open_quote else rows


def split_cells(text: bytes, separator: str, quote: str, width: int, lines: int) -> Grid:
    """Rows of the usual width are parsed in one pass, then the others, a width at a time."""
    odd: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def parse(rows: bytes, cells: int) -> pa.Table:
        names = [str(position) for position in range(cells)]
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(rows),
                arrow_csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=PARSE_BYTES
                ),
                arrow_csv.ParseOptions(
                    delimiter=separator,
                    quote_char=quote,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=set_aside,
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            _check_quotes(text, separator, quote)
            raise TableError(
                "The text cannot be cut into rows. Save the table as CSV, with one row a line."
            ) from None

    table = parse(text, width)
    widths = np.full(len(table) + sum(map(len, odd.values())), width)
    if len(widths) != lines:
        _check_quotes(text, separator, quote)
    check_size(len(widths), max([width, *odd]), with_margins=True)
    if odd:
        parts, groups = [table], dict(odd)
        for cells, rows in groups.items():
            widths[list(rows)] = cells
            parts.append(parse("\n".join(["", *rows.values(), ""]).encode(), cells)[1:])
        positions = np.concatenate([np.flatnonzero(widths == cells) for cells in (width, *groups)])
        table = pa.concat_tables(parts, promote_options="default").take(np.argsort(positions))
    return Grid([_trimmed(column) for column in table.columns], widths)


def without_space_before_quotes(text: bytes, separator: str, quote: str) -> bytes:
    """The parser sees quotes only at the very start of a cell, and people type: 1, "a, b"."""
    pattern = f"(?:^|(?<=[{re.escape(separator)}\n])) *({_in_quotes(quote)})"
    return re.sub(pattern.encode(), rb"\1", text)


def _in_quotes(quote: str) -> str:
    return '"[^"]*(?:""[^"]*)*"'.replace('"', quote)


def _check_quotes(text: bytes, separator: str, quote: str) -> None:
    """Refuse a quote that is never closed, which would swallow the rows after it."""
    ends = f"\\x{ord(separator):02x}\n"
    # A quoted cell either ends at its closing quote or, like "Big" Jim, stays on one line.
    unquoted = f"[^{quote}{ends}][^{ends}]*"
    partly_quoted = f"{quote}[^{quote}\n]*{quote}{unquoted}"
    cell = f"(?:{_in_quotes(quote)} *|{partly_quoted}|{unquoted}|)[{ends}]"
    whole = pa.array([text], pa.large_binary())
    if not pc.match_substring_regex(whole, f"^(?:{cell})*$")[0].as_py():
        sound = re.match(f"(?:{cell})*+".encode(), text)
        line = text.count(b"\n", 0, sound.end() if sound else 0) + 1
        raise TableError(
            f"A quotation mark ({quote}) on line {line:,} is never closed, so the rows after it "
            "cannot be told apart. Close or remove it."
        )


def _trimmed(column: pa.ChunkedArray) -> pa.StringArray:
    cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    cells = cells.fill_null("") if cells.null_count else cells
    return trim(cells)
