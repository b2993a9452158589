"""Numbers and dates as people write them: 1,234.5 and 1 234,5 and $12 and (12) and 5 Mar 2024."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Bools, Floats

from .grid import among, matches, trimmed

# Missing in any column. "NA" is decided column by column, since it may be a region.
SHEET_ERRORS = ("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!")
MISSING = ("", "?", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", "NaT", *SHEET_ERRORS)
GAPS = (*MISSING, "NA")  # in a column whose categories are known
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

_MONTH_NAME = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = f"(?:{_MONTH_NAME})[a-z]*[.]?"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_YEAR_FIRST = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|(?:19|20)\d\d-(?:0[1-9]|1[0-2])"
_YEAR_LAST = rf"\d\d?[-/]\d\d?[-/]{_YEAR}|\d\d?\. ?\d\d?\. ?\d{{4}}|\d\d\.\d\d\.\d\d"
_NAMED = rf"{_DAY}[-/. ]*{_MONTH}[-/, ]*{_YEAR}|{_MONTH}[- ](?:{_DAY}[-, ]+{_YEAR}|\d{{4}})"
_WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_CLOCK = r"(?P<h>[01]?\d|2[0-4]):(?P<m>[0-5]?\d)(?::(?P<s>[0-5]?\d)[.\d]*)? ?(?P<half>[ap]m)?"
_TIME = rf"(?:,?[t ]+{_CLOCK}(?: ?(?:z|utc|gmt|[-+]\d\d:?\d\d))?)?"  # any time zone is passed over
DATE = f"(?i)^(?:{_WEEKDAY})?(?P<day>{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED}){_TIME}$"
_ISO = "[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?"
_NAMED_MONTHS = ("%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%b %Y")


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


def holds_dates(column: pd.Series) -> bool:
    """Whether a table's column is one of dates, as the reader spells them."""
    if column.dtype.kind != "O":
        return column.dtype.kind == "M"
    present = column.dropna()
    parts = (present.iloc[:1], present)  # the first cell rules most columns out
    return len(present) > 0 and all(part.astype("str").str.fullmatch(_ISO).all() for part in parts)


def spell_dates(moments: np.ndarray) -> pa.StringArray:
    whole_days = np.all((moments == moments.astype("datetime64[D]")) | np.isnat(moments))
    return pa.array(moments.astype("datetime64[D]") if whole_days else moments).cast(pa.string())


def day_order(cells: pa.StringArray, *fallbacks: bool | None) -> tuple[bool | None, str | None]:
    """Whether the day comes first, and the mark after it, if any cells are like 01/02/2024.

    Unless a cell such as 25/12/2024 shows the order, it is the first fallback that is not None.
    """
    pattern = rf"(?i)^(?:{_WEEKDAY})?(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)[-/.] ?\d"
    first, marks, second = pc.extract_regex(cells, pattern).drop_null().flatten()
    days, months = (matches(part, "1[3-9]|[23][0-9]").sum() for part in (first, second))
    fallback = next((order for order in fallbacks if order is not None), None)
    return fallback if days == months else bool(days > months), marks[0].as_py() if marks else None


def parse_dates(cells: pa.StringArray, day_first: bool) -> np.ndarray:
    """NaT where a cell is not a date."""
    day, *clock, half = pc.extract_regex(pc.utf8_lower(cells), DATE).flatten()
    # Each distinct day becomes three words, such as "5 mar 2024", so that few formats remain.
    codes, days = day.fill_null("").to_pandas().factorize()
    words = days.str.findall(f"[0-9]+|{_MONTH_NAME}").str.join(" ")
    order = "%d %m" if day_first else "%m %d"
    found = np.full(len(days), np.datetime64("NaT", "s"))
    for form in ("%Y %m %d", f"{order} %Y", f"{order} %y", *_NAMED_MONTHS, "%Y %m"):
        waiting = np.isnat(found)
        found[waiting] = pd.to_datetime(words[waiting], format=form, errors="coerce")
    digits = (pc.utf8_lpad(part.fill_null(""), 1, "0") for part in clock)
    hour, minute, second = (part.cast(pa.int64()).to_numpy() for part in digits)
    hour = np.where(matches(half, "m"), hour % 12 + 12 * matches(half, "pm"), hour)
    return found[codes] + (3600 * hour + 60 * minute + second).astype("timedelta64[s]")
