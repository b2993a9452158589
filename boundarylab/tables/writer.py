"""Tables as CSV for spreadsheets."""

import pandas as pd

# What a spreadsheet would run, even after blanks. A bare number, or a lone sign, is harmless.
FORMULA = r"\s*[-=+@＝＋－＠]|[\t\r]"
HARMLESS = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[-+]"


def write_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text like =1+1 gets an apostrophe, and stays text."""
    safe = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind not in "biufM":
            safe.isetitem(position, as_text(column).array)
    header = as_text(pd.Series(frame.columns)).tolist()
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def as_text(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    return text.mask(text.str.match(FORMULA) & ~text.str.fullmatch(HARMLESS), "'" + text)
