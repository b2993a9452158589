"""Each column's distribution, with the classes stacked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundarylab.choices.labelled import Labelled
from boundarylab.columns.by_class import Distribution, distribution_by_class
from boundarylab.columns.profile import Column, Role
from boundarylab.columns.values import NO_CODE
from boundarylab.figures import axes
from boundarylab.figures.palette import MUTED
from boundarylab.figures.plane import class_keys
from boundarylab.figures.scene import Chart, Figure, Panel, Scene, TablePanel
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import number, shorten
from engine.arrays import Ints

from .findings import target_sentence

BINS, TARGET_BINS, MOST_NAMES = 16, 40, 5
CLASSES_IN_HOVER = 8
EXAMPLES = 3
FADED, OPAQUE = 0.3, 0.9


@dataclass(frozen=True, eq=False)
class ColumnDistributions:
    """The target and some other columns, by position. Unique text has no distribution."""

    labelled: Labelled
    distributions: dict[int, Distribution | None]


def count_columns(labelled: Labelled, positions: Sequence[int]) -> ColumnDistributions:
    y = labelled.y if labelled.has_classes else np.zeros_like(labelled.y)

    def distribution(j: int) -> Distribution | None:
        column, is_target = labelled.columns[j], j == labelled.target
        if column.kind == "text" and column.reason in ("ID", "free text"):
            return None
        bars = TARGET_BINS if is_target else MOST_NAMES if column.kind == "text" else BINS
        found = distribution_by_class(labelled.table.frame.iloc[:, j], y, bars)
        return found if found.counts.any() else None

    shown = (labelled.target, *positions)
    return ColumnDistributions(labelled, {j: distribution(j) for j in shown})


def columns_scene(counts: ColumnDistributions, roles: Sequence[Role]) -> Scene:
    labelled, count, panels = counts.labelled, len(counts.distributions), list[Panel]()
    for j, distribution in counts.distributions.items():
        name, opacity = labelled.columns[j].name, FADED if roles[j] == "ignored" else OPAQUE
        title, span = shorten(name, 26), 6 if count in (2, 3, 5) else 4
        place: dict[str, Any] = {"span": span, "tall": 1 + (count <= 3), "name": f"column {j + 1}"}
        if j == labelled.target:
            title, opacity = _("To predict: {name}", name=shorten(name, 40)), OPAQUE
            legend = class_keys(labelled.classes) if labelled.has_classes else ()
            place |= {"span": 12, "tall": 1, "legend": legend}
        if distribution is None:
            rows = _examples(labelled, j)
            panels.append(TablePanel(title, rows, header=False, is_partial=True, **place))
        else:
            figure, alt = _stacked_bars(labelled, j, distribution, opacity)
            panels.append(Chart(title, figure, [], alt, **place))
    return Scene(panels, caption=target_sentence(labelled))


def _examples(labelled: Labelled, position: int) -> list[list[str]]:
    cells = labelled.table.frame.iloc[:, position][labelled.y != NO_CODE].dropna()
    rows = [[shorten(str(cell), 28)] for cell in cells.iloc[:EXAMPLES]]
    return [*rows, ["…"]] if rows else [[_("No values")]]


def _stacked_bars(
    labelled: Labelled, position: int, distribution: Distribution, opacity: float
) -> tuple[Figure, str]:
    """The figure, and what a screen reader says."""
    counts, edges, labels = distribution.counts, distribution.edges, distribution.labels
    column, is_target = labelled.columns[position], position == labelled.target
    sideways = column.kind == "text" and not is_target  # so that names can be read
    totals, tops = counts.sum(axis=1), counts.cumsum(axis=1)
    if edges is None or column.kind == "date":
        starts, ends = np.arange(len(labels)) - 0.4, np.arange(len(labels)) + 0.4
        along = _named(labels, column, sideways, is_target)
    else:
        gap = np.diff(edges) * 0.04
        starts, ends = edges[:-1] + gap, edges[1:] - gap
        along = axes.axis("", axes.padded(edges, 0.02), grid=False)
    height = axes.axis(_("rows") if is_target else "", (0, totals.max() * 1.08), nticks=4)
    if totals.max() >= 1000:
        height["tickformat"] = "~s"

    def turned(position: Any, count: Any) -> tuple[Any, Any]:
        return (count, position) if sideways else (position, count)

    (bar, code), middles = np.nonzero(counts), starts / 2 + ends / 2
    color = code if labelled.has_classes else MUTED
    # On hover a whole stack answers, and not its parts.
    bars = axes.trace("bar", *turned(middles[bar], counts[bar, code])) | {
        "orientation": "h" if sideways else "v",
        "base": (tops - counts)[bar, code],
        "width": (ends - starts)[bar],
        "marker": {"color": color, "opacity": opacity, "line": {"width": 0}},
    }
    texts = [_bar_words(name, row, labelled) for name, row in zip(labels, counts, strict=True)]
    traces = [bars, axes.hover(*turned(middles, totals / 2), texts)]
    hovermode = "y" if sideways else "x"
    figure = axes.figure(*turned(along, height), traces, hovermode=hovermode, dragmode=False)
    if not is_target:
        figure["layout"]["margin"]["l"] = 36
    value, rows = labels[int(totals.argmax())], quantities.rows(totals.max())
    alt = _("{name} by class. Commonest: {value}, {rows}.")
    return figure, alt.format(name=column.name, value=value, rows=rows)


def _named(labels: Sequence[str], column: Column, sideways: bool, wide: bool) -> axes.Spec:
    if sideways:
        return axes.named_axis("", labels, longest=12, range=[len(labels) - 0.5, -0.5])
    if column.kind == "date":
        ticks = [len(labels) // 5, len(labels) - 1 - len(labels) // 4]
        names = [labels[tick].partition(" ")[0] for tick in ticks]
    else:
        ticks = list(range(0, len(labels), 1 + (len(labels) - 1) // (10 if wide else 5)))
        names = [labels[tick] for tick in ticks]
    if column.kind == "number":
        names = [number(float(name), 4 + 2 * wide) for name in names]
    names = [shorten(name, max(10, 60 // len(names))) for name in names]
    return axes.named_axis(
        "", labels, tickvals=ticks, ticktext=names, tickangle=0, automargin=False
    )


def _bar_words(name: str, counts: Ints, labelled: Labelled) -> str:
    words = _("{name}: {count}", name=shorten(name, 60), count=quantities.rows(counts.sum()))
    if not labelled.has_classes:
        return words
    present = [code for code in np.argsort(-counts, kind="stable") if counts[code]]
    shares = [
        _("{name}: {count}", name=shorten(labelled.classes[code], 30), count=counts[code])
        for code in present
    ]
    return "\n".join([words, *shares[:CLASSES_IN_HOVER]])
