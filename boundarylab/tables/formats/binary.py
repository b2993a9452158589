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

from boundarylab.limits import MAX_ROWS
from boundarylab.locale import _
from boundarylab.locale.formats import listed

from ..grid import RawTable, as_declared, check_size, check_unpacked
from ..table import ReadOptions

PARQUET = re.compile(rb"PAR1[^ -~\t\n\r]")
SPSS = re.compile(rb"\$FL[23]")
STATA = re.compile(rb"<stata_dta>|[f-s][\x01\x02]\x01")


def read_parquet(data: bytes, options: ReadOptions) -> RawTable:
    file = parquet.ParquetFile(io.BytesIO(data))
    rows, fields = file.metadata.num_rows, list(file.schema_arrow)
    check_size(rows, len(fields))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    check_unpacked(sum(group.total_byte_size for group in groups))
    flat = [
        field.name for field in fields if not re.search("list|struct|map|binary", str(field.type))
    ]
    size = sum(rows * f.type.bit_width / 8 for f in fields if types.is_primitive(f.type))
    # As a dictionary, text that repeats takes its room once, and can be measured first.
    file = parquet.ParquetFile(io.BytesIO(data), read_dictionary=flat)
    check_unpacked(size)
    table = file.read(flat, use_threads=False)
    for chunk in (chunk for column in table.columns for chunk in column.chunks):
        if types.is_dictionary(chunk.type):
            lengths = pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices)
            size += pc.sum(lengths, min_count=0).as_py()
    check_unpacked(size)
    raw = RawTable(table.column_names, list(map(_column, table.columns)), ReadOptions(decimal="."))
    categories = (file.schema_arrow.pandas_metadata or {}).get("columns", [])
    for j in (flat.index(c["field_name"]) for c in categories if c["pandas_type"] == "categorical"):
        raw.columns[j] = raw.columns[j].cast(pa.string()).dictionary_encode()
    if nested := [field.name for field in fields if field.name not in flat]:
        raw.notes.append(_("Left out {columns}: lists and the like.", columns=listed(nested)))
    return raw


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
    raw = RawTable(list(frame), [], ReadOptions(decimal="."))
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
