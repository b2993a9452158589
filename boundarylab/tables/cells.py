"""What a column of cells holds: numbers, dates or categories."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.locale import N_, _, ngettext
from boundarylab.locale.formats import listed, quoted

from . import dates, numbers
from .categories import as_categorical, na_is_a_category, stray_spellings
from .grid import Mask, Positions, RawTable, is_filled, matches, without
from .numbers import MISSING, Values
from .table import Notation, ReadOptions

SAMPLE_CELLS = 200
DAMAGED_SHARE = 0.05
FEW_VALUES = 10
EXACT_DIGITS = 15
MOST_CATEGORIES = 1_000
CODE_NAME = re.compile(r"(?i)(\b|_)(zip|postal|plz|fips|phone|(zip|post|postal)?code|id)$")
DIGIT = "[0-9０-９]"
TEXT = Notation("text")

Parsed = tuple[Any, Notation]  # a numpy or pandas array, and how it was written

MARKERS = N_("In {columns}, cells with {markers} are missing.")
UNITS = N_("In {columns}, the numbers are read without their {units}.")
LIMITS = N_("In {columns}, a cell such as {cell} is read as that limit.")
GUESSED = N_("In {columns}, {cell} is read as {value}. If that is wrong, set the decimal mark.")
OPTIONS = N_("In {columns}, a cell such as 1,2 is read as a list of options, not as a number.")
DAY_FIRST = N_("In {columns}, dates could be either way round, and 01/02 is read as 1 February.")
MONTH_FIRST = N_("In {columns}, dates could be either way round, and 01/02 is read as 2 January.")
NA_CATEGORY = N_("In {columns}, “NA” is read as a category.")
SPELLINGS = N_("In {columns}, {strays} counted as {usual}. Keep spellings apart if they differ.")


class ColumnReader:
    """Reads one table's columns, and gathers what it assumed.

    A cell such as 1,234 or 01/02/2024 is settled by its column; or else by the same column of
    the training table, whose settings are `like`; or else by the other columns.
    """

    def __init__(self, raw: RawTable, options: ReadOptions, like: ReadOptions) -> None:
        self.options, self.row_numbers = options, raw.row_numbers
        self.remarks: dict[tuple[str, tuple[tuple[str, str], ...]], list[str]] = defaultdict(list)
        self.damage: list[str] = []
        texts = [cells for cells in raw.columns if cells.type == pa.string()]
        spread = np.unique(np.linspace(0, len(raw.columns[0]) - 1, SAMPLE_CELLS, dtype=int))
        samples = [cells.take(spread).unique() for cells in texts]
        numeric = [any(map(numbers.is_number, sample[:5].to_pylist())) for sample in samples]
        self.numeric_columns = [cells for cells, is_so in zip(texts, numeric, strict=True) if is_so]
        everything = pa.concat_arrays([pa.array([""]), *samples])

        self.shown_decimal = raw.detected.decimal or _shown_decimal(samples)
        guess = (
            "," if raw.detected.separator == ";" and matches(everything, r"\d,\d").any() else "."
        )
        self.decimal = options.decimal or self.shown_decimal or like.decimal or guess
        self.writes_alike = self.decimal == like.decimal
        self.shown_order = dates.shown_order(everything)
        self.day_first = _first(options.day_first, self.shown_order, like.day_first)

    @property
    def notes(self) -> list[str]:
        remarks = self.remarks.items()
        notes = [
            _(text, columns=listed(names), **dict(places)) for (text, places), names in remarks
        ]
        return notes + self.damage

    def read(self, name: str, cells: pa.Array, known: Notation | None) -> Parsed:
        """`known` is the notation of this column in the training table."""
        if pa.types.is_dictionary(cells.type):
            codes = cells.indices.fill_null(len(cells.dictionary)).to_numpy()
            return as_categorical([*cells.dictionary.to_pylist(), None], codes), TEXT
        if pa.types.is_integer(cells.type) and (pc.max(cells).as_py() or 0) > 2**53:
            cells = cells.cast(pa.string()).fill_null("")  # an ID, which would lose digits
        if cells.type != pa.string():
            values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
            return _compact(values), Notation("number")
        usual = Notation("number", self.decimal)
        if known and known.kind == "number":
            usual = known if self.writes_alike else replace(usual, unit=known.unit)
        is_text = known.kind == "text" if known else _is_code(name, cells)
        points_are_decimal = usual.decimal == "." and (known or self.shown_decimal)
        if not is_text and (points_are_decimal or not pc.match_substring(cells, ".").true_count):
            values = numbers.parse_plain(without(cells, ~is_filled(cells)))
            if values is not None:
                self._report_damage(name, cells, np.arange(len(cells)), np.isinf(values))
                return _compact(values), usual

        encoded = cells.dictionary_encode()
        distinct, codes = encoded.dictionary, encoded.indices.to_numpy()
        if is_text and known:  # its spellings, and its "NA", are matched to the known ones later
            return _as_text(distinct, codes), TEXT
        counts, present = np.bincount(codes), ~numbers.has_no_value(distinct)
        parsed = None
        if not is_text and (digits := counts[matches(distinct, DIGIT)].sum()):
            half = 0 if known else counts[present].sum() / 2
            dated = counts[matches(distinct, dates.DATE)].sum() > half
            if dated and not (known and known.kind == "number"):
                parsed = self._dates(name, without(distinct, ~present), codes, known)
            elif digits > half:
                parsed = self._numbers(name, distinct, present, codes, usual, known is not None)
        return parsed or (self._categories(name, distinct, codes), TEXT)

    def _dates(
        self, name: str, distinct: pa.StringArray, codes: Positions, known: Notation | None
    ) -> Parsed | None:
        mark = dates.date_mark(distinct)
        trained = known.day_first if known else None
        order = _first(dates.shown_order(distinct), self.options.day_first, trained, self.day_first)
        day_first = mark == "." if order is None else order
        moments = dates.parse_dates(distinct, day_first)
        present = distinct.is_valid().to_numpy(zero_copy_only=False)
        damaged = np.isnat(moments) & present
        if 4 * damaged[codes].sum() > present[codes].sum() and not known:
            return None
        if mark and order is None:
            self._remark(DAY_FIRST if day_first else MONTH_FIRST, name)
        self._report_damage(name, distinct, codes, damaged)
        notation = Notation("date", day_first=day_first if mark else None, date_mark=mark or "-")
        return _as_text(dates.spell_dates(moments), codes), notation

    def _numbers(
        self,
        name: str,
        distinct: pa.StringArray,
        present: Mask,
        codes: Positions,
        usual: Notation,
        is_known: bool,
    ) -> Parsed | None:
        """Numbers in any spelling, if all but a few cells are such."""
        cells, written = without(distinct, ~present), distinct.filter(present)
        shown = self.options.decimal or self.shown_decimal
        if not is_known and numbers.lists_options(written, shown):
            self._remark(OPTIONS, name)
            return None
        usual = replace(usual, unit=usual.unit or numbers.find_unit(written[:SAMPLE_CELLS]))
        notation, guessed = numbers.find_notation(cells, usual, is_known or bool(shown))
        if self.options.decimal or (is_known and notation.decimal == usual.decimal):
            notation, guessed = usual, guessed & False
        values = numbers.parse_numbers(cells, notation)

        bounds = matches(cells, f"^[{numbers.BOUNDS}]") & ~np.isnan(values)
        exact = values[~bounds & ~np.isnan(values)]
        if not is_known and len(exact) <= FEW_VALUES and np.all(np.diff(np.sort(exact)) == 1):
            values[bounds], bounds = np.nan, bounds & False  # levels, as in 0, 1, 2 and >2
        damaged, counts = np.isnan(values) & present, np.bincount(codes)
        sound = counts[~np.isnan(values)]
        if not len(sound) or not (is_known or _is_rare(counts[damaged], sound)):
            return None

        symbols = set(numbers.SYMBOL.findall(" ".join(written[:SAMPLE_CELLS].to_pylist())))
        if units := [notation.unit] if notation.unit else sorted(symbols):
            self._remark(UNITS, name, units=listed(units))
        if markers := distinct.filter(~present & is_filled(distinct)).to_pylist():
            self._remark(MARKERS, name, markers=listed(sorted(markers)))
        if bounds.any():
            self._remark(LIMITS, name, cell=quoted(cells[bounds.argmax()]))
        if guessed.any():
            cell, value = cells[guessed.argmax()], values[guessed.argmax()]
            self._remark(GUESSED, name, cell=quoted(cell), value=f"{value:.15g}")
        self._report_damage(name, distinct, codes, damaged)
        return _compact(values[codes]), notation

    def _categories(self, name: str, distinct: pa.StringArray, codes: Positions) -> Any:
        if _is_free_text(distinct, codes):
            return _as_text(distinct, codes)
        words: list[Any] = distinct.to_pylist()
        gaps = set(MISSING).intersection(words)
        if "NA" in words:
            others = [word for word in words if word not in gaps and word != "NA"]
            elsewhere = any(pc.index(cells, "NA").as_py() >= 0 for cells in self.numeric_columns)
            if na_is_a_category(name, others, elsewhere):
                self._remark(NA_CATEGORY, name)
            else:
                gaps.add("NA")
        if markers := sorted(gaps - {""}):
            self._remark(MARKERS, name, markers=listed(markers))
        words = [None if word in gaps else word for word in words]
        strays = {} if self.options.keep_spellings else stray_spellings(words, codes)
        if seen := {word: usual for word, usual in strays.items() if word.split() != usual.split()}:
            self._remark(
                SPELLINGS, name, strays=listed(seen), usual=listed(dict.fromkeys(seen.values()))
            )
        return as_categorical([strays.get(word, word) for word in words], codes)

    def _remark(self, message: str, name: str, **places: str) -> None:
        self.remarks[message, tuple(places.items())].append(name)

    def _report_damage(
        self, name: str, distinct: pa.Array, codes: Positions, damaged: Mask
    ) -> None:
        if len(rows := np.flatnonzero(damaged[codes])):
            rows = rows + 1 if self.row_numbers is None else self.row_numbers[rows]
            note = ngettext(
                "In {column}, {cells} in row {rows} cannot be read, and is left missing.",
                "In {column}, {cells} in rows {rows} cannot be read, and are left missing.",
                len(rows),
                column=quoted(name),
                cells=listed(distinct.filter(damaged).to_pylist()),
                rows=listed(rows, quote=False),
            )
            self.damage.append(note)


def _first(*orders: bool | None) -> bool | None:
    return next((order for order in orders if order is not None), None)


def _shown_decimal(samples: list[pa.StringArray]) -> str | None:
    """The mark that most columns need. One stray cell does not speak for its column."""
    votes = 0
    for cells in (
        cells for cells in samples if re.search(r"\d[.,]\d", " ".join(cells.to_pylist()))
    ):
        cells = cells.filter(~numbers.has_no_value(cells))
        points, commas, _either = numbers.count_marks(cells)
        enough = abs(points - commas) >= max(min(2, len(cells)), len(cells) / 10)
        if enough and not numbers.lists_options(cells, "."):
            votes += 1 if points > commas else -1
    return None if not votes else "." if votes > 0 else ","


def _is_code(name: str, cells: pa.StringArray) -> bool:
    """Digits that a number would spoil: a postal code's leading zero, or a very long ID."""
    head = [cell for cell in cells[:20].to_pylist() if cell]
    digits = [len(cell) for cell in head if cell.isdecimal()]
    if 2 * len(digits) <= len(head) or max(digits) < 3:
        return False
    if min(digits) > EXACT_DIGITS:
        return True
    if not CODE_NAME.search(name) and (len(set(digits)) > 1 or matches(cells, "^0+$").any()):
        return False
    return bool(matches(cells, "^0[0-9]{2}").any())


def _is_rare(damaged: Positions, sound: Positions) -> bool:
    """Whether cells that are not numbers are accidents, given the count of each distinct cell."""
    if len(sound) <= FEW_VALUES and damaged.max(initial=0) > 2:
        return False  # a level, like "3+" beside 0, 1 and 2
    if len(sound) > FEW_VALUES and len(damaged) <= 3:
        return damaged.sum() < sound.sum()  # a stand-in, like "refused"
    return damaged.sum() <= max(sound.sum() >= 3, DAMAGED_SHARE * sound.sum())


def _is_free_text(distinct: pa.StringArray, codes: Positions) -> bool:
    """Whether cells so seldom repeat that they are not categories, and codes would save nothing."""
    return len(distinct) > max(len(codes) / 2, MOST_CATEGORIES)


def _as_text(distinct: pa.StringArray, codes: Positions) -> Any:
    known = pc.if_else(pc.is_in(distinct, pa.array(MISSING)), None, distinct)
    if _is_free_text(distinct, codes):
        return pd.array(known.take(codes), dtype="str")
    return as_categorical(known.to_pylist(), codes)


def _compact(values: Values) -> Any:
    """Whole numbers go in the smallest type that holds them, and infinity is missing."""
    if np.array_equal(values, np.trunc(values)) and np.abs(values).max() < 2**53:
        return pd.to_numeric(values.astype(np.int64), downcast="integer")
    return np.where(np.isinf(values), np.nan, values)
