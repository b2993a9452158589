"""A form for typing one row, however many features there are."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.choices import encode_rows
from boundarylab.choices.labelled import label_dataset
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import quoted, sentences, shorten
from boundarylab.tables import Table, read_typed, spell_value
from boundarylab.views.blocks import Block, Control, Paragraph, Row
from boundarylab.views.context import Context
from boundarylab.views.settings import Entry, Pick, Setting, TypedRow
from boundarylab.views.work import Change
from engine.arrays import Floats
from engine.prepare import typical_row

from .settings import TYPED_FEATURES

MOST_FIELDS = 18
MOST_OPTIONS = 2000
NO_CATEGORY = -1


@dataclass(frozen=True, eq=False)
class RowForm:
    blocks: list[Block]
    cells: pd.DataFrame  # as typed
    X: Floats  # (1, features)


def row_form(
    problem: Problem,
    table: Table | None,
    setting: TypedRow,
    ctx: Context,
    start: Floats | None = None,
) -> RowForm:
    """Fields filled from `start`, or else with typical values. An empty one is a missing value."""
    dataset, typed = problem.dataset, ctx.get(setting)
    source = table or ctx.remember(label_dataset, dataset).table
    row = (ctx.remember(_typical, problem) if start is None else start).copy()
    pairs = zip(dataset.features, row.tolist(), strict=True)
    cells = [_as_typed(feature, value, source) for feature, value in pairs]
    blocks: list[Block] = []
    remarks: list[Block] = []
    shown = list(range(len(row)))
    if len(row) > MOST_FIELDS:
        chosen = ctx.control(TYPED_FEATURES.but(names=dict(enumerate(dataset.names))))
        blocks, shown = [chosen], chosen.value[: 2 * MOST_FIELDS]
        text = ngettext(
            "{count} more feature keeps its starting value.",
            "{count} more features keep their starting values.",
            len(row) - len(shown),
        )
        remarks.append(Paragraph(text, "small"))

    def field(j: int) -> Control:
        feature, name = dataset.features[j], f"{setting.name}-{j}"
        if feature.categories is None:
            box, value = Entry(name, "", "", ""), typed.get(j, cells[j])
            if j in typed:
                cells[j], (row[j], remark) = value, _read(dataset, j, value, source)
                remarks.append(remark)
            return control(j, box, value)
        code = NO_CATEGORY if np.isnan(row[j]) else int(row[j])
        names = dict(enumerate(feature.categories))
        names = {k: name for k, name in names.items() if k < MOST_OPTIONS or k == code}
        names |= {len(feature.categories): _("(a new category)"), NO_CATEGORY: _("(missing)")}
        pick = Pick(name, "", "", code, names)
        with suppress(KeyError, ValueError):
            code = pick.parse(typed[j])
        cells[j], row[j] = ("", np.nan) if code == NO_CATEGORY else (names[code], code)
        return control(j, pick, code)

    def control(j: int, box: Setting[Any], value: Any) -> Control:
        def store(new: Any) -> Change:
            return lambda work: work.set(setting, work.store.get(setting) | {j: box.spell(new)})

        return Control(box, value, title=shorten(dataset.names[j], 40), on_change=store)

    blocks.append(Row([field(j) for j in shown], key=f"row-form-{setting.name}", align="bottom"))
    frame = pd.DataFrame([cells], columns=list(dataset.names), dtype=object)
    return RowForm([*blocks, *remarks], frame, row[None])


def _typical(problem: Problem) -> Floats:
    """Medians, rounded to what a person might type."""
    row = typical_row(problem.X_train, problem.dataset.categorical)
    return np.array([value if value % 1 == 0 else float(f"{value:.6g}") for value in row.tolist()])


def _as_typed(feature: Feature, value: float, table: Table) -> str:
    if feature.categories is None:
        return spell_value(table, feature.name, value)
    return "" if np.isnan(value) else feature.categories[int(value)]


def _read(dataset: Dataset, column: int, text: str, table: Table) -> tuple[float, Paragraph]:
    """The number that `text` would be in the table's column, and a remark that says so."""
    feature = dataset.features[column]
    missing = _("{name} counts as missing.", name=quoted(feature.name))
    try:
        value, understood = read_typed(table, feature.name, text)
        if value is None:
            return np.nan, Paragraph(missing, "small")
        alone = replace(dataset, features=(feature,))
        encoded = encode_rows(alone, pd.DataFrame({feature.name: [value]}))
    except DataError as error:
        return np.nan, Paragraph(sentences(str(error), missing), "warning")
    remark = _("{name} is read as {value}.", name=quoted(feature.name), value=understood)
    return float(encoded[0, 0]), Paragraph(remark, "small")
