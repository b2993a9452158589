"""Parquet, SPSS and Stata files, which declare each column's name and type."""

import io
import re
from collections.abc import Callable
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat
from pyarrow import parquet, types

from boundarylab.limits import MAX_BYTES, MAX_ROWS
from boundarylab.locale import _
from boundarylab.locale.formats import listed

from ..grid import RawTable, as_declared, check_size, check_unpacked
from ..table import ReadOptions

PARQUET = re.compile(rb"PAR1[^ -~\t\n\r]")
SPSS = re.compile(rb"\$FL[23]")
STATA = re.compile(rb"<stata_dta>|[f-s][\x01\x02]\x01")


def read_parquet(data: bytes, options: ReadOptions) -> RawTable:
    file = parquet.ParquetFile(io.BytesIO(data))
    about, schema = file.metadata, file.schema_arrow
    check_size(about.num_rows, len(schema))
    # Only whole row groups are asked their size: asking a damaged column aborts the process.
    groups = [about.row_group(index).total_byte_size for index in range(about.num_row_groups)]
    check_unpacked(sum(groups))
    flat = [f.name for f in schema if not re.search("list|struct|map|binary", str(f.type))]
    size = about.num_rows * sum(f.type.bit_width / 8 for f in schema if types.is_primitive(f.type))
    check_unpacked(size)

    def read(as_dictionaries: list[str], rows: int) -> list[pa.RecordBatch]:
        file = parquet.ParquetFile(io.BytesIO(data), read_dictionary=as_dictionaries)
        batches, total = [], size
        for batch in file.iter_batches(rows, columns=flat, use_threads=False):
            check_unpacked(total := total + sum(map(_text_size, batch.columns)))
            batches.append(batch)
        return batches

    try:  # As a dictionary, text that repeats can be measured before it is spelt out.
        batches = read(flat, MAX_ROWS)
    except OSError:  # Text stored as differences cannot, so no batch may be able to pass the limit.
        batches = read([], MAX_BYTES // max(groups))
    columns = pa.Table.from_batches(batches).columns if batches else []
    raw = RawTable(flat, list(map(_column, columns)))
    for column in (schema.pandas_metadata or {}).get("columns", []):
        if column["pandas_type"] == "categorical" and batches:
            j = flat.index(column["field_name"])
            raw.columns[j] = raw.columns[j].cast(pa.string()).dictionary_encode()
    if nested := [name for name in schema.names if name not in flat]:
        raw.notes.append(_("Lists and raw bytes are left out: {names}.", names=listed(nested)))
    return raw


def _text_size(cells: pa.Array) -> int:
    if not types.is_dictionary(cells.type):
        return 0 if types.is_primitive(cells.type) else cells.nbytes
    lengths = pc.binary_length(cells.dictionary.cast(pa.string())).take(cells.indices)
    return pc.sum(lengths, min_count=0).as_py()


def read_spss(data: bytes, options: ReadOptions) -> RawTable:
    return _read_labelled(data, pyreadstat.read_sav)


def read_stata(data: bytes, options: ReadOptions) -> RawTable:
    # A long text is stored once, after its length, and any number of rows may refer to it.
    record = rb"(?s)GSO.{%d}[\x81\x82](.{4})" % (8 if b">117<" in data[:50] else 12)
    order: Literal["big", "little"] = "big" if b">MSF<" in data[:70] else "little"
    lengths = (int.from_bytes(length, order) for length in re.findall(record, data))
    return _read_labelled(data, pyreadstat.read_dta, max(lengths, default=0))


def _read_labelled(data: bytes, read: Callable[..., Any], longest_text: int = 0) -> RawTable:
    """A column whose values all have labels is read as those labels."""
    about = read(io.BytesIO(data), metadataonly=True)[1]
    rows = about.number_rows or MAX_ROWS  # not every writer states it
    check_size(rows, about.number_columns)
    check_unpacked(
        rows * sum(width or longest_text for width in about.variable_storage_width.values())
    )
    frame = read(io.BytesIO(data), row_limit=rows + 1)[0]
    raw = RawTable(list(map(str, frame)), [])
    for name, values in frame.items():
        labels = about.variable_value_labels.get(name, {})
        used = set(values.dropna()) - {""} if labels else set()
        if used and used <= labels.keys():
            values = values.map(labels)
        elif named := [f"{code} = {label}" for code, label in labels.items() if code in used]:
            note = _(
                "In {column}, only some values have labels, so all are kept as they are: {labels}."
            )
            raw.notes.append(note.format(column=listed([name]), labels=listed(named)))
        if values.dtype.kind == "f" and about.readstat_variable_types[name] == "float":
            values = values.astype("float32")
        raw.columns.append(_column(pa.table({"cells": values})["cells"]))
    return raw


def _column(chunks: pa.ChunkedArray) -> pa.Array:
    """Numbers, categories, or dates and the like as text."""
    kind = chunks.type
    if types.is_timestamp(kind):
        chunks = pc.local_timestamp(chunks).cast(pa.timestamp("s"), safe=False)
    if types.is_integer(kind) or types.is_float64(kind):
        return chunks.combine_chunks()
    text = chunks.cast(pa.string()).combine_chunks()
    if types.is_floating(kind) or types.is_decimal(kind):
        return text.cast(pa.float64())  # by way of text, a float32 of 0.1 stays 0.1
    return text.fill_null("") if types.is_temporal(kind) else as_declared(text, [""])
