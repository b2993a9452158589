"""What a column of cells holds: numbers, dates or categories."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted

from . import dates, numbers
from .categories import na_is_a_category, stray_spellings
from .grid import Mask, Positions, RawTable, is_filled, matches, row_list, without
from .numbers import MISSING, Values
from .table import Notation, ReadOptions

SAMPLE_CELLS = 200
DAMAGED_SHARE = 0.05
FEW_VALUES = 10
EXACT_DIGITS = 15
MOST_CATEGORIES = 1_000
CODE_NAME = re.compile(r"(?i)(\b|_)(zip|postal|plz|fips|phone|(zip|post|postal)?code|id)$")
YEAR_NAME = re.compile(r"(?i)year|\byr\b|jahr|jaar|ann[ée]e|\ba(ñ|nn?)o\b|год|年")
YEAR = re.compile(r"(1\.[89]|2\.0)\d\d")  # with a point after the thousands
WHOLE = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})?|0")  # if any point follows the thousands
TEXT = Notation("text")

Parsed = tuple[Any, Notation]  # a column for a data frame, and how it was written


class Habits:
    """How a whole table writes its values, which settles a cell such as 1,234 or 01/02/2024
    where its own column does not. `like` has the training table's settings."""

    def __init__(self, raw: RawTable, options: ReadOptions, like: ReadOptions) -> None:
        self.options, self.like, self.row_numbers = options, like, raw.row_numbers
        texts = [cells for cells in raw.columns if cells.type == pa.string()]
        spread = np.unique(np.linspace(0, len(raw.columns[0]) - 1, SAMPLE_CELLS, dtype=int))
        samples = [cells.take(spread).unique() for cells in texts]
        self.numeric = [c for c in texts if any(map(numbers.is_number, c[:20].tolist()))]
        everything = pa.concat_arrays([pa.array([""]), *samples])
        self.stated = options.decimal or raw.detected.decimal
        self.shown = self.stated or numbers.shown_decimal(samples)
        has_commas = raw.detected.separator == ";" and matches(everything, r"\d,\d").any()
        self.decimal = self.shown or like.decimal or ("," if has_commas else ".")
        self.day_first = dates.first_known(dates.shown_order(everything), like.day_first)


class ColumnReader:
    """Reads one column, and remarks on what it assumed. `known` is its notation in training."""

    def __init__(self, name: str, known: Notation | None, habits: Habits) -> None:
        self.name, self.known, self.habits, self.options = name, known, habits, habits.options
        self.remarks: list[str] = []

    def read(self, cells: pa.Array) -> Parsed:
        if pa.types.is_dictionary(cells.type):
            return cells.to_pandas(), TEXT
        if cells.type == pa.float64():
            return _compact(cells.to_numpy(zero_copy_only=False)), Notation("number")
        known, usual = self.known, Notation("number", self.habits.decimal)
        firm = bool(known or self.habits.shown)  # whether there is evidence for the decimal mark
        if known and known.kind == "number":
            writes_alike = usual.decimal == self.habits.like.decimal
            usual = known if writes_alike else replace(usual, unit=known.unit)
        elif not self.habits.stated and usual.decimal == ".":
            # Other columns' decimal points say little about years, or 1.285 among 189 and 464.
            head = [cell for cell in cells[:SAMPLE_CELLS].to_pylist() if cell[-1:].isdigit()]
            if head and all(map(YEAR.fullmatch, head)):
                firm, usual = (
                    False,
                    replace(usual, decimal="," if YEAR_NAME.search(self.name) else "."),
                )
            elif all(map(WHOLE.fullmatch, head)) and 2 * sum(map(str.isdigit, head)) > len(head):
                firm = False
        is_text = known.kind == "text" if known else _is_code(self.name, cells)
        is_plain = (firm and usual.decimal == ".") or not pc.match_substring(cells, ".").true_count
        if not is_text and is_plain and (values := numbers.parse_plain(cells)) is not None:
            self.codes = np.arange(len(cells))
            self._report_damage(cells, np.isinf(values))
            return _compact(values), usual

        encoded = cells.dictionary_encode()  # from here on, each distinct cell is read once
        cells, self.codes = encoded.dictionary, encoded.indices.to_numpy()
        self.counts, present, parsed = np.bincount(self.codes), ~numbers.has_no_value(cells), None
        half = 0 if known else self.counts[present].sum() / 2
        if not is_text and self.counts[matches(cells, "[0-9０-９]")].sum() > half:
            is_dated = self.counts[matches(cells, dates.DATE)].sum() > half
            if known.kind == "date" if known else is_dated:
                parsed = self._dates(without(cells, ~present), present)
            else:
                parsed = self._numbers(cells, present, usual, firm)
        return parsed or (self._categories(cells, is_text and bool(known)), TEXT)

    def _dates(self, cells: pa.StringArray, present: Mask) -> Parsed | None:
        mark, trained = dates.date_mark(cells), self.known.day_first if self.known else None
        orders = dates.shown_order(cells), self.options.day_first, trained, self.habits.day_first
        day_first = bool(dates.first_known(*orders, mark == "."))
        moments = dates.parse_dates(cells, day_first)
        damaged = np.isnat(moments) & present
        if 4 * self.counts[damaged].sum() > self.counts[present].sum() and not self.known:
            return None
        if mark and dates.first_known(*orders) is None:
            day = "2024-02-01" if day_first else "2024-01-02"
            self.remarks.append(_("01/02/2024 could go either way, and is {day} here.", day=day))
        self._report_damage(cells, damaged)
        notation = Notation("date", day_first=day_first if mark else None, date_mark=mark or "-")
        return self._spread(dates.spell_dates(moments)), notation

    def _numbers(self, cells: Any, present: Mask, usual: Notation, firm: bool) -> Parsed | None:
        """Numbers in any spelling, if all but a few cells are such."""
        gaps, written = cells.filter(~present & is_filled(cells)), cells.filter(present)
        cells, remark = without(cells, ~present), self.remarks.append
        if not self.known and numbers.lists_options(written, self.habits.shown):
            remark(_("A cell such as 1,2 is read as a list of options, not as a number."))
            return None
        usual = replace(usual, unit=usual.unit or numbers.find_unit(written[:SAMPLE_CELLS]))
        notation, guessed = numbers.find_notation(cells, usual, firm)
        if self.options.decimal or (self.known and notation.decimal == usual.decimal):
            notation, guessed = usual, guessed & False
        values = numbers.parse_numbers(cells, notation)

        bounds = matches(cells, f"^[{numbers.BOUNDS}]") & ~np.isnan(values)
        exact = values[~bounds & ~np.isnan(values)]
        if not self.known and len(exact) <= FEW_VALUES and np.all(np.diff(np.sort(exact)) == 1):
            values[bounds], bounds = np.nan, bounds & False  # levels, as in 0, 1, 2 and >2
        damaged, sound = np.isnan(values) & present, self.counts[~np.isnan(values)]
        if not len(sound) or not (self.known or _is_rare(self.counts[damaged], sound)):
            return None

        symbols = set(numbers.SYMBOL.findall(" ".join(written[:SAMPLE_CELLS].to_pylist())))
        if units := [notation.unit] if notation.unit else sorted(symbols):
            remark(_("The numbers are read without {units}.", units=listed(units)))
        if bounds.any():
            remark(_("{cell} is read as that limit.", cell=quoted(cells[bounds.argmax()])))
        if guessed.any():
            cell, value = quoted(cells[guessed.argmax()]), f"{values[guessed.argmax()]:.15g}"
            remark(_("{cell} is read as {n}. If not so, set the decimal mark.", cell=cell, n=value))
        self._report_gaps(gaps.to_pylist())
        self._report_damage(cells, damaged)
        return _compact(values[self.codes]), notation

    def _categories(self, cells: pa.StringArray, is_matched_later: bool) -> pd.Series:
        is_free_text = len(cells) > max(len(self.codes) / 2, MOST_CATEGORIES)
        if is_free_text or is_matched_later:
            return self._spread(pc.if_else(pc.is_in(cells, pa.array(MISSING)), None, cells))
        words = cells.take(np.argsort(-self.counts, kind="stable")).to_pylist()
        gaps = set(MISSING).intersection(words)
        if "NA" in words:
            others = [word for word in words if word not in gaps and word != "NA"]
            elsewhere = any(pc.index(column, "NA").as_py() >= 0 for column in self.habits.numeric)
            if na_is_a_category(self.name, others, elsewhere):
                self.remarks.append(_("“NA” is read as a category."))
            else:
                gaps.add("NA")
        self._report_gaps(list(gaps - {""}))
        words = [word for word in words if word not in gaps]
        strays = {} if self.options.keep_spellings else stray_spellings(words)
        if seen := {word: usual for word, usual in strays.items() if word.split() != usual.split()}:
            usual = listed(dict.fromkeys(seen.values()))
            self.remarks.append(_("{strays} counted as {usual}.", strays=listed(seen), usual=usual))
        meant = [None if word in gaps else strays.get(word, word) for word in cells.to_pylist()]
        return self._spread(pa.array(meant, pa.string()))

    def _spread(self, words: pa.StringArray) -> pd.Series:
        """The whole column, given what each distinct cell means."""
        return words.dictionary_encode().take(self.codes).to_pandas()

    def _report_gaps(self, marks: list[str]) -> None:
        if marks:
            self.remarks.append(_("Cells with {marks} are missing.", marks=listed(sorted(marks))))

    def _report_damage(self, cells: pa.StringArray, damaged: Mask) -> None:
        if len(rows := np.flatnonzero(damaged[self.codes])):
            in_file, unread = self.habits.row_numbers, listed(cells.filter(damaged))
            where = row_list(rows + 1 if in_file is None else in_file[rows])
            self.remarks.append(_("Left missing: {cells} in {rows}.", cells=unread, rows=where))


def _is_code(name: str, cells: pa.StringArray) -> bool:
    """Digits that a number would spoil: a postal code's leading zero, or a very long ID."""
    head = [cell for cell in cells[:20].to_pylist() if cell]
    digits = [len(cell) for cell in head if cell.isdecimal()]
    if 2 * len(digits) <= len(head) or max(digits) < 3:
        return False
    is_padded = len(set(digits)) == 1 and not matches(cells, "^0+$").any()
    may_be_code = is_padded or CODE_NAME.search(name)
    return min(digits) > EXACT_DIGITS or bool(may_be_code and matches(cells, "^0[0-9]{2}").any())


def _is_rare(damaged: Positions, sound: Positions) -> bool:
    """Whether cells that are not numbers are accidents, given the count of each distinct cell."""
    if len(sound) <= FEW_VALUES and damaged.max(initial=0) > 2:
        return False  # a level, like "3+" beside 0, 1 and 2
    if len(sound) > FEW_VALUES and len(damaged) <= 3:
        return damaged.sum() < sound.sum()  # a stand-in, like "refused"
    return damaged.sum() <= max(sound.sum() >= 3, DAMAGED_SHARE * sound.sum())


def _compact(values: Values) -> Any:
    """Whole numbers go in the smallest type that holds them, and infinity is missing."""
    if np.array_equal(values, np.trunc(values)) and np.abs(values).max() < 2**53:
        return pd.to_numeric(values.astype(np.int64), downcast="integer")
    return np.where(np.isinf(values), np.nan, values)
