"""Text files: bytes to a grid of cells."""

import codecs
import re
from collections import defaultdict
from dataclasses import replace

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from boundarylab.limits import MAX_ROWS

from .dialect import SPACES, find_quote, find_separator, split_line, usual_width
from .grid import SPARE_ROWS, Grid, check_size
from .spacing import separate_by_tabs
from .table import ReadOptions, TableError
from .wording import quoted, rows_named

SAMPLE_BYTES = 2**18
SAMPLE_LINES = 100
BLOCK_BYTES = 2**22
DOS_END_OF_FILE = b"\x1a"
COMMENT = re.compile(r"\s*(#+|%+|//)\s*")
SEPARATOR_HINT = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=\n)', re.IGNORECASE)
ARFF_ATTRIBUTE = re.compile(rb"""(?im)^[ \t]*@attribute\s+('[^'\n]*'|"[^"\n]*"|[^\s{]+)""")
ARFF_DATA = re.compile(rb"(?im)^@data[ \t]*$")


def read_delimited(data: bytes, options: ReadOptions, notes: list[str]) -> tuple[Grid, ReadOptions]:
    text, encoding = _as_utf8(data.removesuffix(DOS_END_OF_FILE), options.encoding)
    text = _without_arff_preamble(_with_plain_line_ends(text), notes)
    separator = options.separator
    if hint := SEPARATOR_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint[1].decode()

    head = text[:SAMPLE_BYTES].decode(errors="ignore").split("\n")
    head = head[: -1 if len(head) > 1 else None]
    filled = [line for line in head if line.strip()]
    sample = ([line for line in filled if not COMMENT.match(line)] or filled)[:SAMPLE_LINES]
    quote = find_quote(sample)
    separator = separator or find_separator(sample, quote)
    if len(separator) != 1 or not separator.isascii() or separator in "\0\r\n\"'":
        raise TableError(f"{quoted(separator)} cannot be a separator. Choose another.")
    width = usual_width([split_line(line, separator, quote) for line in sample])
    check_size(_count_rows(text, quote), width, with_margins=True)

    text = _without_opening_comments(text, head, separator, width, notes)
    if separator == SPACES:
        text, width = separate_by_tabs(text, quote, width)
    grid = _split(text, "\t" if separator == SPACES else separator, quote, width)
    if encoding not in ("utf-8", "utf-8-sig") and not options.encoding:
        notes.append(f"Read the text as {encoding}. If letters look wrong, set the encoding.")
    return grid, replace(options, sheet=None, separator=separator, encoding=encoding)


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding is None:
        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(data, encoding_era=era, max_bytes=len(data), prefer_superset=True)
        encoding = found["encoding"]
    if encoding is None:
        raise TableError("This is not a text file or a workbook. Save the table as CSV or xlsx.")
    try:
        text = data.decode(encoding).encode()
    except (UnicodeError, LookupError):
        raise TableError(
            f"The file is not {encoding} text. Choose another encoding, or save it as UTF-8."
        ) from None
    name = "utf-8" if data.isascii() and text == data else codecs.lookup(encoding).name
    return text.removeprefix(codecs.BOM_UTF8), name


def _with_plain_line_ends(text: bytes) -> bytes:
    """Every line ends in \\n, and the empty rows that spreadsheets leave at the foot are gone."""
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    end = text.find(b"\n", len(text.rstrip(b",;\t \n")))
    return text + b"\n" if end < 0 else text[: end + 1]


def _without_arff_preamble(text: bytes, notes: list[str]) -> bytes:
    """Weka's list of attributes becomes a header row."""
    head = text[:SAMPLE_BYTES]
    start = ARFF_DATA.search(head) if b"@" in head else None
    if not start or not (names := ARFF_ATTRIBUTE.findall(head, 0, start.start())):
        return text
    notes.append(
        "Took the column names from the ARFF attributes, and skipped the rest above @data."
    )
    header = b",".join(name.strip(b"'\"").replace(b",", b" ") for name in names)
    return b"\n" * head.count(b"\n", 0, start.start()) + header + text[start.end() :]


def _without_opening_comments(
    text: bytes, head: list[str], separator: str, width: int, notes: list[str]
) -> bytes:
    """Empty the comment lines at the top, but for those shaped like a header or a data row."""
    lines, skipped, length = [], [], 0
    for number, line in enumerate(head, 1):
        marker = COMMENT.match(line)
        if line.strip() and not marker:
            break
        length += len(line.encode()) + 1
        if marker and width > 1 and len(split_line(line[marker.end() :], separator)) == width:
            line = line.strip().replace(marker[0].lstrip(), marker[1], separator == SPACES)
        elif marker and (separator != SPACES or len(split_line(line, separator)) != width):
            line = ""
            skipped.append(number)
        lines.append(line + "\n")
    if skipped:
        notes.append(f"Skipped comments in {rows_named(skipped)}.")
    return "".join(lines).encode() + text[length:] if lines else text


def _count_rows(text: bytes, quote: str) -> int:
    """The number of lines; where that passes the limit, only of those that end outside quotes."""
    codes = np.frombuffer(text, np.uint8)
    blocks = [codes[start : start + BLOCK_BYTES] for start in range(0, len(codes), BLOCK_BYTES)]
    lines = sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)
    if lines <= MAX_ROWS + SPARE_ROWS:
        return lines
    rows, open_quote = 0, False
    for block in blocks:
        inside = np.logical_xor.accumulate(block == ord(quote)) ^ open_quote
        rows += int(np.count_nonzero((block == ord("\n")) & ~inside))
        open_quote = inside[-1]
        if rows > MAX_ROWS + SPARE_ROWS:
            break
    return lines if open_quote and rows <= MAX_ROWS else rows


def _split(text: bytes, separator: str, quote: str, width: int) -> Grid:
    """Rows of the usual width are parsed in one pass, then the others, a width at a time."""
    if quote.encode() in text:
        text = _with_sound_quotes(text, separator, quote)
    odd: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def parse(lines: bytes, cells: int) -> pa.Table:
        names = [str(position) for position in range(cells)]
        return arrow_csv.read_csv(
            pa.BufferReader(lines),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char=quote,
                newlines_in_values=quote.encode() in lines,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )

    try:
        table = parse(text, width)
    except pa.ArrowInvalid:
        raise TableError(
            "A row is several megabytes long, so this does not look like a table. "
            "Save it as CSV, with one row a line."
        ) from None
    widths = np.full(len(table) + sum(map(len, odd.values())), width)
    check_size(len(widths), max([width, *odd]), with_margins=True)
    if odd:
        parts = [table]
        for cells, rows in odd.items():
            widths[list(rows)] = cells
            parts.append(parse("\n".join([*rows.values(), ""]).encode(), cells))
        positions = np.concatenate([np.flatnonzero(widths == cells) for cells in (width, *odd)])
        table = pa.concat_tables(parts, promote_options="default").take(np.argsort(positions))
    columns = [pc.utf8_trim_whitespace(column.combine_chunks()) for column in table.columns]
    return Grid([column.fill_null("") for column in columns], widths)


def _with_sound_quotes(text: bytes, separator: str, quote: str) -> bytes:
    """Refuse a quote that is never closed, which would swallow the rows after it."""
    gap, q = f"\\x{ord(separator):02x}", quote
    inside = f"[^{q}]*(?:{q}{q}[^{q}]*)*"
    if f"{separator} {q}".encode() in text[:SAMPLE_BYTES]:  # as in: 1, "a, b"
        text = re.sub(f"(?:^|(?<=[{gap}\n])) *({q}{inside}{q})".encode(), rb"\1", text)
    # A quoted cell either ends at its closing quote or, like "Big" Jim, stays on one line.
    one_line = f"{q}[^{q}\n]*{q}[^{q}{gap}\n][^{gap}\n]*"
    cell = f"(?:{q}{inside}{q} *|{one_line}|[^{q}{gap}\n][^{gap}\n]*|)[{gap}\n]"
    whole = pa.array([text], pa.large_binary())
    if not pc.match_substring_regex(whole, f"^(?:{cell})*$")[0].as_py():
        sound = re.match(f"(?:{cell})*+".encode(), text)
        line = text.count(b"\n", 0, sound.end() if sound else 0) + 1
        raise TableError(
            f"A quotation mark ({quote}) on line {line:,} is never closed, so the rows after it "
            "cannot be told apart. Close or remove it."
        )
    return text
