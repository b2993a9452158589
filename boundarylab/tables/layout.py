"""Where the table lies in a grid, and which rows are no data. One that could be data is kept."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.locale import _
from boundarylab.locale.formats import quoted, sentences
from engine.arrays import Ints

from .grid import SAMPLE_ROWS, Grid, RawTable, Row, among, matches, row_list, trimmed
from .header import Line, Shape, find_header, is_word, read_header
from .parsing import parse_numbers
from .table import NO_HEADER, ReadOptions, TableError

FEW_LABELS = ROWS_EXAMINED = 30
TOTAL = "(?i)^ *(?:(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|合计|总计|合計|итого)"
SUMMARY = f"(?:{TOTAL}|(?i)^ *(?:average|mean))(?: general| général| [(].*[)])? ?:? *$"
FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|[*†©]|\(?\d+ (rows|records)")


class Layout:
    """`keep` marks the rows that are still taken for data, and `notes` tell of the others."""

    def __init__(self, grid: Grid, options: ReadOptions) -> None:
        self.grid, self.options, self.keep = grid, options, grid.filled > 0
        self.notes: list[str] = []
        if not len(used := np.flatnonzero(self.keep)):
            raise TableError(_("The file holds no cells. Choose one with a table in it."))
        if (given := options.header_row) and given - 1 not in used:
            raise TableError(_("Row {row} is empty, so it cannot be the header.", row=given))
        self.shape = Shape(grid, used[used >= (given or 1) - 1][:SAMPLE_ROWS])

    def table(self) -> RawTable:
        grid, keep = self.grid, self.keep
        names, header = self._header()
        for find in (self._totals, self._footers, self._remarks):
            self._skip(find(np.flatnonzero(keep)))
        if len(kept := np.flatnonzero(keep)):
            if len(empty := np.flatnonzero(grid.filled[kept[0] : kept[-1]] == 0) + kept[0] + 1):
                self.notes.append(_("Skipped {rows} as empty.", rows=row_list(empty)))
            width = int(np.bincount(grid.widths[keep]).argmax())
            named = int(grid.widths[header].max()) if len(header) else width
            if any(each[keep].mean() > 0.5 for each in grid.is_filled[named:width]):
                names = self._place_names(names, named, width)
            self._check_widths(names, max(named, width))
        found = replace(self.options, header_row=int(header[0]) + 1 if len(header) else NO_HEADER)
        return replace(grid.cut(names, keep, found), notes=self.notes)

    def _skip(self, rows: Ints) -> None:
        if len(rows):
            text, where = quoted(" ".join(self.grid.rows(rows[:1])[0])), row_list(rows + 1)
            self.notes.append(_("Skipped {rows} as not data: {text}.", rows=where, text=text))
            self.keep[rows] = False

    def _header(self) -> tuple[Row, Ints]:
        """The columns' names, and the rows that hold them."""
        lines, given = self.shape.lines(top := self.shape.positions), self.options.header_row
        first = find_header(lines, self.shape) if given is None else 0 if given else None
        if first is None:
            self.notes.append(_("The first row is read as data, so the columns are numbered."))
            is_title = [given is None and not x.is_wide and is_word(x.text) for x in lines]
            self._skip(top[: np.argmin(is_title)])
            return [""] * len(self.grid.columns), top[:0]
        names, count = read_header([line.cells for line in lines[first:]], self.shape)
        header = top[first : first + count]
        self.keep[header] = False
        self._skip(np.flatnonzero(self.keep[: header[0]]))
        self._skip(self._repeats(self.grid.rows(header)))
        if count == 1:
            return [cells[header[0]].as_py() for cells in self.grid.columns], header  # as written
        self.notes.append(_("Read {rows} as the header.", rows=row_list(header + 1)))
        return names, header

    def _repeats(self, header: list[Row]) -> Ints:
        same = np.flatnonzero(self.keep & any(map(is_word, header[0])))
        for column, name in zip(self.grid.columns, header[0], strict=True):
            cells = pc.utf8_trim(column.take(same), "\ufeff \t")  # from files joined end to end
            same = same[among(pc.utf8_lower(cells), [name.lower()])]
        under = (same[:, None] + np.arange(1, len(header))).ravel().clip(max=len(self.keep) - 1)
        return np.union1d(same, under[[row in header for row in self.grid.rows(under)]])

    def _totals(self, kept: Ints) -> Ints:
        """Rows labelled as totals or means, where the rest of the row bears the label out."""
        shape, columns = self.shape, self.grid.columns
        is_labelled = matches(columns[shape.used[0]], SUMMARY)[kept]
        rows, data = kept[is_labelled], kept[~is_labelled]
        if shape.typed[shape.used[0]] or not len(rows):
            return rows
        lines, agree = shape.lines(rows[:ROWS_EXAMINED]), []
        if not any(shape.typed) or any(sum(map(is_word, line.cells)) > 1 for line in lines):
            return rows[:0]
        if all(re.match(TOTAL, x.text) for x in lines) and len(shape.used) - sum(shape.typed) > 1:
            return rows  # the other columns of words are left blank
        for j in (j for j in shape.used if shape.typed[j] and lines[0].cells[j]):
            values = parse_numbers(columns[j].take([*data, rows[0]]))
            total, count = np.nansum(values[:-1]), max(np.isfinite(values[:-1]).sum(), 1)
            agree.append(np.isclose([total, total / count], values[-1], rtol=0.005).any())
        return rows if 2 * sum(agree) > len(agree) and rows[0] > data.max(initial=0) else rows[:0]

    def _footers(self, kept: Ints) -> Ints:
        """The rows at the foot, from another table's header or from a plain footnote."""
        grid, shape, start = self.grid, self.shape, len(self.keep)
        for line in shape.lines(kept[1:][-ROWS_EXAMINED:])[::-1]:
            oddities, is_bare = (not line.is_full) + line.after_gap, grid.widths[line.at] == 1
            if line.has_category or line.values > 1 or not (oddities or line.words):
                break
            apart = line.after_gap or (line.filled == 1 and " " in line.text)
            is_new_label = is_bare or (apart and shape.categories[line.cells.index(line.text)])
            is_note = is_new_label and not line.is_full and is_word(line.text)
            if FOOTNOTE.match(line.text) or is_note or (line.words and oddities > line.values):
                start = line.at
        wide = kept[grid.filled[kept] >= min(shape.usual, 2)]
        for line in shape.lines(wide[1:][np.diff(wide) > 1][:ROWS_EXAMINED]):
            if 0 < line.words == sum(shape.typed) and line.is_full and not line.has_category:
                start = min(start, line.at)
        return kept[kept >= start]

    def _remarks(self, kept: Ints) -> Ints:
        """Comments, lines of dashes, and titles of sections."""
        grid, shape = self.grid, self.shape
        uneven = grid.widths != np.bincount(grid.widths).argmax()
        alone = (grid.filled == 1) & (shape.usual > 1)
        marked = matches(grid.columns[0], "^ *(?:[#%]|//)")
        titles = alone & (alone.any() and matches(grid.columns[shape.used[0]], r"\pL"))

        def is_remark(line: Line) -> bool:
            if re.fullmatch("[-=_:+–— ]+", "".join(line.cells)):
                return any(shape.typed) or "---" in line.text
            if line.has_category or line.values or not is_word(line.text):
                return False
            if line.is_comment or (marked[line.at] and (uneven[line.at] or alone[line.at])):
                return any(shape.typed) or any(shape.categories)
            apart = line.after_gap or 0 in grid.filled[line.at :][:2] or grid.widths[line.at] == 1
            return alone[line.at] and (line.words > 0 or (apart and shape.usual > 2))

        rows = np.unique([*kept[(marked | titles)[kept]], *kept[:1], *kept[-3:]]).astype(np.intp)
        return rows[list(map(is_remark, shape.lines(rows)))]

    def _place_names(self, names: Row, named: int, width: int) -> Row:
        """A header that is shorter than the rows may lack the row names' or the class's name."""
        columns = [trimmed(cells.filter(self.keep)) for cells in self.grid.columns[:width]]
        ends = [columns[0].unique(), columns[-1].unique()]
        # Classes are a few words or, less surely, a few whole numbers.
        kinds = (2 if matches(e, r"^\pL").all() else not matches(e, r"\.").any() for e in ends)
        most = min(FEW_LABELS, len(columns[0]) / 2)
        first, last = (kind * (len(end) <= most) for kind, end in zip(kinds, ends, strict=True))
        has_row_names = len(ends[0]) == len(columns[0]) and holds_row_names(columns[0])
        given, mark, lacks_one = self.options.header_row, self.options.separator, named == width - 1
        # Decimal commas would also make more cells, and then none would have a decimal point.
        whole = mark != "," or any(matches(c, r"^-?\d*\.\d").any() for c in columns)
        if lacks_one and (has_row_names or (first > last and (whole or given))):
            return ["", *names[:-1]]
        if given or (lacks_one and last > first and whole):
            return names
        cause = _("Most rows have {n} cells, but the header has {named}.", n=width, named=named)
        fix = _("Quote cells that hold the separator, or set the header row to read it as it is.")
        raise TableError(sentences(cause, fix))

    def _check_widths(self, names: Row, width: int) -> None:
        """Drop the rows with a cell too many, as any of their cells may be in the wrong column."""
        if len(long := np.flatnonzero(self.keep & np.any(self.grid.is_filled[width:], axis=0))):
            cause = _("There are too many cells in {rows}.", rows=row_list(long + 1))
            if len(long) > max(1, self.keep.sum() // 20) or len(long) == self.keep.sum():
                raise TableError(sentences(cause, _("Quote cells that hold the separator.")))
            self.notes.append(sentences(cause, _("Such rows are skipped.")))
            self.keep[long] = False
        named = max((j + 1 for j, name in enumerate(names) if name.strip()), default=width)
        if len(short := np.flatnonzero(self.keep & (self.grid.widths < named)) + 1):
            self.notes.append(_("The last cells of {rows} are missing.", rows=row_list(short)))


def holds_row_names(cells: pa.StringArray) -> bool:
    """Whether a first column without a name is one that R or pandas put there."""
    distinct = trimmed(cells).unique()
    counts = matches(distinct, r"^\d+$").all() and len(distinct) > min(FEW_LABELS, len(cells) / 3)
    varied = bool(counts) or len(distinct) == len(cells)  # tables joined by pandas repeat theirs
    return varied and 2 * matches(distinct, "^-?[0-9]*[.,]0*[1-9][0-9]*$").sum() < len(distinct)
