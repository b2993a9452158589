"""Numbers as people write them: 1,234.5 and 1 234,5 and $12 and (12) and 12%."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Mask, is_filled, mask, matches, without
from .table import Notation

Values = NDArray[np.float64]

# Missing in any column. "NA" is decided column by column, since it may be a region.
SHEET_ERRORS = ("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!")
MISSING = ("", "?", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", "NaT", *SHEET_ERRORS)
# In lower case, and missing only among numbers or dates.
NO_VALUE = frozenset(
    {word.lower() for word in MISSING}
    | {"na", "n.a.", "n/d", "nd", "none", "nil", "missing", "unknown", "(blank)"}
    | {"-", "--", "---", "–", "—", ".", "..", "...", "…", "*"}
)

# These patterns are read by both Python and Arrow.
_SPACE = " \u00a0\u202f\u2009"
_GROUPING = f"{_SPACE}'’"
_MINUS = "−–-"
_SYMBOL = "(?:[A-Z]{0,2}[$]|[€£¥￥₹₩₽₺₪฿¢%％]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr[.]?|zł|Kč|Rs[.]?|元)"
_BEFORE = f"[(]?[+{_MINUS}]?[{_SPACE}]*(?:{_SYMBOL}[{_SPACE}]*)?[(]?[+{_MINUS}]?"
_AFTER = f"(?:[eE][-+−]?[0-9]+|-)?[)]?(?:[{_SPACE}]*{_SYMBOL})?[)]?"


def _pattern(decimal: str, grouping: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{grouping}{_GROUPING}][0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:[{grouping}][0-9]{{2}})+[{grouping}][0-9]{{3}}"
    whole = f"[0-9]+|{grouped}|{lakhs}" if decimal == "." else f"[0-9]+|{grouped}"
    return f"^{_BEFORE}(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_AFTER}$"


SPELLING = {".": _pattern(".", ","), ",": _pattern(",", ".")}
OTHER_MARK = {".": ",", ",": "."}
SYMBOL = re.compile(_SYMBOL)
BOUNDS = "<>≤≥= "  # as in <0.5
UNIT = r"^[-+]?[0-9][0-9.,]* ?(?P<unit>[\pL°][\pL/²³]*)$"
_NUMBER = re.compile("|".join(SPELLING.values()))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.match(cell))


def has_no_value(cells: pa.StringArray) -> Mask:
    return mask(pc.is_in(pc.utf8_lower(cells), pa.array(sorted(NO_VALUE))))


def parse_plain(cells: pa.StringArray) -> Values | None:
    """The quick way, for a column of bare numbers and blanks. None if it holds anything else."""
    cells = without(cells, ~is_filled(cells))
    try:
        cells[:20].cast(pa.float64())  # a failing cast still reads every cell, and slowly
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def parse_numbers(cells: pa.StringArray, notation: Notation) -> Values:
    """Each cell's value or NaN. The notation settles only cells such as 1,234."""
    cells = _bare(cells, notation.unit)
    marks = (notation.decimal, OTHER_MARK[notation.decimal])
    own, other = (matches(cells, SPELLING[mark]) for mark in marks)
    if not notation.grouped:
        own &= ~(other & mask(pc.match_substring(cells, marks[1])))
    values = np.full(len(cells), np.nan)
    for mark, chosen in zip(marks, (own, other & ~own), strict=True):
        if chosen.any():
            values[chosen] = _values(cells.filter(chosen), mark)
    return np.where(np.isfinite(values), values, np.nan)


def count_marks(cells: pa.StringArray) -> tuple[int, int, Mask]:
    """How many cells need a decimal point, how many a comma, and which could take either."""
    point, comma = (matches(cells, SPELLING[mark]) for mark in ".,")
    either = point & comma & matches(cells, "[.,][0-9]")
    return int((point & ~comma).sum()), int((comma & ~point).sum()), either


def shown_decimal(columns: list[pa.StringArray]) -> str | None:
    """The mark that most columns need. One stray cell does not speak for its column."""
    votes = 0
    for cells in (c.filter(~has_no_value(c)) for c in columns if matches(c, r"\d[.,]\d").any()):
        points, commas, _either = count_marks(cells)
        enough = abs(points - commas) >= max(min(2, len(cells)), len(cells) / 10)
        if enough and not lists_options(cells, "."):
            votes += 1 if points > commas else -1
    return None if not votes else "." if votes > 0 else ","


def find_notation(cells: pa.StringArray, usual: Notation, firm: bool) -> tuple[Notation, Mask]:
    """How distinct cells are written, and which are guessed. `firm` if other columns show it."""
    points, commas, either = count_marks(_bare(cells, usual.unit))
    decimal = usual.decimal if points == commas else "." if points > commas else ","
    notation, doubtful = replace(usual, decimal=decimal), points == commas and not firm
    if not either.any() or matches(cells, "[.,][0-9]+[.,][0-9]").any():
        return notation, either & doubtful
    sizes = np.abs(parse_numbers(cells, notation))
    grouped = either & mask(pc.match_substring(cells, OTHER_MARK[decimal]))
    others = sizes[~(grouped if grouped.any() else either) & (sizes > 0)]
    if not grouped.any():  # Beside 135 and 747, a number such as 1.787 is in the thousands.
        typical = np.median(others) if len(others) > 2 else 0
        if doubtful and np.median(sizes[either]) * 10 < typical < 1000:
            notation = replace(usual, decimal=OTHER_MARK[decimal])
    elif np.any(others % 1):  # Beside 18.2 and 19.5, a number such as 20,125 is not.
        least = sizes[grouped].min()
        is_slip = least / others.max() > 10 * max(others.min() / least * 1000, 1)
        return replace(notation, grouped=not is_slip), grouped
    return notation, either & doubtful


def find_unit(cells: pa.StringArray) -> str:
    """The unit, such as kg, that the cells share."""
    units = pc.extract_regex(cells, UNIT).flatten()[0].unique().to_pylist()
    return units[0] or "" if len(units) == 1 and len(cells) > 2 else ""


def lists_options(cells: pa.StringArray, decimal: str | None) -> bool:
    """Whether distinct cells such as 1,2 are ticked options, given other columns' decimal mark."""
    if not matches(cells, "^[1-9][0-9]?(, ?[1-9][0-9]?)*$").all():
        return False
    lists = [list(map(int, cell.split(","))) for cell in cells.to_pylist()]
    if any(len(set(each)) < len(each) for each in lists):
        return False
    if any(len(each) > 2 for each in lists):
        return True
    pairs, options = [each for each in lists if each[1:]], set().union(*lists)
    seconds = {second for _first, second in pairs}
    if decimal == "," or not pairs or any(first > second for first, second in pairs):
        return False
    if decimal == ".":
        return len(seconds) > 1 or pairs == [sorted(options)]
    recur = seconds - {each[0] for each in lists} <= {max(options)}
    return len(seconds) > 1 and recur and max(options) <= len(options) + 1


def _bare(cells: pa.StringArray, unit: str) -> pa.StringArray:
    if matches(cells, "[０-９]").any():
        cells = pc.utf8_normalize(cells, "NFKC")
    cells = pc.replace_substring_regex(cells, f" ?{unit}$", "") if unit else cells
    return pc.utf8_ltrim(cells, BOUNDS)


def _values(cells: pa.StringArray, decimal: str) -> Values:
    cells = pc.replace_substring(cells, "−", "-")
    negative = matches(cells, "^[^0-9]*[-–]|-[^0-9]*$|[(].*[)]")
    bare = pc.replace_substring_regex(cells, f"{_SYMBOL}|[(){_GROUPING}{OTHER_MARK[decimal]}]", "")
    bare = pc.replace_substring(pc.utf8_trim(bare, f"+{_MINUS}"), ",", ".")
    sizes = bare.cast(pa.float64()).to_numpy()
    return np.where(negative, -sizes, sizes)
