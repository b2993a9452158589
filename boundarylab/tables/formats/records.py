"""JSON: a list of records, one record a line, or the other layouts that pandas writes."""

import json
from collections.abc import Iterator
from typing import Any

from boundarylab.locale import _
from boundarylab.locale.formats import quoted

from ..grid import DECLARED, Grid, RawTable, check_size
from ..layout import find_table
from ..table import TableError

BRACKETS_A_ROW = 5
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)  # keeps 2.50


def read_json(text: str) -> RawTable:
    check_size((text.count("{") + text.count("[")) // BRACKETS_A_ROW)
    try:
        first, end = DECODER.raw_decode(text, len(text) - len(text.lstrip()))
        more = [DECODER.decode(line) for line in text[end:].split("\n") if line.strip()]
    except json.JSONDecodeError as error:
        near = quoted(error.doc[max(error.pos - 30, 0) : error.pos + 10])
        raise TableError(_("The JSON is broken near {text}. Mend it.", text=near)) from None
    rows = [first, *more] if more else first if isinstance(first, list) else _rows(first)
    if all(isinstance(row, list) for row in rows):
        return find_table(Grid.of(list(map(_text, row)) for row in rows), DECLARED)
    records = [dict(_cells(row)) for row in rows]
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records), len(names))
    return RawTable(names, Grid.of([r.get(name, "") for name in names] for r in records).columns)


def _rows(value: dict[str, Any]) -> list[Any]:
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    parts = list(value.values())
    if lists := [p for p in parts if isinstance(p, list) and p and isinstance(p[0], dict)]:
        return max(lists, key=len)  # as in {"count": 2, "results": [...]}
    if not parts or not all(isinstance(part, dict | list) for part in parts):
        return [value]
    records: dict[Any, dict[str, Any]] = {}
    for name, part in value.items():  # columns, if their cells are numbered
        for key, cell in enumerate(part) if isinstance(part, list) else part.items():
            records.setdefault(key, {})[name] = cell
    return list(records.values()) if all(str(key).isdecimal() for key in records) else parts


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
    return text.replace("\0", "").encode(errors="replace").decode()  # half a surrogate pair
