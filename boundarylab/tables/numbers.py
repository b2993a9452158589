"""Numbers as people write them: 1,234.5 and 1 234,5 and $12 and (12) and 12%."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Bools, Floats

from .grid import among, matches, trimmed

# Missing in any column. "NA" is decided column by column, since it may be a region.
SHEET_ERRORS = ("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!")
MISSING = ("", "?", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", "NaT", *SHEET_ERRORS)
# In lower case, and missing only among numbers or dates.
_WORDS = ("na", "n.a.", "n/d", "nd", "none", "nil", "missing", "unknown", "(blank)")
NO_VALUE = {*map(str.lower, MISSING), *_WORDS, *"-–—.…*", "--", "---", "..", "..."}

# These patterns are read by both Python and Arrow.
_SPACE = " \u00a0\u202f\u2009"
_GROUPING = f"{_SPACE}'’"
_MINUS = "−–-"
_SYMBOL = "(?:[A-Z]{0,2}[$]|[€£¥￥₹₩₽₺₪฿¢%％]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr[.]?|zł|Kč|Rs[.]?|元)"
_BEFORE = f"[(]?[+{_MINUS}]?[{_SPACE}]*(?:{_SYMBOL}[{_SPACE}]*)?[(]?[+{_MINUS}]?"
_AFTER = f"(?:[eE][-+−]?[0-9]+|-)?[)]?(?:[{_SPACE}]*{_SYMBOL})?[)]?"
_LAKHS = {".": "(?:,[0-9]{2})*", ",": ""}  # as in 12,34,567
OTHER_MARK = {".": ",", ",": "."}
SPELLING = {
    mark: f"^{_BEFORE}(?:(?:[0-9]+|[1-9][0-9]{{0,2}}{_LAKHS[mark]}"
    f"(?:[{other}{_GROUPING}][0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_AFTER}$"
    for mark, other in OTHER_MARK.items()
}
SYMBOL = re.compile(_SYMBOL)
BOUNDS = "<>≤≥= "  # as in <0.5
UNIT = r"^[-+]?[0-9][0-9.,]* ?(?P<unit>[\pL°][\pL/²³]*)$"
NUMBER = re.compile("|".join(SPELLING.values()))


def has_no_value(cells: pa.StringArray) -> Bools:
    return among(pc.utf8_lower(cells), NO_VALUE)


def parse_numbers(cells: pa.StringArray, decimal: str = ".", unit: str = "") -> Floats:
    """Each cell's value or NaN. The decimal mark settles only cells such as 1,234."""
    cells, values = _bare(cells, unit), np.full(len(cells), np.nan)
    for mark in (decimal, OTHER_MARK[decimal]):
        fits = matches(cells, SPELLING[mark]) & np.isnan(values)
        text = pc.replace_substring(cells.filter(fits), "−", "-")
        signs = np.where(matches(text, "^[^0-9]*[-–]|-[^0-9]*$|[(].*[)]"), -1, 1)
        text = pc.replace_substring_regex(text, f"{_SYMBOL}|[(){_GROUPING}{OTHER_MARK[mark]}]", "")
        text = pc.replace_substring(pc.utf8_trim(text, f"+{_MINUS}"), ",", ".")
        values[fits] = signs * text.cast(pa.float64()).to_numpy()
    return np.where(np.isfinite(values), values, np.nan)


def _bare(cells: pa.StringArray, unit: str) -> pa.StringArray:
    cells = pc.utf8_normalize(cells, "NFKC") if matches(cells, "[０-９]").any() else cells
    cells = pc.replace_substring_regex(cells, f" ?{unit}$", "") if unit else cells
    return pc.utf8_ltrim(trimmed(cells), BOUNDS)


def _marks(cells: pa.StringArray) -> tuple[int, Bools]:
    """How many more cells need a decimal point than a comma, and which could take either."""
    point, comma = (matches(cells, SPELLING[mark]) for mark in ".,")
    return int(point.sum() - comma.sum()), point & comma & matches(cells, "[.,][0-9]")


def shown_decimal(columns: list[pa.StringArray]) -> str | None:
    """The mark that most columns need. One stray cell does not speak for its column."""
    votes = 0
    for cells in (c.filter(~has_no_value(c)) for c in columns if matches(c, r"\d[.,]\d").any()):
        lead = _marks(cells)[0]
        if abs(lead) >= max(min(2, len(cells)), len(cells) / 10) and not lists_options(cells, "."):
            votes += np.sign(lead)
    return None if not votes else "." if votes > 0 else ","


def guess_numbers(cells: pa.Array, usual: str, unit: str, firm: bool) -> tuple[Floats, str, Bools]:
    """Distinct cells' values, their decimal mark, and which of them are guessed.

    The mark is the `usual` one unless the cells show another. `firm` if other columns show it.
    """
    lead, either = _marks(_bare(cells, unit))
    decimal = usual if not lead else "." if lead > 0 else ","
    values, other = parse_numbers(cells, decimal, unit), OTHER_MARK[decimal]
    guessed, grouped = either & (not lead and not firm), either & matches(cells, f"[{other}]")
    if not either.any() or matches(cells, "[.,][0-9]+[.,][0-9]").any():
        return values, decimal, guessed
    sizes, doubtful = np.abs(values), grouped if grouped.any() else either
    rest, least = sizes[~doubtful & (sizes > 0)], sizes[doubtful].min()
    if not grouped.any():  # Beside 135 and 747, a number such as 1.787 is in the thousands.
        typical = np.median(rest) if len(rest) > 2 else 0
        if guessed.any() and np.median(sizes[either]) * 10 < typical < 1000:
            return parse_numbers(cells, other, unit), other, guessed
    elif np.any(rest % 1):  # Beside 18.2 and 19.5, a number such as 20,125 is not.
        is_slip, guessed = least / rest.max() > 10 * max(rest.min() / least * 1000, 1), grouped
        values[grouped & is_slip] /= 1000
    return values, decimal, guessed


def lists_options(cells: pa.StringArray, decimal: str | None) -> bool:
    """Whether distinct cells such as 1,2 are ticked options, given other columns' decimal mark."""
    if not matches(cells, "^[1-9][0-9]?(, ?[1-9][0-9]?)*$").all():
        return False
    lists = [list(map(int, cell.split(","))) for cell in cells.to_pylist()]
    if any(len(each) > 2 for each in lists):
        return all(len(set(each)) == len(each) for each in lists)
    pairs, options = [each for each in lists if each[1:]], set().union(*lists)
    seconds = {second for _first, second in pairs}
    if decimal == "," or any(first >= second for first, second in pairs):
        return False
    if decimal == ".":
        return len(seconds) > 1 or pairs == [sorted(options)]
    recur = seconds - {each[0] for each in lists} <= {max(options, default=0)}
    return len(seconds) > 1 and recur and max(options) <= len(options) + 1
