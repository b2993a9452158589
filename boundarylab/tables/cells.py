"""What a column of text cells holds: numbers, dates or categories."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.locale.formats import listed, quoted, rows_named

from .categories import as_categorical, na_is_a_category, stray_spellings
from .dates import DATE, parse_dates, spell_dates
from .grid import Mask, Positions, is_filled, matches
from .numbers import MISSING, SYMBOL, Values, has_no_value, parse_numbers, parse_plain

DAMAGED_SHARE = 0.05
FEW_VALUES = 10
EXACT_DIGITS = 15
CODE_NAME = re.compile(r"(?i)(\b|_)(zip|postal|plz|fips|phone|(zip|post|postal)?code|id)$")
DIGIT = re.compile("[0-9０-９]")
MOST_CATEGORIES = 1_000
UNIT = r"^[-+]?[0-9][0-9.,]* ?(?P<unit>[\pL°][\pL/²³]*)$"

Cells = Any  # a numpy or pandas array


@dataclass
class CellReader:
    """Reads one table's columns, and gathers what it assumed."""

    row_numbers: Positions
    decimal: str
    decimal_is_firm: bool
    keep_spellings: bool
    numeric_columns: list[pa.StringArray]  # which may show that "NA" marks gaps in this table
    day_first: bool | None  # once a column shows the order, later ones follow it
    _remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def notes(self) -> list[str]:
        return [f"In {listed(names)}, {remark}." for remark, names in self._remarks.items()]

    def read(self, name: str, cells: pa.StringArray) -> Cells:
        is_code = _is_code(name, cells)
        if not is_code:
            present = is_filled(cells)
            plain = parse_plain(cells if present.all() else _nulled(cells, ~present), self.decimal)
            if plain is not None:
                if (infinite := np.isinf(plain)).any():
                    self._report_damage(name, cells, infinite)
                    plain = np.where(infinite, np.nan, plain)
                return _compact(plain)
        distinct, codes = _tally(cells)
        typed = None if is_code else self._read_spelt(name, cells, distinct, codes)
        return self._read_text(name, distinct, codes) if typed is None else typed

    def read_verbatim(self, cells: pa.StringArray) -> Cells:
        """Text whose spellings, and whose "NA", are matched to known categories later."""
        return _as_text(*_tally(cells))

    def _read_spelt(
        self, name: str, cells: pa.StringArray, distinct: pa.StringArray, codes: Positions
    ) -> Cells | None:
        """Numbers or dates in any spelling, if all but a few cells are such."""
        if not any(map(DIGIT.search, distinct[:50].to_pylist())):
            return None
        counts = np.bincount(codes)
        absent = has_no_value(distinct)
        if 2 * counts[matches(distinct, DIGIT.pattern)].sum() <= counts[~absent].sum():
            return None

        if 2 * counts[matches(distinct, DATE)].sum() > counts[~absent].sum():
            dates = parse_dates(_nulled(distinct, absent), self.day_first)
            damaged = np.isnat(dates.moments) & ~absent
            if 4 * counts[damaged].sum() > counts[~absent].sum():
                return None
            if dates.guessed:
                day = "1 February" if dates.day_first else "2 January"
                remark = f"dates could be either way round, and 01/02 is read as {day}"
                self._remarks[remark].append(name)
            elif self.day_first is None:
                self.day_first = dates.day_first
            self._report_damage(name, cells, damaged[codes])
            return _as_text(spell_dates(dates.moments), codes)

        values, remarks = self._parse(_nulled(distinct, absent))
        damaged = ~np.isfinite(values) & ~absent
        if not _is_rare(counts[damaged], counts[np.isfinite(values)]):
            return None
        if markers := distinct.filter(absent & is_filled(distinct)).to_pylist():
            remarks.append(f"cells with {listed(sorted(markers))} are missing")
        for remark in remarks:
            self._remarks[remark].append(name)
        self._report_damage(name, cells, damaged[codes])
        return _compact(np.where(damaged, np.nan, values)[codes])

    def _parse(self, distinct: pa.StringArray) -> tuple[Values, list[str]]:
        if (plain := parse_plain(distinct, self.decimal)) is not None:
            return plain, []
        remarks = []
        examples = distinct.drop_null()[:200]
        symbols = set(SYMBOL.findall(" ".join(examples.to_pylist())))
        units = pc.extract_regex(examples, UNIT).flatten()[0].unique().to_pylist()
        if len(units) == 1 and units[0] and len(examples) > 2:
            symbols = set(units)
            distinct = pc.replace_substring_regex(distinct, f" ?{units[0]}$", "")
        if symbols:
            remarks.append(f"the numbers are read without their {listed(sorted(symbols))}")
        values, guessed = parse_numbers(distinct, self.decimal, self.decimal_is_firm)
        if guessed.any():
            cell, value = distinct[guessed.argmax()].as_py(), values[guessed.argmax()]
            remarks.append(
                f"{quoted(cell)} is read as {value:.15g}; if that is wrong, set the decimal mark"
            )
        return values, remarks

    def _report_damage(self, name: str, cells: pa.StringArray, damaged: Mask) -> None:
        if damaged.any():
            found = listed(cells.filter(damaged).unique().to_pylist())
            where = rows_named(self.row_numbers[damaged])
            self._remarks[f"{found} in {where} cannot be read, and is left missing"].append(name)

    def _read_text(self, name: str, distinct: pa.StringArray, codes: Positions) -> Cells:
        if _is_free_text(distinct, codes):
            return _as_text(distinct, codes)
        words: list[Any] = distinct.to_pylist()
        gaps = set(MISSING).intersection(words)
        if "NA" in words:
            others = [word for word in words if word not in gaps and word != "NA"]
            elsewhere = any(pc.index(cells, "NA").as_py() >= 0 for cells in self.numeric_columns)
            if na_is_a_category(name, others, elsewhere):
                self._remarks["“NA” is read as a category"].append(name)
            else:
                gaps.add("NA")
        if markers := sorted(gaps - {""}):
            self._remarks[f"cells with {listed(markers)} are missing"].append(name)
        words = [None if word in gaps else word for word in words]

        strays = {} if self.keep_spellings else stray_spellings(words, codes)
        if seen := {word: usual for word, usual in strays.items() if word.split() != usual.split()}:
            self._remarks[
                f"{listed(seen)} counted as {listed(dict.fromkeys(seen.values()))}; "
                "keep spellings apart if they differ in meaning"
            ].append(name)
        return as_categorical([strays.get(word, word) for word in words], codes)


def _tally(cells: pa.StringArray) -> tuple[pa.StringArray, Positions]:
    encoded = cells.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _nulled(cells: pa.StringArray, where: Mask) -> pa.StringArray:
    """The same cells, with no copy of their text."""
    flags = np.concatenate([np.zeros(cells.offset, bool), ~where])
    valid = pa.py_buffer(np.packbits(flags, bitorder="little"))
    buffers = [valid, *cells.buffers()[1:]]
    return pa.Array.from_buffers(pa.string(), len(cells), buffers, offset=cells.offset)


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
    if not len(damaged):
        return bool(len(sound))
    if len(sound) <= FEW_VALUES and damaged.max() > 2:
        return False  # a level, like "3+" beside 0, 1 and 2
    if len(sound) > FEW_VALUES and len(damaged) <= 3:
        return damaged.sum() < sound.sum()  # a stand-in, like "refused" or "<0.1"
    return damaged.sum() <= max(sound.sum() >= 3, DAMAGED_SHARE * sound.sum())


def _is_free_text(distinct: pa.StringArray, codes: Positions) -> bool:
    """Whether cells so seldom repeat that they are not categories, and codes would save nothing."""
    return len(distinct) > max(len(codes) / 2, MOST_CATEGORIES)


def _as_text(distinct: pa.StringArray, codes: Positions) -> Cells:
    known = pc.if_else(pc.is_in(distinct, pa.array(MISSING)), None, distinct)
    if _is_free_text(distinct, codes):
        return pd.array(known.take(codes), dtype="str")
    return as_categorical(known.to_pylist(), codes)


def _compact(values: Values) -> Cells:
    """Whole numbers go in the smallest type that holds them."""
    if np.all(values[:20] == np.round(values[:20])):
        low, high = values.min(), values.max()
        for kind in (np.int8, np.int16, np.int32, np.int64):
            if np.iinfo(kind).min <= low and high < np.iinfo(kind).max:
                if np.array_equal(whole := values.astype(kind), values):
                    return whole
                break
    return values
