"""Text files: bytes to a grid of cells."""

import codecs
import re
from dataclasses import replace

import chardet
import numpy as np
import pyarrow as pa

from boundarylab.locale.formats import quoted, rows_named

from .dialect import (
    ONE_COLUMN,
    SPACES,
    find_quote,
    find_separator,
    sample_rows,
    split_line,
    usual_width,
)
from .grid import Grid, check_size
from .spacing import separate_by_tabs
from .splitting import count_rows, split_cells, without_space_before_quotes
from .table import ReadOptions, TableError

HEAD_BYTES = 2**18
HEAD_LINES = 1_000
NEAR_TIE = 0.01
DOS_END_OF_FILE = b"\x1a"
COMMENT = re.compile(r"\s*(#+|%+|//)\s*")
SEPARATOR_HINT = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=\n)', re.IGNORECASE)
ARFF_ATTRIBUTE = re.compile(rb"""(?im)^[ \t]*@attribute\s+('[^'\n]*'|"[^"\n]*"|[^\s{]+)""")
ARFF_DATA = re.compile(rb"(?im)^@data[ \t]*$")


def read_delimited(data: bytes, options: ReadOptions, notes: list[str]) -> tuple[Grid, ReadOptions]:
    text, encoding = _as_utf8(data.removesuffix(DOS_END_OF_FILE), options.encoding)
    if encoding != "utf-8" and not options.encoding:
        notes.append(f"Read the text as {encoding}. If letters look wrong, set the encoding.")
    text = _with_plain_line_ends(text.removeprefix(codecs.BOM_UTF8))
    text = _without_arff_preamble(text, notes)
    separator = options.separator
    if hint := SEPARATOR_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint[1].decode()

    head = text[:HEAD_BYTES].decode(errors="ignore").split("\n", HEAD_LINES)
    head = head[:-1] or head  # the last piece is not a whole line
    spoken = (line for line in head if line.strip() and not COMMENT.match(line))
    sample = sample_rows(spoken) or sample_rows(filter(str.strip, head))
    quote = find_quote(sample)
    separator = separator or find_separator(sample, quote)
    if len(separator) != 1 or not separator.isascii() or separator in "\0\r\n\"'":
        raise TableError(f"{quoted(separator)} cannot be a separator. Choose another.")
    if separator == ONE_COLUMN and not options.separator and _is_wrapped(sample):
        notes.append("Each row was wrapped in quotes as one cell, and is read without them.")
        text = re.sub(rb'(?m)^"|"$', b"", text).replace(b'""', b'"')
        grid, used = read_delimited(text, replace(options, encoding="utf-8"), notes)
        return grid, replace(used, encoding=encoding)
    width = usual_width([split_line(line, separator, quote) for line in sample])
    lines, rows = count_rows(text, quote)
    check_size(rows, width, with_margins=True)

    text = _without_opening_comments(text, head, separator, width, notes)
    if separator == SPACES:
        text, width = separate_by_tabs(text, quote, width)
    elif f"{separator} {quote}" in "".join(head):
        text = without_space_before_quotes(text, separator, quote)
    grid = split_cells(text, "\t" if separator == SPACES else separator, quote, width, lines)
    return grid, replace(options, sheet=None, separator=separator, encoding=encoding)


def _is_wrapped(rows: list[str]) -> bool:
    """As when a spreadsheet opens a CSV into a single column, and saves it again."""
    return bool(rows) and all(re.fullmatch(r'"[^,;\t]*[,;\t].*"', row) for row in rows)


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding is None:
        if b"\0" not in data and _is_utf8(data):
            return data, "utf-8"
        encoding = _likeliest_encoding(data)
    if encoding is None:
        raise TableError("This is not a text file or a workbook. Save the table as CSV or xlsx.")
    try:
        return data.decode(encoding).encode(), codecs.lookup(encoding).name
    except (UnicodeError, LookupError):
        raise TableError(
            f"The file is not {encoding} text. Choose another encoding, or save it as UTF-8."
        ) from None


def _likeliest_encoding(data: bytes) -> str | None:
    """A table has few words to judge by, so a near tie goes to the commonest old encoding."""
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
    )
    best = max(
        guesses, key=lambda g: g["confidence"] + NEAR_TIE * (g["encoding"] == "Windows-1252")
    )
    return best["encoding"]


def _is_utf8(data: bytes) -> bool:
    """Checked in place: detecting and decoding would take longer than parsing does."""
    ends = pa.py_buffer(np.array([0, len(data)], np.int32))
    try:
        pa.StringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _with_plain_line_ends(text: bytes) -> bytes:
    """Every line ends in \\n, and the empty rows that spreadsheets leave at the foot are gone."""
    if b"\r" in text:
        codes = np.frombuffer(text, np.uint8)
        after = codes[1:][codes[:-1] == ord("\r")]
        if b"\n" in text and np.isin(after, list(b"\r\n")).all():
            text = text.replace(b"\r", b"")
        else:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if text.endswith(b"\n") and text[-2:-1] not in b",;\t \n":
        return text
    end = text.find(b"\n", len(text.rstrip(b",;\t \n")))
    return text + b"\n" if end < 0 else text[: end + 1]


def _without_arff_preamble(text: bytes, notes: list[str]) -> bytes:
    """Weka's list of attributes becomes a header row."""
    head = text[:HEAD_BYTES]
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
