"""Orange's tables, which declare types and roles in two more header rows or as in "cD#name"."""

import re

import numpy as np

from ..grid import Grid, RawTable, as_declared
from ..table import ReadOptions

TYPE = re.compile(r"[cdst]|continuous|discrete|numeric|string|text|time")
ROLE = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*) ?)*")
PREFIX = re.compile(r"([cmiw]?)([CDST]?)(?<=.)#(?=[^\W\d])")


def read_orange(grid: Grid, detected: ReadOptions) -> RawTable | None:
    """None unless the grid has such a header."""
    if len(grid.widths) < 4 or detected.header_row not in (None, 1) or not grid.columns:
        return None
    names, types, roles = grid.rows(np.arange(3))
    prefixes = [PREFIX.match(name) for name in names]
    # A type may also be the list of a column's categories.
    typed = all(TYPE.fullmatch(cell) or " " in cell or not cell for cell in types)
    spelt_out = re.search("class|meta|ignore", "".join(roles))
    # Rows of single letters may well be data, above all where tabs do not separate them.
    has_blanks = not all(roles) if detected.separator == "\t" else not any(roles)
    by_letter = any(map(TYPE.fullmatch, types)) and has_blanks
    if typed and (spelt_out or by_letter) and all(map(ROLE.fullmatch, roles)):
        start, types = 3, ["d" if " " in cell else cell for cell in types]
    elif sum(len(prefix[0]) - 1 for prefix in prefixes if prefix) > 1:
        start, names = 1, [PREFIX.sub("", name, count=1) for name in names]
        roles, types = ([p[part].lower() if p else "" for p in prefixes] for part in (1, 2))
    else:
        return None
    rows = start + np.flatnonzero(grid.filled[start:])
    names = [name or f"column {j + 1}" for j, name in enumerate(names)]
    raw = grid.cut(names, rows, ReadOptions(detected.sheet, 1, detected.separator, "."))
    for j, (kind, role) in enumerate(zip(types, roles, strict=True)):
        if kind in ("d", "discrete", "s", "string", "text"):
            raw.columns[j] = as_declared(raw.columns[j], ("", "?", "~", "nan"))
        flags = {word[0] for word in role.split() if "=" not in word}
        if flags:
            raw.roles[j] = "target" if "c" in flags else "ignored"
    return raw
