"""The map's plane: two of the features, with the rows drawn on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, number, sentences
from engine.arrays import Bools, Floats, Ints
from engine.neighbours import Neighbours
from engine.prepare import thinned_rows, typical_row

from . import axes
from .marks import HOLLOW, RING, Channel, Mark, Points
from .palette import BAD, CIRCLE, INK, MUTED, class_shape
from .scene import Chart, Figure, Key, Words

MOST_DRAWN = 700
MOST_KEYS = 10
BOLD_RINGS = 30


@dataclass(frozen=True, eq=False)
class Plane:
    """With one feature, `columns` has one entry and the rows are spread out upwards by class."""

    problem: Problem
    columns: tuple[int, ...]
    is_slice: bool = False  # how features that are not on the map are treated; see `maps`
    added_features: int = 0  # that the model has besides the dataset's
    _neighbours: dict[int, Neighbours] = field(default_factory=dict, init=False)

    @property
    def features(self) -> int:
        return len(self.problem.dataset.features) + self.added_features

    @property
    def shows_neighbours(self) -> bool:
        return self.features > len(self.columns) and not self.is_slice and len(self.rows) > 0

    @property
    def colors(self) -> Ints:
        """By class."""
        return np.arange(self.problem.classes)

    def neighbours(self, side: int) -> Neighbours:
        """The drawn rows that are near each grid point, with the map as a unit square."""
        if side not in self._neighbours:
            corner, size = self.extent[::2], np.diff(self.extent)[::2]
            ticks, rows = np.zeros((2, side)), np.zeros((2, len(self.rows)))
            for k, (j, values) in enumerate(zip(self.columns, self.ticks(side), strict=True)):
                ticks[k] = (values - corner[k]) / size[k]
                rows[k] = (self.X[:, j] - corner[k]) / size[k]
            self._neighbours[side] = Neighbours(ticks[0], ticks[1], rows)
        return self._neighbours[side]

    @cached_property
    def reference(self) -> Floats:
        """Where the columns that are not on the map are held."""
        return typical_row(self.problem.X_train, self.problem.dataset.categorical)

    @cached_property
    def known_reference(self) -> Floats:
        """For trees, which divide a row at a gap: the commonest known category takes its place."""
        row = self.reference.copy()
        for j in np.flatnonzero(np.isnan(row)):
            column = self.problem.X_train[:, j]
            row[j] = np.bincount(column[~np.isnan(column)].astype(np.intp), minlength=1).argmax()
        return row

    @cached_property
    def _placeable(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.problem.dataset.X[:, self.columns]).any(axis=1))

    @cached_property
    def rows(self) -> Ints:
        """The dataset's rows that are drawn."""
        return self._placeable[thinned_rows(self.problem.dataset.y[self._placeable], MOST_DRAWN)]

    @cached_property
    def X(self) -> Floats:
        return self.problem.dataset.X[self.rows]

    @cached_property
    def y(self) -> Ints:
        return self.problem.dataset.y[self.rows]

    @cached_property
    def is_test(self) -> Bools:
        return np.isin(self.rows, self.problem.test)

    @cached_property
    def is_validation(self) -> Bools:
        return np.isin(self.rows, self.problem.validation)

    @cached_property
    def positions(self) -> Floats:
        """(2, drawn rows)."""
        return self.place(self.rows)

    def place(self, rows: Ints) -> Floats:
        """(2, rows). Categories are jittered, always alike for one row, so that rows show."""
        dataset = self.problem.dataset
        offsets = 0.6 * jitter(rows)
        placed: Floats = offsets + dataset.y[rows].astype(float)
        for side, j in enumerate(self.columns):
            placed[side] = dataset.X[rows, j] + offsets[side] * (j in dataset.categorical)
        return placed

    @cached_property
    def _axes(self) -> list[axes.Spec]:
        dataset = self.problem.dataset
        specs = [
            axes.axis(feature.name, axes.rounded(axes.padded(along, 0.03)), grid=False)
            if (feature := dataset.features[j]).categories is None
            else axes.named_axis(feature.name, feature.categories)
            for j, along in zip(self.columns, self.positions, strict=False)
        ]
        return [*specs, axes.named_axis(dataset.target, dataset.classes)][:2]

    @property
    def extent(self) -> tuple[float, float, float, float]:
        (left, right), (bottom, top) = (spec["range"] for spec in self._axes)
        return left, right, bottom, top

    @property
    def has_categories(self) -> bool:
        return any(j in self.problem.dataset.categorical for j in self.columns)

    def ticks(self, side: int) -> list[Floats]:
        """For each column on the map, `side` values from edge to edge."""
        ticks = []
        for j, spec in zip(self.columns, self._axes, strict=False):
            values = np.linspace(spec["range"][0], spec["range"][1], side)
            if names := self.problem.dataset.features[j].categories:
                values = values.round().clip(0, len(names) - 1)
            ticks.append(values)
        return ticks

    def grid(self, side: int) -> Floats:
        """(side · side, features) rows that cover the map, the bottom line first."""
        grid = np.tile(self.reference, (side, side, 1))
        for k, (j, values) in enumerate(zip(self.columns, self.ticks(side), strict=True)):
            grid[..., j] = values[:, None] if k else values
        return grid.reshape(side * side, -1)

    @cached_property
    def figure(self) -> Figure:
        dataset = self.problem.dataset
        texts = row_labels(self.problem, self.rows, self.is_test + 2 * self.is_validation)
        for j in self.columns:
            name, names = dataset.features[j].name, dataset.features[j].categories
            texts = [
                f"{text}\n{name}: {names[int(value)] if names else number(value, 6)}"
                for text, value in zip(texts, self.X[:, j].tolist(), strict=True)
            ]
        across, up = self.positions
        return axes.figure(self._axes[0], self._axes[1], [axes.hover(across, up, texts)])

    @property
    def marker_size(self) -> int:
        return 11 if len(self.rows) <= 40 else 8 if len(self.rows) <= 350 else 6

    def dots(self, **changes: Any) -> Points:
        """The drawn rows. Ids are the dataset's row numbers, if `ids=plane.rows` is passed."""
        style: dict[str, Any] = {
            "color": self.colors[self.y],
            "shape": class_shape(self.y),
            "hollow": self.is_test | self.is_validation,
            "size": self.marker_size,
        }
        return Points(*self.positions, **style | changes)

    def mistakes(self, predicted: Ints) -> Points:
        """Rings around rows whose prediction, (drawn rows,) or (frames, drawn rows), is wrong.

        A crowd of rings fades, so that the rows and the boundary still show through it.
        """
        wrong = predicted != self.y
        strength = (BOLD_RINGS / wrong.sum(axis=-1, keepdims=True).clip(BOLD_RINGS)) ** 0.6
        return self.rings(wrong * strength, color=BAD, size=self.marker_size + 7, glide=False)

    def rings(self, shown: Channel, **style: Any) -> Points:
        return Points(*self.positions, opacity=shown, hollow=RING, **style)

    def chart(
        self,
        title: Words,
        under: Sequence[Mark] = (),
        predicted: Ints | None = None,
        over: Sequence[Mark] = (),
        *,
        dots: Points | None = None,
        keys: Sequence[Key] = (),
        **panel: Any,
    ) -> Chart:
        """The map as a panel: `under` lies below the rows, and `over` on top of them."""
        legend = class_keys(self.problem.dataset.classes)
        marks = [*under, dots or self.dots()]
        if self.is_validation.any():
            held_out = _("validation or test") if self.is_test.any() else _("validation")
            legend.append(Key(held_out, MUTED, CIRCLE, HOLLOW))
        elif self.is_test.any():
            legend.append(Key(_("test"), MUTED, CIRCLE, HOLLOW))
        if predicted is not None:
            legend.append(Key(_("wrong"), BAD, CIRCLE, RING))
            marks.append(self.mistakes(predicted))
        alt = ngettext(
            "{count} row by {features}, with the class predicted at each place.",
            "{count} rows by {features}, with the class predicted at each place.",
            len(self.rows),
            features=listed([self.problem.dataset.names[j] for j in self.columns]),
        )
        defaults: dict[str, Any] = {"legend": [*legend, *keys], "note": self.note}
        return Chart(title, self.figure, [*marks, *over], alt, **defaults | panel)

    @property
    def title(self) -> str:
        if self.shows_neighbours:
            return _("Predictions for nearby rows")
        return _("A slice through the model") if self.meaning else _("Probability map")

    @property
    def meaning(self) -> str:
        """What the colours show, where that is not simply the model."""
        if self.shows_neighbours:
            return _(
                "Colour: the model's usual answer for the rows nearby, from all {count} features.",
                count=self.features,
            )
        if hidden := self.features - len(self.columns):
            return ngettext(
                "A slice, with {count} more feature held at a typical value. A row's own "
                "prediction may differ from the colour under it.",
                "A slice, with {count} more features held at typical values. A row's own "
                "prediction may differ from the colour under it.",
                hidden,
            )
        return ""

    @cached_property
    def note(self) -> str:
        gaps = thinned = ""
        if unplaced := len(self.problem.dataset.y) - len(self._placeable):
            gaps = ngettext(
                "Not drawn: {count} row with a gap on these axes.",
                "Not drawn: {count} rows with a gap on these axes.",
                unplaced,
            )
        if (drawn := len(self.rows)) < len(self._placeable):
            thinned = _("{count} rows are drawn; all training rows are learnt from.", count=drawn)
        return sentences(self.meaning, gaps, thinned)


def jitter(rows: Ints) -> Floats:
    """(2, rows), from −½ to ½. Multiples of irrational numbers spread evenly, with no state."""
    return np.asarray(np.outer([0.7548776662, 0.5698402910], rows + 1) % 1 - 0.5)


def row_labels(problem: Problem, rows: Ints, uses: Ints | int = 0) -> list[str]:
    """Each row's class and number. A use is 0 for training, 1 for test and 2 for validation."""
    labels = [_("{name} · training row {row}"), _("{name} · test row {row}")]
    labels.append(_("{name} · validation row {row}"))
    each = np.transpose(np.broadcast_arrays(rows + 1, problem.dataset.y[rows], uses)).tolist()
    return [labels[use].format(name=problem.dataset.classes[k], row=row) for row, k, use in each]


def class_keys(classes: Sequence[str]) -> list[Key]:
    keys = [Key(name, k, int(class_shape(k))) for k, name in enumerate(classes[:MOST_KEYS])]
    if len(classes) > MOST_KEYS:
        keys.append(Key(_("{count} more (hover)", count=len(classes) - MOST_KEYS), INK, CIRCLE))
    return keys
