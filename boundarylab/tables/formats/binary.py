"""Parquet, SPSS and Stata files, which declare each column's name and type."""

import io
import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat
from pyarrow import parquet, types

from boundarylab.limits import MAX_BYTES, MAX_ROWS
from boundarylab.locale import _
from boundarylab.locale.formats import listed

from ..grid import RawTable, as_declared, check_size

SIGNATURE = re.compile(rb"PAR1[^ -~\t\n\r]|\$FL[23]|<stata_dta>|[f-s][\x01\x02]\x01")


def measure(data: bytes) -> tuple[int, int, int]:
    """The rows, columns and unpacked bytes that the file's metadata gives."""
    if data.startswith(b"PAR1"):
        about = parquet.read_metadata(io.BytesIO(data))
        # Only whole row groups are asked their size: asking a damaged column aborts the process.
        size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        kinds = filter(types.is_primitive, about.schema.to_arrow_schema().types)
        size = max(size, about.num_rows * sum(kind.bit_width for kind in kinds) // 8)
        rows, columns = about.num_rows, about.num_columns
    else:
        # Stata stores a long text once, after its length, and any number of rows may refer to it.
        text = rb"(?s)GSO.{%d}[\x81\x82](.{4})" % (8 if b">117<" in data[:50] else 12)
        order: Any = "big" if b">MSF<" in data[:70] else "little"
        longest = max((int.from_bytes(n, order) for n in re.findall(text, data)), default=0)
        about = _read_stat(data, metadataonly=True)[1]
        rows, columns = about.number_rows or MAX_ROWS, about.number_columns  # rows may be unstated
        size = rows * sum(width or longest for width in about.variable_storage_width.values())
    check_size(rows, columns, size)
    return rows, columns, size


def read(data: bytes) -> RawTable:
    rows, _columns, size = measure(data)
    if not data.startswith(b"PAR1"):
        return _labelled(*_read_stat(data, row_limit=rows + 1))
    schema = parquet.read_schema(io.BytesIO(data))
    flat = [f.name for f in schema if not re.search("list|struct|map|binary", str(f.type))]

    def load(as_dictionaries: list[str], rows: int) -> pa.Table:
        file = parquet.ParquetFile(io.BytesIO(data), read_dictionary=as_dictionaries)
        batches, total = [], 0
        for batch in file.iter_batches(rows, columns=flat, use_threads=False):
            for cells in (c for c in batch.columns if types.is_dictionary(c.type)):
                lengths = pc.binary_length(cells.dictionary.cast(pa.string())).take(cells.indices)
                total += pc.sum(lengths, min_count=0).as_py() - cells.nbytes
            check_size(unpacked=(total := total + batch.nbytes))
            batches.append(batch)
        return pa.Table.from_batches(batches) if batches else pa.table({})

    try:  # As a dictionary, text that repeats can be measured before it is spelt out.
        table = load(flat, MAX_ROWS)
    except OSError:  # Text stored as differences cannot, so no batch may be able to pass the limit.
        table = load([], MAX_BYTES // size)
    about = (schema.pandas_metadata or {}).get("columns", [])
    coded = {each["field_name"] for each in about if each["pandas_type"] == "categorical"}
    raw = RawTable(flat, [_column(table[name], name in coded) for name in table.column_names])
    if nested := [name for name in schema.names if name not in flat]:
        raw.notes.append(_("Lists and raw bytes are left out: {names}.", names=listed(nested)))
    return raw


def _read_stat(data: bytes, **options: Any) -> Any:
    reader: Any = pyreadstat.read_sav if data.startswith(b"$FL") else pyreadstat.read_dta
    return reader(io.BytesIO(data), **options)


def _labelled(frame: Any, about: Any) -> RawTable:
    """A column whose values all have labels is read as those labels."""
    raw = RawTable(list(map(str, frame)), [])
    for name, values in frame.items():
        labels = about.variable_value_labels.get(name, {})
        used = set(values.dropna()) - {""} if labels else set()
        if used and used <= labels.keys():
            values = values.map(labels)
        elif named := [f"{code} = {label}" for code, label in labels.items() if code in used]:
            places = {"column": listed([name]), "labels": listed(named)}
            raw.notes.append(_("{column} keeps its values, with few labels: {labels}.", **places))
        if values.dtype.kind == "f" and about.readstat_variable_types[name] == "float":
            values = values.astype("float32")
        raw.columns.append(_column(pa.table({"cells": values})["cells"]))
    return raw


def _column(chunks: pa.ChunkedArray, is_category: bool = False) -> pa.Array:
    """Numbers, categories, or dates and the like as text."""
    kind = pa.string() if is_category else chunks.type
    if types.is_timestamp(kind):
        chunks = pc.local_timestamp(chunks).cast(pa.timestamp("s"), safe=False)
    cells = (chunks if types.is_float64(kind) else chunks.cast(pa.string())).combine_chunks()
    if types.is_floating(kind) or types.is_decimal(kind):
        return cells.cast(pa.float64())  # by way of text, a float32 of 0.1 stays 0.1
    is_parsed = types.is_temporal(kind) or types.is_integer(kind)  # so long IDs keep their digits
    return cells.fill_null("") if is_parsed else as_declared(cells)
