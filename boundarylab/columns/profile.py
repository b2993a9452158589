"""What each column of a table is good for, and which one is likely to be the target."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from boundarylab.columns.values import holds_numbers, is_tick_box
from boundarylab.limits import MAX_CLASSES
from boundarylab.tables.parsing import holds_dates
from boundarylab.tables.reader import CODE_NAME

Role = Literal["number", "category", "ignored"]
Kind = Literal["number", "text", "date"]
Reason = Literal["ID", "row number", "free text", "constant", "date", "empty", "declared"]

ROLES: tuple[Role, ...] = ("number", "category", "ignored")
MANY_VALUES = 20

# Matched against a name's words, in lower case with single spaces.
ID_NAME = re.compile(r"(^| )(id|uuid|guid|key)$|^id |(编号|序号|番号)$")
ROW_NAMES = re.compile(r"(?i)row[ ._]?names?|unnamed: 0(\.\d)?|\.\.\.1|__index_level_\d__")
COUNTER_NAME = re.compile(r"(^| )(no|nr|num|number|index|idx)$|^(|[rt]id|row|obs|case|sno)$")
TARGET_NAME = re.compile(
    r"(^| )(target|label|outcome)$|^(class|classes|classe|clase|klasse|y|类别|标签)$"
)
OUTCOME_NAME = re.compile(
    r"\b(surviv|churn|diagnos|default|defaut|admit|response|species|fraud|spam|attrition|exited"
    r"|disease|result|approv|purchased|status|class\b|play|pass(ed)?\b|died|death|lived|quality)"
)


@dataclass(frozen=True)
class Column:
    name: str
    role: Role  # the suggested one
    reason: Reason | None  # why it starts as ignored
    missing_share: float
    distinct: int
    kind: Kind
    is_tick_box: bool = False  # one label or a blank, which count as two categories


def profile_columns(frame: pd.DataFrame) -> tuple[Column, ...]:
    return tuple(_profile(frame, position) for position in range(frame.shape[1]))


def _profile(frame: pd.DataFrame, position: int) -> Column:
    name, column = str(frame.columns[position]), frame.iloc[:, position]
    present = column.dropna()
    distinct = present.nunique()
    kind: Kind = "number" if holds_numbers(column) else "date" if holds_dates(column) else "text"
    reason: Reason | None
    if frame.attrs.get("roles", {}).get(name) == "ignored":
        reason = "declared"
    elif distinct == 1 and is_tick_box(column):
        return Column(name, "category", None, 0.0, 2, kind, is_tick_box=True)
    elif distinct <= 1:
        reason = "constant" if distinct else "empty"
    elif ROW_NAMES.fullmatch(name):
        reason = "ID"
    elif kind == "number":
        reason = _number_reason(name, present, distinct, position, frame.shape[1])
    else:
        reason = "date" if kind == "date" else _text_reason(name, present, distinct)
    is_code = kind == "number" and CODE_NAME.search(name) and (present % 1 == 0).all()
    is_amount = kind == "number" and not (is_code and 2 < distinct <= 1000)
    role: Role = "ignored" if reason else "number" if is_amount else "category"
    return Column(name, role, reason, 1 - len(present) / max(len(column), 1), distinct, kind)


def guess_target(frame: pd.DataFrame, columns: tuple[Column, ...]) -> str:
    """The one that the file declares; or else one with few values, by its name and its place."""
    for column in columns:
        if frame.attrs.get("roles", {}).get(column.name) == "target":
            return column.name
    usable = [column for column in columns if column.role != "ignored"] or list(columns)
    leads = usable[0].distinct == 2 and usable[-1].distinct > 3

    def promise(column: Column) -> tuple[float, int]:
        words = _words(column.name)
        most = MAX_CLASSES if column.kind == "text" else MANY_VALUES
        few = 2 <= column.distinct <= min(most, max(2, 0.7 * len(frame)))
        score = 10.0 * few + (column.distinct == 2) + 0.5 * (column.kind == "text")
        score += 4 if TARGET_NAME.search(words) else 2.5 * bool(OUTCOME_NAME.search(words))
        score += 2.6 * (column is usable[-1]) + (column is usable[0])
        score += 1.2 * (column is usable[0] and leads) - 3 * column.is_tick_box
        score += 10 * (not few and words in ("target", "label", "outcome"))
        return score - 2 * (column.missing_share > 0.5), usable.index(column)

    return max(usable, key=promise).name


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _number_reason(
    name: str, present: pd.Series, distinct: int, position: int, width: int
) -> Reason | None:
    values = present.to_numpy(float)
    if np.any(values != np.round(values)):
        return None
    words, rows = _words(name), len(values)
    named = bool(ID_NAME.search(words) or COUNTER_NAME.search(words))
    if np.all(values[1:] == values[:-1] + 1) and distinct == rows:
        # In a small table, 1, 2, 3, ... may well be the feature, as in a worked example.
        leads = position == 0 and values[0] in (0, 1) and rows >= 10
        if named or (width > 2 and (leads or rows >= 30)):
            return "row number"
    shuffled = distinct == rows >= 30 and values.min() in (0, 1) and np.ptp(values) == rows - 1
    if (named and distinct == rows) or (shuffled and position == 0 and width > 2):
        return "ID"
    if ID_NAME.search(words) and distinct > MANY_VALUES:
        return "ID"
    serial = position == 0 and rows >= 30 and distinct == rows and words == "column 1"
    return "ID" if serial and (values.min() >= 10_000 or np.all(values[1:] > values[:-1])) else None


def _text_reason(name: str, present: pd.Series, distinct: int) -> Reason | None:
    rows = len(present)
    unique = distinct == rows > 3 or (distinct > 0.9 * rows and rows >= 10)
    varied = distinct > max(30, 0.5 * rows) or distinct > max(100, 0.2 * rows)
    if not (unique or varied or (ID_NAME.search(_words(name)) and distinct > MANY_VALUES)):
        return None
    has_spaces = present.iloc[:200].astype("str").str.contains(" ").mean() > 0.5
    return "free text" if has_spaces else "ID"
