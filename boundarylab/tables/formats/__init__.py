"""Bytes to raw tables. The format is told from the bytes, since file names mislead."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import chardet

from boundarylab.limits import MAX_BYTES
from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted

from ..grid import RawTable, check_size
from ..table import ReadOptions, TableError
from . import binary, declared, workbook
from .delimited import read_delimited

HEAD = 2**16  # bytes or characters that tell the format
ARFF = re.compile(r"(?i)(?:\s|%.*)*+@(?:relation|attribute)\s")
JSON = re.compile(r'(?:\s|//.*)*+((\[\s*)?\{\s*["}]|\[\s*\[)')
DOCUMENT = re.compile(r"(?i)\s*(<\?xml|<!doctype|<html|<table|%PDF-|\{\\rtf)")
# A label, then pairs such as 3:0.5, of which one at least cannot be a time of day.
LIBSVM = re.compile(r"(?m)^[-+]?[\d.]+(?: qid:\d+| \d\d?:\d\d(?!\S))*+(?: \d+:[-+.\de]+)+ *(?:#|$)")
WORKBOOK_PART = re.compile(r"(?i)\[Content_Types\]\.xml|(xl/)?workbook\.xml|content\.xml")
NOT_DATA = re.compile(r"(?i)__MACOSX/|(^|/)(([.~]|read.?me)[^/]*|index|)$|\.(names|md|pdf|docx?)$")
TABLE_NAME = re.compile(r"(?i)\.(csv|tsv|tab|data?|xlsx?|ods|arff|jsonl?|parquet|sav|dta)$")
FENCED = re.compile(r'\A((?:[^"\n]*\n){0,5}?```\w*[,;\t]*\n)((?:(?!```).+\n?|\n)++)')
DETECT = partial(chardet.detect, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_BYTES)
LINES_A_ROW = 10  # on average, at most


def read_raw(data: bytes, options: ReadOptions) -> RawTable:
    with refusing_damage():
        data, chosen, files = unpack(data, options.sheet)
        raw = binary.read(data) if binary.SIGNATURE.match(data) else None
        if workbook.SIGNATURE.match(data):
            raw = workbook.read_workbook(data, replace(options, sheet=None) if files else options)
    raw = raw or _read_text(data, options)
    if files:
        raw.sheets, raw.detected = files, replace(raw.detected, sheet=chosen)
    if len(raw.sheets) > 1 and options.sheet is None:
        others = listed([name for name in raw.sheets if name != raw.detected.sheet])
        note = _("Read {name}, and not {others}.", name=quoted(raw.detected.sheet), others=others)
        raw.notes.insert(0, note)
    return raw


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # libraries fail in many ways, and a Rust panic is no Exception
        message = _("The file is damaged, locked with a password, or not a table. Save it as CSV.")
        raise TableError(message) from error


def unpack(data: bytes, wanted: str | None = None) -> tuple[bytes, str | None, tuple[str, ...]]:
    """The file inside; its name and the names to choose from, if there are several."""
    check_size(unpacked=len(data))
    if data.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(data)) as stream:
            check_size(unpacked=stream.seek(MAX_BYTES + 1))  # seeking keeps nothing that it passes
        return gzip.decompress(data), None, ()
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK\x03\x04") else None
    if archive is None or any(map(WORKBOOK_PART.fullmatch, archive.namelist())):
        return data, None, ()
    sizes = {p.filename: p.file_size for p in archive.infolist() if not NOT_DATA.search(p.filename)}
    name = max(sizes, key=lambda name: (name == wanted, bool(TABLE_NAME.search(name)), sizes[name]))
    check_size(unpacked=sizes[name])
    return archive.open(name).read(sizes[name]), name, tuple(sizes) if len(sizes) > 1 else ()


def _read_text(data: bytes, options: ReadOptions) -> RawTable:
    data = data.removesuffix(b"\x1a")  # DOS's end of file
    if not (encoding := options.encoding or DETECT(data)["encoding"]):
        raise TableError(_("This is not a text file or a known kind of table. Save it as CSV."))
    try:
        text = data.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    except (UnicodeError, LookupError):
        raise TableError(_("This is not {name}. Set the encoding.", name=encoding)) from None
    encoding = "utf-8" if text.isascii() and len(text) == len(data) else encoding.lower()
    text = re.sub("\r(?:\r?\n)?", "\n", text) if "\r" in text else text
    end = text.find("\n", len(text.rstrip(",;\t \n")))  # spreadsheets leave empty rows at the foot
    text = text[:end] if end >= 0 else text
    check_size(text.count("\n") // LINES_A_ROW)
    if fenced := FENCED.match(text):  # a chatbot's answer
        text = "\n" * fenced[1].count("\n") + fenced[2]
    head = text[:HEAD]
    if DOCUMENT.match(head):
        raise TableError(_("This is a document, not a table. Save the table as CSV or xlsx."))
    if 2 * len(LIBSVM.findall(head.replace("\t", " "))) > len(re.findall(r"(?m)^[^#\n]", head)):
        raise TableError(_("The sparse format of libsvm is not read. Save the table as CSV."))
    with refusing_damage():
        raw = declared.read_json(text) if JSON.match(head) else None
    raw = raw or (declared.read_arff(text) if ARFF.match(head) else read_delimited(text, options))
    raw.detected = replace(raw.detected, encoding=encoding.removesuffix("-sig"))
    if fenced:
        raw.notes.insert(0, _("Read only what is inside the code fence."))
    if not encoding.startswith("utf-8") and not options.encoding:
        note = _("Read the text as {name}. If letters look wrong, set the encoding.", name=encoding)
        raw.notes.insert(0, note)
    return raw
