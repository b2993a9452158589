"""Parquet, SPSS and Stata files, which declare each column's name and type."""

import io
import re
from collections.abc import Callable
from typing import Any

import pandas as pd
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
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(j) for group in groups for j in range(about.num_columns)]
    check_unpacked(sum(chunk.total_uncompressed_size for chunk in chunks))
    flat = [f.name for f in schema if not re.search("list|struct|map|binary", str(f.type))]
    size = about.num_rows * sum(f.type.bit_width / 8 for f in schema if types.is_primitive(f.type))
    check_unpacked(size)
    # Text that repeats is read as a dictionary, to measure it before it is spelt out. Text that
    # is stored as differences cannot be, so it is read in batches that cannot pass the limit.
    deltas = [chunk for chunk in chunks if re.search("DELTA_\\w*BYTE", str(chunk.encodings))]
    coded = set(flat) - {chunk.path_in_schema for chunk in deltas}
    rows = MAX_BYTES // max([1, *(chunk.total_uncompressed_size for chunk in deltas)])
    file, batches = parquet.ParquetFile(io.BytesIO(data), read_dictionary=coded), []
    for batch in file.iter_batches(min(rows, MAX_ROWS), columns=flat, use_threads=False):
        check_unpacked(size := size + sum(map(_text_size, batch.columns)))
        batches.append(batch)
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
    if b"<strls>GSO" in data:  # long texts are stored once, and pandas does not copy them
        texts = pd.read_stata(io.BytesIO(data), convert_categoricals=False).select_dtypes(object)
        check_unpacked(sum(len(str(text)) for text in texts.to_numpy().flat))
    return _read_labelled(data, pyreadstat.read_dta)


def _read_labelled(data: bytes, read: Callable[..., Any]) -> RawTable:
    """A column whose values all have labels is read as those labels."""
    about = read(io.BytesIO(data), metadataonly=True)[1]
    rows = about.number_rows or MAX_ROWS  # not every writer states it
    check_size(rows, about.number_columns)
    check_unpacked(rows * sum(about.variable_storage_width.values()))
    frame = read(io.BytesIO(data), row_limit=rows + 1)[0]
    raw = RawTable(list(frame), [])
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
