"""JSON: a list of records, one record a line, or the other layouts that pandas writes."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from boundarylab.locale import _
from boundarylab.locale.formats import quoted

from ..grid import Grid, RawTable, check_size, packed
from ..layout import find_table
from ..table import ReadOptions, TableError

SIGNATURE = re.compile(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\[')
BRACKETS_A_ROW = 5
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)  # keeps 2.50


def read_json(text: str) -> RawTable:
    check_size((text.count("{") + text.count("[")) // BRACKETS_A_ROW, 1)
    try:
        first, end = DECODER.raw_decode(text, len(text) - len(text.lstrip()))
        more = [DECODER.decode(line) for line in text[end:].split("\n") if line.strip()]
        rows = [first, *more] if more else _rows(first)
        records = [dict(_cells(row)) for row in rows if isinstance(row, dict)]
    except (json.JSONDecodeError, RecursionError) as error:
        near = (
            error.doc[max(error.pos - 30, 0) : error.pos + 10]
            if isinstance(error, json.JSONDecodeError)
            else text[:40]
        )
        raise TableError(_("The JSON is broken near {text}. Mend it.", text=quoted(near))) from None
    if all(isinstance(row, list) for row in rows):
        grid = Grid.of(packed(map(_text, row)) for row in rows)
        return find_table(grid, ReadOptions(decimal="."))
    if len(records) < len(rows):
        raise TableError(_("The JSON is not a list of records. Save the table as CSV."))
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records), len(names))
    columns = [pa.array([record.get(name, "") for record in records]) for name in names]
    return RawTable(names, columns)


def _rows(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    parts = list(value.values())
    lists = [part for part in parts if isinstance(part, list) and part]
    if records := [part for part in lists if isinstance(part[0], dict)]:
        return max(records, key=len)  # as in {"count": 2, "results": [...]}
    if parts and all(isinstance(part, dict) for part in parts):
        if not all(key.isdecimal() for key in parts[0]):
            return parts  # records by name
        keys = dict.fromkeys(key for part in parts for key in part)
        check_size(len(keys), len(parts))
        return [{name: part.get(key) for name, part in value.items()} for key in keys]
    if len(lists) == len(parts) and len(set(map(len, lists))) == 1:
        check_size(len(lists[0]), len(lists))
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return [value]


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}.")
        else:
            yield _text(prefix + name), _text(value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return text.encode(errors="replace").decode()  # JSON may hold half of a surrogate pair
