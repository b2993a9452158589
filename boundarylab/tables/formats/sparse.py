"""Weka's ARFF and libsvm's format, in which a row may list only the cells that are not zero."""

import re
from collections.abc import Iterable, Iterator

from boundarylab.locale import _

from ..grid import Grid, RawTable, Row, as_declared, check_size, check_unpacked, packed
from ..table import TableError

ARFF = re.compile(r"(?i)(?:\s|%.*)*+@(?:relation|attribute)\s")
QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)")
ITEM = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*)")
WORD = re.compile(rf"{QUOTED}|[^,\s]+")
WEIGHT_OR_COMMENT = re.compile(r""",\s*\{[\d.]+\}$|\s%\s[^'",]*$""")
# A label, then pairs such as 3:0.5, of which one at least cannot be a time of day.
LIBSVM = re.compile(
    r"(?:\s|#.*)*+(?:[-+]?[\d.]+[ \t]*\n)*+[-+]?[\d.]+(?:[ \t]+(?:qid:\d+|\d\d?:\d\d)(?!\S))*+"
    r"(?:[ \t]+\d+:[-+.\deE]+)++[ \t]*(?:#|\n|\d*$)"
)


def read_arff(text: str) -> RawTable:
    lines = _numbered(text, "%")
    names, kinds = [], []
    for _number, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            kinds.append(attribute[2])
    # A sparse row leaves out zeros, and the first of a column's categories.
    zeros = [_items(k[1:].rpartition("}")[0])[0] if k.startswith("{") else "0" for k in kinds]
    rows = list(lines)
    check_size(len(rows), len(names))
    check_unpacked(len(rows) * sum(map(len, zeros)))
    written = Grid.of(packed(_arff_row(number, line, zeros)) for number, line in rows).written
    columns = [
        as_declared(cells) if kind.lower().startswith(("{", "string")) else cells
        for cells, kind in zip(written, kinds, strict=False)
    ]
    return RawTable(names, columns, written=written)


def read_libsvm(text: str) -> RawTable:
    rows = [(number, line.partition("#")[0]) for number, line in _numbered(text, "#")]
    used = {int(index[1]) for index in re.finditer(r"[ \t](\d{1,18})\d*:", text)}
    first, last = min(1, *used), max(used)
    check_size(len(rows), last + 1)
    names = ["label", *(f"feature {index}" for index in range(first, last + 1))]

    def dense(number: int, line: str) -> Row:
        label, *pairs = line.split()
        cells = (pair.partition(":")[::2] for pair in pairs if not pair.startswith("qid:"))
        return [label, *_dense(number, cells, ["0"] * (last + 1))[first:]]

    columns = Grid.of(packed(dense(*row)) for row in rows).written
    return RawTable(names, columns, roles={0: "target"})


def _numbered(text: str, comment: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return ((number, line) for number, line in lines if line and not line.startswith(comment))


def _arff_row(number: int, line: str, zeros: Row) -> Row:
    line = WEIGHT_OR_COMMENT.sub("", line)
    words = list(map(_unquoted, WORD.findall(line.strip("{}"))))
    if line.startswith("{") and len(words) % 2 == 0:
        return _dense(number, zip(words[::2], words[1::2], strict=True), zeros)
    for cells in (_items(line), words):  # the commas may be blanks, or be doubled
        if len(cells) == len(zeros):
            return cells
    raise _unfit(number)


def _dense(number: int, pairs: Iterable[tuple[str, str]], zeros: Row) -> Row:
    row = zeros.copy()
    for index, cell in pairs:
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(row) or not cell:
            raise _unfit(number)
        row[int(index)] = cell
    return row


def _unfit(number: int) -> TableError:
    return TableError(_("Line {line} does not fit the file's columns. Mend it.", line=number))


def _items(line: str) -> Row:
    return [_unquoted(item.strip()) for item in ITEM.findall(line)]


def _unquoted(word: str) -> str:
    if word[:1] not in ("'", '"') or not re.fullmatch(QUOTED, word):
        return word
    return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t", "r": "\r"}.get(m[1], m[1]), word[1:-1])
