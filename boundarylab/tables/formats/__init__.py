"""Bytes to raw tables. The format is told from the bytes, since file names mislead."""

import bz2
import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

import chardet

from boundarylab.limits import MAX_BYTES
from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted

from ..grid import RawTable, check_size, check_unpacked
from ..table import ReadOptions, TableError
from . import binary, delimited, records, sparse, workbook

HEAD = 2**16  # bytes or characters that tell the format
DOS_END_OF_FILE = b"\x1a"
DOCUMENT = re.compile(r"(?i)\s*(<\?xml|<!doctype|<html|<table|%PDF-|\{\\rtf)")
WORKBOOK_PART = re.compile(r"(?i)\[Content_Types\]\.xml|(xl/)?workbook\.xml|content\.xml")
NOT_DATA = re.compile(
    r"(?i)(^|/)(__MACOSX/|([.~]|read.?me)[^/]*$|licen[cs]e(\.txt)?$|index$|$)"
    r"|\.(names|md|pdf|docx?|html?|db)$"
)
TABLE_NAME = re.compile(r"(?i)\.(csv|tsv|tab|data?|xlsx?|ods|arff|jsonl?|parquet|sav|dta)$")
FENCED = re.compile(r'\A((?:[^"\n]*\n){0,5}?```\w*\n)((?:(?!```).+\n?|\n)++)')  # a chatbot's answer
LINES_A_ROW = 10  # on average, at most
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
    with _refusing_damage():
        data, chosen, files = _unpack(data, options.sheet)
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
    with suppress(TableError), _refusing_damage():
        data, _chosen, files = _unpack(data, None)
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
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # libraries fail in many ways, and a Rust panic is no Exception
        raise TableError(
            _("The file is damaged, locked with a password, or not a table. Save it as CSV.")
        ) from error


def _unpack(data: bytes, wanted: str | None) -> tuple[bytes, str | None, tuple[str, ...]]:
    """The file inside; its name and the names to choose from, if there are several."""
    if re.match(rb"\x1f\x8b|BZh\d1AY&SY", data):
        with (bz2 if data.startswith(b"B") else gzip).open(io.BytesIO(data)) as stream:
            check_unpacked(stream.seek(MAX_BYTES + 1))  # seeking keeps none of what it passes
            stream.seek(0)
            return stream.read(), None, ()
    if not data.startswith(b"PK\x03\x04"):
        return data, None, ()
    archive = zipfile.ZipFile(io.BytesIO(data))
    sizes = {part.filename: part.file_size for part in archive.infolist()}
    if any(map(WORKBOOK_PART.fullmatch, sizes)):
        return data, None, ()
    names = tuple(name for name in sizes if not NOT_DATA.search(name))
    name = max(names, key=lambda name: (bool(TABLE_NAME.search(name)), sizes[name]))
    if len(names) > 1 and wanted is not None:
        name = workbook.require_sheet(wanted, names)
    check_unpacked(sizes[name])
    return archive.open(name).read(sizes[name]), name, names if len(names) > 1 else ()


def _read_text(data: bytes, options: ReadOptions) -> RawTable:
    text, encoding = _decode(data.removesuffix(DOS_END_OF_FILE), options.encoding)
    end = text.find("\n", len(text.rstrip(",;\t \n")))  # spreadsheets leave empty rows at the foot
    text = text[:end] if end >= 0 else text
    check_size(text.count("\n") // LINES_A_ROW, 1)
    if fenced := FENCED.match(text):
        text = "\n" * fenced[1].count("\n") + fenced[2]
    head = text[:HEAD]
    if DOCUMENT.match(head):
        raise TableError(_("This is a document, not a table. Save the table as CSV or xlsx."))
    read = next((read for signature, read in TEXT_READERS if signature.match(head)), None)
    raw = read(text) if read else delimited.read_delimited(text, options)
    raw.detected = replace(raw.detected, encoding=encoding)
    if fenced:
        raw.notes.insert(0, _("Read only what is inside the code fence."))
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
        text = data.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    except (UnicodeError, LookupError):
        message = _("The file is not {name} text. Choose another encoding, or save it as UTF-8.")
        raise TableError(message.format(name=encoding)) from None
    name = "utf-8" if text.isascii() and len(text) == len(data) else encoding.lower()
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text, name.removesuffix("-sig")
