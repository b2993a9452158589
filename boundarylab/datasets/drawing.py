"""Points that a visitor has drawn, and the dataset that they make."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.errors import DataError
from boundarylab.limits import FEWEST_ROWS, MAX_DRAWN_POINTS
from boundarylab.locale import _
from engine.arrays import Floats, Ints
from engine.prepare import thinned_rows

LETTERS = ("A", "B", "C", "D")
DECIMALS = 4
FURTHEST = 1e9


@dataclass(frozen=True, eq=False)
class Drawing:
    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    y: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # positions in `classes`
    features: tuple[str, ...] = ("x₁", "x₂")
    classes: tuple[str, ...] = LETTERS
    target: str = "class"

    @classmethod
    def of(cls, dataset: Dataset) -> "Drawing":
        """A generated set to draw on, with room left for more points."""
        rows = thinned_rows(dataset.y, MAX_DRAWN_POINTS // 2)
        classes = dataset.classes + LETTERS[len(dataset.classes) :]
        X = dataset.X[rows].round(DECIMALS)
        return cls(X, dataset.y[rows], dataset.names, classes, dataset.target)

    @classmethod
    def from_plain(cls, given: object) -> "Drawing":
        """Raises ValueError or TypeError for anything that `plain` could not have given."""
        match given:
            case {
                "points": list(points),
                "features": [str(across), str(up)],
                "classes": [str(), str(), str(), str()] as classes,
                "target": str(target),
            } if len({across, up, target}) == 3 and len(set(classes)) == len(LETTERS):
                table = np.array(points[:MAX_DRAWN_POINTS], dtype=float).reshape(-1, 3)
                X, y = table[:, :2], table[:, 2]
                if (abs(X) < FURTHEST).all() and np.isin(y, range(len(LETTERS))).all():
                    names = (across, up), tuple(classes), target
                    return cls(X.round(DECIMALS), y.astype(np.intp), *names)
        raise ValueError("not a drawing")

    @property
    def plain(self) -> dict[str, Any]:
        """As browsers and saved files hold it. A point is across, up and class."""
        points = np.column_stack([self.X, self.y]).tolist()
        names = {"features": list(self.features), "classes": list(self.classes)}
        return names | {"target": self.target, "points": points}

    def rows(self) -> Dataset:
        """The points so far, however few, with only the classes that have any."""
        used, y = np.unique(self.y, return_inverse=True)
        classes = tuple(self.classes[code] for code in used)
        return Dataset(self.X, y, tuple(map(Feature, self.features)), classes, self.target)

    def dataset(self) -> Dataset:
        rows = self.rows()
        if len(rows.classes) < 2 or len(rows.y) < FEWEST_ROWS or not np.ptp(self.X, axis=0).any():
            raise DataError(
                _(
                    "A drawing needs at least {count} points, of two classes or more, and not all "
                    "in one place. Add some under Draw on the Data page.",
                    count=FEWEST_ROWS,
                )
            )
        return rows
