"""Orange's tables, which declare types and roles in two more header rows or as in "cD#name"."""

import re
from dataclasses import replace

import numpy as np

from boundarylab.locale import _

from .grid import Grid, RawTable, as_declared
from .table import NO_HEADER, ReadOptions

TYPE = re.compile(r"[cdst]|continuous|discrete|numeric|string|text|time")
ROLE = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( |$))*")
PREFIX = re.compile(r"([cmiw]?)([CDST]?)(?<=.)#(?=[^\W\d])")
LONGEST_PREAMBLE = 10


def read_orange(grid: Grid, detected: ReadOptions) -> RawTable | None:
    """None unless the grid has such a header."""
    top = (detected.header_row or int(np.argmax([*grid.filled[:LONGEST_PREAMBLE], 0])) + 1) - 1
    rows = top + np.flatnonzero(grid.filled[top:])
    if len(rows) < 4 or detected.header_row == NO_HEADER:
        return None
    names, types, roles = grid.rows(rows[:3])
    prefixes = [PREFIX.match(name) for name in names]
    has_roles = all(map(ROLE.fullmatch, roles))
    # A type may also list its column's categories. Single letters could be data, but for blanks.
    typed = all(TYPE.fullmatch(cell) or " " in cell or not cell for cell in types)
    blanks = rows[2] > rows[1] + 1 or (has_roles and not all(roles) and detected.separator == "\t")
    spelt_out = has_roles and re.search("class|meta|ignore", "".join(roles))
    if typed and (spelt_out or (blanks and any(map(TYPE.fullmatch, types)))):
        start, roles = (3, roles) if has_roles else (2, [""] * len(names))
    elif sum(len(prefix[0]) - 1 for prefix in prefixes if prefix) > 1:
        start, names = 1, [PREFIX.sub("", name, count=1) for name in names]
        roles, types = ([p[part].lower() if p else "" for p in prefixes] for part in (1, 2))
    else:
        return None
    keep = (grid.filled > 0) & (np.arange(len(grid.filled)) >= rows[start])
    raw = grid.cut(names, keep, replace(detected, header_row=top + 1, decimal="."))
    raw.notes.append(_("Took types and roles from Orange's header in row {row}.", row=top + 1))
    declared = dict(zip(names, zip(types, roles, strict=True), strict=True))
    for j, (kind, role) in enumerate(declared[name] for name in raw.names):
        if kind in ("d", "discrete", "s", "string", "text") or " " in kind:
            raw.columns[j] = as_declared(raw.columns[j], ("", "?", "~"))
        if flags := {word[0] for word in role.split() if "=" not in word}:
            raw.roles[j] = "target" if "c" in flags else "ignored"
    return raw
