"""Weka's ARFF, which declares each column's name and type above the data."""

import re

from boundarylab.locale import _

from ..grid import Grid, RawTable, Row, as_declared
from ..table import TableError

SIGNATURE = re.compile(r"(?i)(?:\s|%.*)*+@(?:relation|attribute)\s")
QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)")
CELLS = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*)"), re.compile(rf"{QUOTED}|[^,\s]+")
WEIGHT_OR_COMMENT = re.compile(r""",\s*\{[\d.]+\}$|\s%\s[^'",]*$""")


def read_arff(text: str) -> RawTable:
    declared = ATTRIBUTE.findall(text)
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    rows = (_row(n, line, len(declared)) for n, line in lines if line[:1] not in ("", "%", "@"))
    columns = [
        as_declared(cells) if kind.lower().startswith(("{", "string")) else cells
        for cells, (_name, kind) in zip(Grid.of(rows).written, declared, strict=False)
    ]
    return RawTable([_unquoted(name) for name, _kind in declared], columns)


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
