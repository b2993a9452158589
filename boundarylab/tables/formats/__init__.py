"""Bytes to raw tables. The format is told from the bytes, since file names mislead."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

import chardet

from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted

from ..grid import RawTable
from ..table import ReadOptions, TableError
from . import archive, binary, delimited, records, sparse, workbook

HEAD = 2**16  # bytes or characters that tell the format
DOS_END_OF_FILE = b"\x1a"
DOCUMENT = re.compile(r"(?i)\s*(<\?xml|<!doctype|<html|<table|%PDF-|\{\\rtf)")
BINARY_READERS = (
    (workbook.SIGNATURE, workbook.read_workbook),
    (binary.PARQUET, binary.read_parquet),
    (binary.SPSS, binary.read_spss),
    (binary.STATA, binary.read_stata),
)
TEXT_READERS = (
    (records.SIGNATURE, records.read_json),
    (sparse.ARFF, sparse.read_arff),
    (sparse.LIBSVM, sparse.read_libsvm),
)


def read_raw(data: bytes, options: ReadOptions) -> RawTable:
    with refusing_damage():
        data, chosen, files = archive.unpack(data, options.sheet)
        inner = replace(options, sheet=None) if files else options
        read = next((read for signature, read in BINARY_READERS if signature.match(data)), None)
        raw = read(data, inner) if read else None
    raw = raw or _read_text(data, inner)
    if files:
        raw.sheets, raw.detected = files, replace(raw.detected, sheet=chosen)
    if len(raw.sheets) > 1 and options.sheet is None:
        others = listed([name for name in raw.sheets if name != raw.detected.sheet])
        note = _("Read {name}, and not {others}.", name=quoted(raw.detected.sheet), others=others)
        raw.notes.insert(0, note)
    return raw


class Outline(NamedTuple):
    """What can be said of a file without reading its table."""

    overrides: frozenset[str] = frozenset()
    sheets: tuple[str, ...] = ()
    opening: bytes = b""  # of a text file


def outline(data: bytes) -> Outline:
    everything = frozenset(vars(ReadOptions()))
    with suppress(TableError), refusing_damage():
        data, _chosen, files = archive.unpack(data, None)
        if files:
            return Outline(everything, files)
        if workbook.SIGNATURE.match(data):
            return Outline(everything - {"separator", "encoding"}, workbook.Workbook(data).names)
        if not any(signature.match(data) for signature, _read in BINARY_READERS):
            head = data[:HEAD].decode("utf-8-sig", errors="replace")
            if any(signature.match(head) for signature, _read in TEXT_READERS):
                everything -= {"header_row", "separator"}
            return Outline(everything - {"sheet"}, (), data[:HEAD])
    return Outline()


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # libraries fail in many ways, and a Rust panic is no Exception
        raise TableError(
            _("The file is damaged, locked with a password, or not a table. Save it as CSV.")
        ) from error


def _read_text(data: bytes, options: ReadOptions) -> RawTable:
    text, encoding = _decode(data.removesuffix(DOS_END_OF_FILE), options.encoding)
    head = text[:HEAD]
    if DOCUMENT.match(head):
        raise TableError(_("This is a document, not a table. Save the table as CSV or xlsx."))
    read = next((read for signature, read in TEXT_READERS if signature.match(head)), None)
    raw = read(text) if read else delimited.read_delimited(text, options)
    raw.detected = replace(raw.detected, encoding=encoding)
    if not encoding.startswith("utf-8") and not options.encoding:
        note = _("Read the text as {name}. If letters look wrong, set the encoding.", name=encoding)
        raw.notes.insert(0, note)
    return raw


def _decode(data: bytes, given: str | None) -> tuple[str, str]:
    """The text, with every line ending in \\n, and its encoding."""
    era = chardet.EncodingEra.MODERN_WEB
    encoding = given or chardet.detect(
        data, encoding_era=era, max_bytes=len(data) or 1, prefer_superset=True
    ).get("encoding")
    if encoding is None:
        raise TableError(_("This is not a text file or a known kind of table. Save it as CSV."))
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        message = _("The file is not {name} text. Choose another encoding, or save it as UTF-8.")
        raise TableError(message.format(name=encoding)) from None
    name = "utf-8" if text.isascii() and len(text) == len(data) else encoding.lower()
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text, name.removesuffix("-sig")
