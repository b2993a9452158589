"""Dates in the common spellings, which one column may mix."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import matches

_MONTH_NAME = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = f"(?:{_MONTH_NAME})[a-z]*[.]?"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_YEAR_FIRST = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|(?:19|20)\d\d-(?:0[1-9]|1[0-2])"
_YEAR_LAST = rf"\d\d?[-/]\d\d?[-/]{_YEAR}|\d\d?\. ?\d\d?\. ?\d{{4}}|\d\d\.\d\d\.\d\d"
_NAMED = rf"{_DAY}[-/. ]*{_MONTH}[-/, ]*{_YEAR}|{_MONTH}[- ](?:{_DAY}[-, ]+{_YEAR}|\d{{4}})"
_CALENDAR = f"(?P<day>{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED})"
_WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_ZONE = " ?(?:z|utc|gmt|[-+][0-9]{2}:?[0-9]{2})"
_CLOCK = r"(?P<h>[01]?\d|2[0-4]):(?P<m>[0-5]?\d)(?::(?P<s>[0-5]?\d)[.\d]*)? ?(?P<half>[ap]m)?"
DATE = f"(?i)^(?:{_WEEKDAY})?{_CALENDAR}(?:,?[t ]+{_CLOCK}(?:{_ZONE})?)?$"
_ISO = "[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?"
_NAMED_MONTHS = ("%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%b %Y")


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
    orders = (order for order in fallbacks if order is not None)
    shown = next(orders, None) if days == months else bool(days > months)
    return shown, marks[0].as_py() if len(marks) else None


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
