"""Text that declares its own columns: JSON, Weka's ARFF and Orange's tables."""

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.locale import _
from boundarylab.locale.formats import quoted

from ..grid import DECLARED, Grid, RawTable, Row, as_declared, check_size, trimmed
from ..layout import Layout
from ..table import NO_HEADER, ReadOptions, TableError

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|string|)")
CELLS = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*)"), re.compile(rf"{QUOTED}|[^,\s]+")
WEIGHT_OR_COMMENT = re.compile(r""",\s*\{[\d.]+\}$|\s%\s[^'",]*$""")

ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|numeric|string|text|time")
ORANGE_ROLE = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( |$))*")
ORANGE_PREFIX = re.compile(r"([cmiw]?)([CDST]?)(?<=.)#(?=[^\W\d])")
LONGEST_PREAMBLE = 10

BRACKETS_A_ROW = 5
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)  # keeps 2.50


def read_arff(text: str) -> RawTable:
    declared = ATTRIBUTE.findall(text)
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    rows = (_row(n, line, len(declared)) for n, line in lines if line[:1] not in ("", "%", "@"))
    pairs = zip(Grid.of(rows).columns, declared, strict=False)
    columns = [as_declared(cells, "?") if is_text else cells for cells, (_name, is_text) in pairs]
    return RawTable([_unquoted(name) for name, _is_text in declared], columns)


def _row(number: int, line: str, width: int) -> Row:
    if line.startswith("{"):
        raise TableError(_("Sparse ARFF is not read. Save the table as dense ARFF or CSV."))
    for pattern in CELLS:  # between single commas, or else between any commas and blanks
        if len(cells := pattern.findall(WEIGHT_OR_COMMENT.sub("", line))) == width:
            return [_unquoted(cell.strip()) for cell in cells]
    raise TableError(_("Line {line} does not fit the file's columns. Mend it.", line=number))


def _unquoted(word: str) -> str:
    if word[:1] not in ("'", '"') or not re.fullmatch(QUOTED, word):
        return word
    return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t", "r": "\r"}.get(m[1], m[1]), word[1:-1])


def read_orange(grid: Grid, detected: ReadOptions) -> RawTable | None:
    """None unless types and roles are given in two more header rows, or as in "cD#name"."""
    top = (detected.header_row or int(np.argmax([*grid.filled[:LONGEST_PREAMBLE], 0])) + 1) - 1
    rows = top + np.flatnonzero(grid.filled[top:])
    if len(rows) < 4 or detected.header_row == NO_HEADER:
        return None
    names, types, roles = grid.rows(rows[:3])
    prefixes = list(map(ORANGE_PREFIX.match, names))
    has_roles = all(map(ORANGE_ROLE.fullmatch, roles))
    # A type may also list its column's categories. Single letters could be data, but for blanks.
    typed = all(ORANGE_TYPE.fullmatch(cell) or " " in cell or not cell for cell in types)
    blanks = rows[2] > rows[1] + 1 or (has_roles and not all(roles) and detected.separator == "\t")
    spelt_out = has_roles and re.search("class|meta|ignore", "".join(roles))
    if typed and (spelt_out or (blanks and any(map(ORANGE_TYPE.fullmatch, types)))):
        start, roles = (3, roles) if has_roles else (2, [""] * len(names))
    elif sum(len(prefix[0]) - 1 for prefix in prefixes if prefix) > 1:
        start, names = 1, [ORANGE_PREFIX.sub("", name, count=1) for name in names]
        roles, types = ([p[part].lower() if p else "" for p in prefixes] for part in (1, 2))
    else:
        return None
    keep = (grid.filled > 0) & (np.arange(len(grid.filled)) >= rows[start])
    raw = grid.cut(names, keep, replace(detected, header_row=top + 1, decimal="."))
    raw.notes.append(_("Took types and roles from Orange's header in row {row}.", row=top + 1))
    for j, at in enumerate(map(names.index, raw.names)):
        if types[at] in ("d", "discrete", "s", "string", "text") or " " in types[at]:
            raw.columns[j] = as_declared(trimmed(raw.columns[j]), "?", "~")
        if flags := {word[0] for word in roles[at].split() if "=" not in word}:
            raw.roles[j] = "target" if "c" in flags else "ignored"
    return raw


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
        return Layout(Grid.of(list(map(_text, row)) for row in rows), DECLARED).table()
    records = list(map(_cells, rows))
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


def _cells(value: Any, *path: str) -> dict[str, str]:
    if not isinstance(value, dict):
        return {_text(".".join(path)): _text(value)}
    return dict(cell for name in value for cell in _cells(value[name], *path, name).items())


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return text.replace("\0", "").encode(errors="replace").decode()  # half a surrogate pair
