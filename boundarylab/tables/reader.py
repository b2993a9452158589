"""From raw cells to a table: the columns' names, and whether each holds numbers, dates or text."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted
from engine.arrays import Bools, Floats, Ints

from . import parsing
from .formats import read_raw
from .grid import RawTable, among, check_size, matches, row_list, trimmed, without
from .layout import holds_row_names
from .table import NO_HEADER, Notation, ReadOptions, Table, TableError

DETECT_ALL, TEXT = ReadOptions(), Notation("text")
SAMPLE_CELLS, FEW_VALUES, MOST_CATEGORIES, EXACT_DIGITS = 200, 10, 1_000, 15
DAMAGED_SHARE = 0.05
CODE_NAME = re.compile(r"(?i)(\b|_)(zip|postal|plz|fips|phone|(zip|post|postal)?code|id)$")
YEAR_NAME = re.compile(r"(?i)year|\byr\b|jahr|jaar|ann[ée]e|\ba(ñ|nn?)o\b|год|年")
YEAR = r"^(1\.[89]|2\.0)\d\d$"  # with a point after the thousands
WHOLE = r"^(-?[1-9]\d{0,2}(\.\d{3})?|0)$"  # if any point follows the thousands
CAPITALS = re.compile("(?!(YES|NO|TRUE|FALSE|MALE|LOW|HIGH)$)[A-Z]{2,5}")


def read_table(
    data: bytes, filename: str, options: ReadOptions = DETECT_ALL, like: Table | None = None
) -> Table:
    """Read a file of any known format, or raise a TableError that says why not.

    For test rows or rows to predict, pass the training table as `like`: a few rows cannot show
    that "007" or "NA" is a category, or what 1,234 and 01/02/2024 mean.
    """
    raw = read_raw(data, options)
    if not raw.columns or not len(raw.columns[0]):
        raise TableError(_("The file has no rows of data. Choose one with a table in it."))
    check_size(len(raw.columns[0]), len(raw.columns))
    names, known = _usable_names(raw), like.notations if like else {}
    if like and NO_HEADER in (like.detected.header_row, raw.detected.header_row):  # by position
        known = dict(zip(names, known.values(), strict=True)) if len(names) == len(known) else {}
    known = {spelling_key(name): notation for name, notation in known.items()} | known

    reader = ColumnReader(raw, options, like.detected if like else DETECT_ALL)
    columns, notations = {}, {}
    for name, cells in zip(names, raw.columns, strict=True):
        notation = known.get(name) or known.get(spelling_key(name))
        columns[name], notations[name] = reader.read(name, cells, notation)
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs = {"decimal": reader.decimal, "roles": {names[j]: r for j, r in raw.roles.items()}}

    if reader.decimal == "," and not options.decimal:
        raw.notes.append(_("Commas in numbers are read as decimal marks."))
    for remark, about in reader.remarks.items():
        raw.notes.append(_("{names}: {remark}", names=listed(about), remark=remark))
    orders = (each.day_first for each in notations.values() if each.day_first is not None)
    used = replace(raw.detected, decimal=reader.decimal, day_first=next(orders, options.day_first))
    used = replace(used, keep_spellings=options.keep_spellings)
    return Table(frame, tuple(raw.notes), raw.sheets, used, notations, (data, options))


def _usable_names(raw: RawTable) -> list[str]:
    given = [" ".join(name.split()) for name in raw.names]
    given[0] = re.sub(r"^#+ ?(?!of )(?=\w)", "", given[0])
    names = list(given)
    for j in (j for j, name in enumerate(given) if not name or name in given[:j]):
        is_row_name = j == 0 and any(given) and holds_row_names(raw.columns[0].cast("string"))
        stem, taken = given[j] or ("row name" if is_row_name else f"column {j + 1}"), set(names)
        tries = chain([stem], (f"{stem} ({copy})" for copy in count(2)))
        names[j] = next(name for name in tries if name not in taken)
    if any(given) and (renamed := [name for name in names if name not in given]):
        raw.notes.append(_("Blank or repeated names became {names}.", names=listed(renamed)))
    return names


class ColumnReader:
    """Reads a table's columns in turn, and remarks on what it assumed.

    The whole table settles a cell such as 1,234 or 01/02/2024 where its own column does not.
    """

    def __init__(self, raw: RawTable, options: ReadOptions, trained: ReadOptions) -> None:
        self.raw, self.options, self.trained = raw, options, trained
        self.remarks: dict[str, list[str]] = {}  # and the columns that each is about
        texts = [cells for cells in raw.columns if cells.type == pa.string()]
        spread = np.unique(np.linspace(0, len(raw.columns[0]) - 1, SAMPLE_CELLS, dtype=int))
        samples = [trimmed(cells.take(spread)).unique() for cells in texts]
        self.numeric = [c for c in texts if any(map(parsing.NUMBER.match, c[:20].tolist()))]
        everything = pa.concat_arrays([pa.array([""]), *samples])
        self.stated = options.decimal or raw.detected.decimal
        self.shown = self.stated or parsing.shown_decimal(samples)
        has_commas = raw.detected.separator == ";" and matches(everything, r"\d,\d").any()
        self.decimal = self.shown or trained.decimal or ("," if has_commas else ".")
        self.day_first = parsing.day_order(everything, trained.day_first)[0]

    def read(self, name: str, cells: pa.Array, known: Notation | None) -> tuple[Any, Notation]:
        """`known` is the column's notation in the training table, if there is one."""
        if pa.types.is_dictionary(cells.type):
            return cells.to_pandas(), TEXT
        if cells.type == pa.float64():
            return _compact(np.asarray(cells)), Notation("number")
        self.name, self.known = name, known
        cells = trimmed(cells) if matches(cells[:SAMPLE_CELLS], r"^\s|\s$").any() else cells
        mark = known.decimal if known and self.decimal == self.trained.decimal else self.decimal
        firm, unit = bool(known or self.shown), known.unit if known else ""
        head = cells[:SAMPLE_CELLS].filter(matches(cells[:SAMPLE_CELLS], r"\d$"))
        if mark == "." and not (known or self.stated) and matches(head, WHOLE).all():
            # Other columns' decimal points say little about years, or 1.285 among 189 and 464.
            firm &= 2 * matches(head, rf"^\d+$|{YEAR}").sum() <= len(head)
            mark = "," if YEAR_NAME.search(name) and set(matches(head, YEAR)) == {True} else "."
        is_text = known.kind == "text" if known else _is_code(name, cells)
        is_plain = (firm and mark == ".") or not pc.match_substring(cells, ".").true_count
        if is_plain and not is_text:
            with suppress(pa.ArrowInvalid):  # the quick way, for bare numbers and blanks
                filled = without(cells, np.asarray(pc.binary_length(cells)) == 0)
                filled[:20].cast(pa.float64())  # a failing cast still reads every cell, and slowly
                values = np.asarray(filled.cast(pa.float64()))
                self._report_damage(cells, np.isinf(values), np.arange(len(cells)))
                return _compact(values), Notation("number", mark, unit)

        encoded = cells.dictionary_encode()  # from here on, each distinct cell is read once
        cells, self.codes = trimmed(encoded.dictionary), encoded.indices.to_numpy()
        self.counts, present, parsed = np.bincount(self.codes), ~parsing.has_no_value(cells), None
        half = 0 if known else self.counts[present].sum() / 2
        if not is_text and self.counts[matches(cells, "[0-9０-９]")].sum() > half:
            is_dated = self.counts[matches(cells, parsing.DATE)].sum() > half
            if known.kind == "date" if known else is_dated:
                parsed = self._dates(cells, present)
            else:
                parsed = self._numbers(cells, present, mark, unit, firm)
        return parsed or (self._categories(cells), TEXT)

    def _dates(self, cells: pa.StringArray, present: Bools) -> tuple[Any, Notation] | None:
        trained = self.known.day_first if self.known else None
        order, mark = parsing.day_order(cells, self.options.day_first, trained, self.day_first)
        day_first = mark == "." if order is None else order
        moments = parsing.parse_dates(cells, day_first)
        damaged = np.isnat(moments) & present
        if 4 * self.counts[damaged].sum() > self.counts[present].sum() and not self.known:
            return None
        if mark and order is None:
            day = "2024-02-01" if day_first else "2024-01-02"
            self._remark(_("01/02/2024 could go either way, and is {day} here.", day=day))
        self._report_damage(cells, damaged, self.codes)
        notation = Notation("date", day_first=day_first if mark else None, date_mark=mark or "-")
        return self._spread(parsing.spell_dates(moments)), notation

    def _numbers(self, cells: Any, present: Bools, mark: str, unit: str, firm: bool) -> Any:
        """Numbers in any spelling and their notation, or None unless nearly all cells are such."""
        head, known, remark = cells.filter(present)[:SAMPLE_CELLS], self.known, self._remark
        if not known and parsing.lists_options(cells.filter(present), self.shown):
            remark(_("A cell such as 1,2 is read as a list of options, not as a number."))
            return None
        units = pc.extract_regex(head, parsing.UNIT).flatten()[0].unique().tolist()
        unit = unit or (len(units) == 1 and len(head) > 2 and units[0]) or ""
        values, decimal, guessed = parsing.guess_numbers(cells, mark, unit, firm)
        if self.options.decimal or (known and decimal == mark):
            values, decimal, guessed[:] = parsing.parse_numbers(cells, mark, unit), mark, False
        bounds = matches(cells, f"^[{parsing.BOUNDS}]") & ~np.isnan(values)
        exact = values[~bounds & ~np.isnan(values)]
        if not known and len(exact) <= FEW_VALUES and np.all(np.diff(np.sort(exact)) == 1):
            values[bounds], bounds = np.nan, bounds & False  # levels, as in 0, 1, 2 and >2
        damaged, sound = np.isnan(values) & present, self.counts[~np.isnan(values)]
        if not len(sound) or not (known or _is_rare(self.counts[damaged], sound)):
            return None

        if units := sorted({unit} if unit else {*parsing.SYMBOL.findall(" ".join(head.tolist()))}):
            remark(_("The numbers are read without {units}.", units=listed(units)))
        if bounds.any():
            remark(_("{cell} is read as that limit.", cell=quoted(cells[bounds.argmax()])))
        if guessed.any():
            cell, value = quoted(cells[guessed.argmax()]), f"{values[guessed.argmax()]:.15g}"
            remark(_("{cell} is read as {n}. If not so, set the decimal mark.", cell=cell, n=value))
        self._report_gaps(cells.filter(~present))
        self._report_damage(cells, damaged, self.codes)
        return _compact(values[self.codes]), Notation("number", decimal, unit)

    def _categories(self, cells: pa.StringArray) -> pd.Series:
        gaps, is_na = among(cells, parsing.MISSING), among(cells, ["NA"])
        is_free_text = len(cells) > max(len(self.codes) / 2, MOST_CATEGORIES)
        if is_free_text or (self.known and self.known.kind == "text"):  # that is matched later
            return self._spread(without(cells, gaps))
        # Beside EU and APAC, NA is North America. Beside yes and no, or among numbers, it is a gap.
        others = cells.filter(~gaps & ~is_na).to_pylist()
        are_codes = 2 * sum(bool(CAPITALS.fullmatch(word)) for word in others) > len(others)
        in_numbers = (among(cells, ["NA"]).any() for cells in self.numeric)
        if is_na.any() and (are_codes or (len(others) > 2 and not any(in_numbers))):
            self._remark(_("“NA” is read as a category."))
        else:
            gaps = gaps | is_na
        self._report_gaps(cells.filter(gaps))
        words = cells.filter(~gaps).take(np.argsort(-self.counts[~gaps], kind="stable")).to_pylist()
        commonest: dict[str, str] = {}  # of the spellings of one category
        meant = {word: commonest.setdefault(spelling_key(word), word) for word in words}
        if self.options.keep_spellings or re.fullmatch(r"(\w)\1", " ".join(commonest)):
            return self._spread(without(cells, gaps))  # in AA, Aa and aa, case is all there is
        if strays := {word: twin for word, twin in meant.items() if word.split() != twin.split()}:
            places = {"strays": listed(strays), "usual": listed(dict.fromkeys(strays.values()))}
            self._remark(_("{strays} counted as {usual}.", **places))
        return self._spread(pa.array(map(meant.get, cells.to_pylist()), pa.string()))

    def _spread(self, words: pa.StringArray) -> pd.Series:
        """The whole column, given what each distinct cell means."""
        return words.dictionary_encode().take(self.codes).to_pandas()

    def _report_gaps(self, cells: pa.StringArray) -> None:
        if marks := sorted(filter(None, cells.to_pylist())):
            self._remark(_("Cells with {marks} are missing.", marks=listed(marks)))

    def _report_damage(self, cells: pa.StringArray, damaged: Bools, codes: Ints) -> None:
        if len(rows := np.flatnonzero(damaged[codes])):
            in_file, unread = self.raw.row_numbers, listed(cells.filter(damaged))
            where = row_list(rows + 1 if in_file is None else in_file[rows])
            self._remark(_("Left missing: {cells} in {rows}.", cells=unread, rows=where))

    def _remark(self, text: str) -> None:
        self.remarks.setdefault(text, []).append(self.name)


def spelling_key(word: str) -> str:
    """Equal for names or labels that differ only in case, spacing, a full stop or Unicode form."""
    key = " ".join(unicodedata.normalize("NFKC", word).lower().split())
    return key if key.endswith("..") or key == "." else key.removesuffix(".")


def _is_code(name: str, cells: pa.StringArray) -> bool:
    """Digits that a number would spoil: a postal code's leading zero, or a very long ID."""
    head = [cell for cell in cells[:20].to_pylist() if cell]
    digits = [len(cell) for cell in head if cell.isdecimal()]
    if 2 * len(digits) <= len(head) or max(digits) < 3:
        return False
    is_padded = len(set(digits)) == 1 and not matches(cells, "^0+$").any()
    may_be_code = is_padded or CODE_NAME.search(name)
    return min(digits) > EXACT_DIGITS or bool(may_be_code and matches(cells, "^0[0-9]{2}").any())


def _is_rare(damaged: Ints, sound: Ints) -> bool:
    """Whether cells that are not numbers are accidents, given the count of each distinct cell."""
    if len(sound) <= FEW_VALUES and damaged.max(initial=0) > 2:
        return False  # a level, like "3+" beside 0, 1 and 2
    if len(sound) > FEW_VALUES and len(damaged) <= 3:
        return damaged.sum() < sound.sum()  # a stand-in, like "refused"
    return damaged.sum() <= max(sound.sum() >= 3, DAMAGED_SHARE * sound.sum())


def _compact(values: Floats) -> Any:
    """Whole numbers go in the smallest type that holds them, and infinity is missing."""
    if np.array_equal(values, np.trunc(values)) and np.abs(values).max() < 2**53:
        return pd.to_numeric(values.astype(np.int64), downcast="integer")
    return np.where(np.isinf(values), np.nan, values)
