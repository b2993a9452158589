"""What a column of text cells holds: numbers, dates or categories."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .dates import DATE, parse_dates, spell_dates
from .grid import Mask, Positions, is_filled, mask, matches
from .numbers import MISSING, SYMBOL, Values, has_no_value, parse_numbers, parse_plain
from .wording import listed, quoted, rows_named

DAMAGED_SHARE = 0.05
FEW_VALUES = 10
EXACT_DIGITS = 15
CODE_NAME = re.compile(r"(?i)zip|postal|post.?code|plz|fips|phone|(\b|_)(code|id)$")
PLACE_NAME = re.compile(r"(?i)region|continent|country|market|territory")
NOT_CODES = ("YES", "NO", "TRUE", "FALSE", "MALE", "LOW", "HIGH")
SPACING = r"[\s\x{a0}]{2,}|[\t\n\x{a0}]"
UNIT = r"^[-+]?[0-9][0-9.,]* ?(?P<unit>[\pL°][\pL/²³]*)$"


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

    def read(self, name: str, cells: pa.StringArray) -> pd.Series:
        is_code = _is_code(name, cells)
        if not is_code:
            present = is_filled(cells)
            plain = parse_plain(cells if present.all() else _nulled(cells, ~present), self.decimal)
            if plain is not None:
                self._report_damage(name, cells, np.isinf(plain))
                return _compact(plain)
        distinct, codes = _tally(cells)
        typed = None if is_code else self._read_spelt(name, cells, distinct, codes)
        return self._read_text(name, distinct, codes) if typed is None else typed

    def read_verbatim(self, cells: pa.StringArray) -> pd.Series:
        """Text whose spellings, and whose "NA", are matched to known categories later."""
        distinct, codes = _tally(cells)
        return _compact_text(_nulled(distinct, _is_missing(distinct)), codes)

    def _read_spelt(
        self, name: str, cells: pa.StringArray, distinct: pa.StringArray, codes: Positions
    ) -> pd.Series | None:
        """Numbers or dates in any spelling, if all but a few cells are such."""
        counts = np.bincount(codes)
        absent = has_no_value(distinct)
        if 2 * counts[matches(distinct, "[0-9０-９]")].sum() <= counts[~absent].sum():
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
            return _compact_text(spell_dates(dates.moments), codes)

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

    def _read_text(self, name: str, distinct: pa.StringArray, codes: Positions) -> pd.Series:
        absent = _is_missing(distinct)
        is_na = mask(pc.equal(distinct, "NA"))
        if is_na.any():
            if self._na_is_a_category(name, distinct.filter(~absent & ~is_na)):
                self._remarks["“NA” is read as a category"].append(name)
            else:
                absent |= is_na
        if markers := distinct.filter(absent & is_filled(distinct)).to_pylist():
            self._remarks[f"cells with {listed(sorted(markers))} are missing"].append(name)

        distinct = _nulled(distinct, absent)
        if not self.keep_spellings:
            distinct = self._join_spellings(name, distinct, np.bincount(codes))
        return _compact_text(distinct, codes)

    def _na_is_a_category(self, name: str, others: pa.StringArray) -> bool:
        codes = matches(others, "^[A-Z]{2,5}$") & ~mask(pc.is_in(others, pa.array(NOT_CODES)))
        if 2 * codes.sum() > len(others):
            return True
        marks_gaps = any(pc.index(cells, "NA").as_py() >= 0 for cells in self.numeric_columns)
        return not marks_gaps and (len(others) > 2 or bool(PLACE_NAME.search(name)))

    def _join_spellings(
        self, name: str, distinct: pa.StringArray, counts: Positions
    ) -> pa.StringArray:
        """Give spellings that differ only in case or spacing the commonest one's form."""
        keys = spelling_keys(distinct).fill_null("").dictionary_encode()
        groups = keys.indices.to_numpy()
        words = keys.dictionary.filter(is_filled(keys.dictionary))
        if len(words) == len(distinct) - distinct.null_count:
            return distinct
        if len(words) == 1 and len(words[0].as_py()) == 2 and words[0].as_py() not in ("no", "ok"):
            return distinct  # AA, Aa and aa: case is all that the column says
        by_count = np.argsort(-counts, kind="stable")
        commonest = by_count[np.unique(groups[by_count], return_index=True)[1]]
        joined = distinct.take(commonest[groups])
        spaced = (pc.replace_substring_regex(each, SPACING, " ") for each in (joined, distinct))
        changed = mask(pc.not_equal(*spaced))
        if not changed.any():
            return joined
        strays, usual = distinct.filter(changed).to_pylist(), joined.filter(changed).unique()
        self._remarks[
            f"{listed(strays)} counted as {listed(usual.to_pylist())}; "
            "keep spellings apart if they differ in meaning"
        ].append(name)
        return joined


def spelling_keys(cells: pa.StringArray) -> pa.StringArray:
    """Equal for spellings that differ only in case, spacing, a full stop or Unicode form."""
    lower = pc.utf8_lower(cells)
    if not pc.all(pc.string_is_ascii(lower)).as_py():
        lower = pa.array(lower.to_pandas().str.normalize("NFKC")).cast(pa.string())
    spaced = pc.replace_substring_regex(lower, SPACING, " ")
    return pc.replace_substring_regex(spaced, r"([^.])[.]$", r"\1")


def _tally(cells: pa.StringArray) -> tuple[pa.StringArray, Positions]:
    encoded = cells.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _is_missing(cells: pa.StringArray) -> Mask:
    return mask(pc.is_in(cells, pa.array(MISSING)))


def _nulled(cells: pa.StringArray, where: Mask) -> pa.StringArray:
    """The same cells, with no copy of their text."""
    valid = pa.py_buffer(np.packbits(np.pad(~where, (cells.offset, 0)), bitorder="little"))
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


def _compact_text(distinct: pa.StringArray, codes: Positions) -> pd.Series:
    if 2 * len(distinct) > len(codes) > 1000:  # codes would save no memory
        return distinct.take(codes).to_pandas()
    kinds = distinct.dictionary_encode()
    dtype = pd.CategoricalDtype(pd.Index(kinds.dictionary.to_pandas()))
    final = kinds.indices.fill_null(-1).to_numpy().take(codes)
    return pd.Series(pd.Categorical.from_codes(final, dtype=dtype, validate=False), copy=False)


def _compact(values: Values) -> pd.Series:
    """Whole numbers go in the smallest type that holds them."""
    if np.all(values[:20] == np.round(values[:20])):
        low, high = values.min(), values.max()
        for kind in (np.int8, np.int16, np.int32, np.int64):
            if np.iinfo(kind).min <= low and high < np.iinfo(kind).max:
                if np.array_equal(whole := values.astype(kind), values):
                    return pd.Series(whole, copy=False)
                break
    infinite = np.isinf(values)
    return pd.Series(np.where(infinite, np.nan, values) if infinite.any() else values, copy=False)
