"""Dates in the common spellings, which one column may mix."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .grid import matches

Moments = NDArray[np.datetime64]

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_CALENDAR = "|".join(
    [
        "[0-9]{4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,2}日?",
        "(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])",
        f"[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/]{_YEAR}",
        "[0-9]{1,2}[.] ?[0-9]{1,2}[.] ?[0-9]{4}|[0-9]{2}[.][0-9]{2}[.][0-9]{2}",
        f"{_DAY}[-/. ]*{_MONTH}[-/, ]*{_YEAR}",
        f"{_MONTH}[- ]{_DAY}[-, ]+{_YEAR}",
        f"{_MONTH}[- ][0-9]{{4}}",
    ]
)
_WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_ZONE = " ?(?:z|utc|gmt|[-+][0-9]{2}:?[0-9]{2})"
_CLOCK = f",?[t ]+[0-9]{{1,2}}:[0-9:.]+(?: ?[ap]m)?(?:{_ZONE})?"
DATE = f"(?i)^(?:{_WEEKDAY})?(?:{_CALENDAR})(?:{_CLOCK})?$"
_COMPILED = re.compile(DATE)
_ISO = "[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?"

# Every spelling is rewritten as words with single spaces between them, so few formats remain.
_REWRITES = (
    (f"^{_WEEKDAY}", ""),
    (f"(:[0-9]{{2}})(?:[.][0-9]+)?(?:{_ZONE})?$", r"\1"),
    ("([0-9])(?:st|nd|rd|th|t)", r"\1 "),
    ("(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|([ap]m)", r" \1\2 "),
    ("[-/., 年月日]+", " "),
)
_NAMED_MONTHS = ("%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%b %Y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def holds_dates(column: pd.Series) -> bool:
    """Whether a table's column is one of dates, as the reader spells them."""
    if column.dtype.kind != "O":
        return column.dtype.kind == "M"
    present = column.dropna()
    parts = (present.iloc[:1], present)  # the first cell rules most columns out
    return len(present) > 0 and all(part.astype("str").str.fullmatch(_ISO).all() for part in parts)


def spell_dates(moments: Moments) -> pa.StringArray:
    whole_days = np.all((moments == moments.astype("datetime64[D]")) | np.isnat(moments))
    return pa.array(moments.astype("datetime64[D]") if whole_days else moments).cast(pa.string())


def is_date(cell: str) -> bool:
    return bool(_COMPILED.match(cell))


def shown_order(cells: pa.StringArray) -> bool | None:
    """Whether the day comes first, if cells such as 25/12/2024 show it."""
    start, over_12, mark = f"(?i)^(?:{_WEEKDAY})?", "(?:1[3-9]|[23][0-9])", "[-/.] ?"
    days = matches(cells, f"{start}{over_12}{mark}[0-9]{{1,2}}{mark}[0-9]").sum()
    months = matches(cells, f"{start}[0-9]{{1,2}}{mark}{over_12}{mark}[0-9]").sum()
    return None if days == months else bool(days > months)


def date_mark(cells: pa.StringArray) -> str | None:
    """The mark between day and month, if some cell is like 01/02/2024."""
    found = pc.extract_regex(cells, f"(?i)^(?:{_WEEKDAY})?[0-9]{{1,2}}(?P<mark>[-/.]) ?[0-9]")
    return next((mark.as_py() for mark in found.flatten()[0].drop_null()), None)


def parse_dates(cells: pa.StringArray, day_first: bool) -> Moments:
    """NaT where a cell is not a date."""
    try:
        cells[:20].cast(pa.timestamp("s"))  # a failing cast still reads every cell, and slowly
        return cells.cast(pa.timestamp("s")).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        pass
    waiting = matches(cells, DATE)
    words = pc.utf8_lower(cells)
    for pattern, replacement in _REWRITES:
        words = pc.replace_substring_regex(words, pattern, replacement)
    words = pc.utf8_trim_whitespace(words)
    order = "%d %m" if day_first else "%m %d"

    moments = np.full(len(cells), np.datetime64("NaT", "s"))
    colons = pc.count_substring(words, ":").fill_null(0).to_numpy()
    clocks = np.where(matches(words, "[ap]m$"), colons + 2, colons)
    for index, clock in enumerate(_CLOCKS):
        for calendar in ("%Y %m %d", f"{order} %Y", f"{order} %y", *_NAMED_MONTHS, "%Y %m"):
            chosen = np.flatnonzero(waiting & (clocks == index))
            if len(chosen):
                text = words.take(chosen).to_pandas()
                found = pd.to_datetime(text, format=calendar + clock, errors="coerce")
                moments[chosen] = found.to_numpy()
                waiting[chosen] = found.isna()
    return moments
