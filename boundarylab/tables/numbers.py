"""Numbers as people write them: 1,234.5 and 1 234,5 and $12 and (12) and 12%."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import Mask, mask, matches

Values = NDArray[np.float64]

# Missing in any column. "NA" is decided column by column, since it may be a region.
MISSING = ("", "?", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "\\N", "NaT")
# In lower case, and missing only among numbers or dates.
NO_VALUE = frozenset(
    {word.lower() for word in MISSING}
    | {"na", "n.a.", "n/d", "nd", "none", "nil", "missing", "unknown"}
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
FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋", "0123456789.,-+")
OTHER_MARK = {".": ",", ",": "."}
SYMBOL = re.compile(_SYMBOL)
_COMPILED = {mark: re.compile(pattern) for mark, pattern in SPELLING.items()}


def is_number(cell: str) -> bool:
    return bool(_COMPILED["."].match(cell) or _COMPILED[","].match(cell))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells can only be read with, or None if all are like 12 or 1,234."""
    marked = [cell for cell in cells if "," in cell or "." in cell]
    if "," not in "".join(marked):
        return (
            "."
            if any(_COMPILED["."].match(c) and not _COMPILED[","].match(c) for c in marked)
            else None
        )
    points, commas = (sum(bool(_COMPILED[mark].match(cell)) for cell in marked) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def parse_plain(cells: pa.StringArray, decimal: str) -> Values | None:
    """The quick way, for a column of bare numbers and nulls. None if it holds anything else."""
    if decimal == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        cells[:20].cast(pa.float64())  # a failing cast still reads every cell, and slowly
        numbers = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    return numbers.to_numpy(zero_copy_only=False, writable=True)


def parse_numbers(cells: pa.StringArray, decimal: str, firm: bool = False) -> tuple[Values, Mask]:
    """Each cell's value or NaN, and the cells like 1,234 that only `decimal` could settle.

    Unless `firm`, cells that can be read in one way only outvote `decimal`.
    """
    if (wide := matches(cells, "[０-９]")).any():
        narrow = [cell.translate(FULL_WIDTH) for cell in cells.filter(wide).to_pylist()]
        cells = pc.replace_with_mask(cells, pa.array(wide), pa.array(narrow))
    fits = {mark: matches(cells, pattern) for mark, pattern in SPELLING.items()}
    lead = int(fits[decimal].sum()) - int(fits[OTHER_MARK[decimal]].sum())
    if lead < 0 and not firm:
        decimal = OTHER_MARK[decimal]
    values = np.full(len(cells), np.nan)
    other = OTHER_MARK[decimal]
    for mark, chosen in ((decimal, fits[decimal]), (other, fits[other] & ~fits[decimal])):
        if chosen.any():
            values[chosen] = _values(cells.filter(chosen), mark)
    guessed = fits["."] & fits[","] & (lead == 0 and not firm)
    if guessed.any():
        guessed &= matches(cells, "[0-9][.,][0-9]")
    return np.where(np.isfinite(values), values, np.nan), guessed


def _values(cells: pa.StringArray, decimal: str) -> Values:
    cells = pc.replace_substring(cells, "−", "-")
    negative = matches(cells, "^[^0-9]*[-–]|-[^0-9]*$|[(].*[)]")
    bare = pc.replace_substring_regex(
        cells, f"{_SYMBOL}|[(){_GROUPING}{OTHER_MARK[decimal]}]", replacement=""
    )
    bare = pc.replace_substring(pc.utf8_trim(bare, f"+{_MINUS}"), ",", ".")
    sizes = bare.cast(pa.float64()).to_numpy()
    return np.where(negative, -sizes, sizes)


def has_no_value(cells: pa.StringArray) -> Mask:
    return mask(pc.is_in(pc.utf8_lower(cells), pa.array(sorted(NO_VALUE))))
