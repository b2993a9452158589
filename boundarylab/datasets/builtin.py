"""The built-in datasets, by the code that links use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.paths import HOME
from boundarylab.tables import Table, read_table
from engine import synthetic


@dataclass(frozen=True)
class Generated:
    label: str
    generate: Callable[..., synthetic.Sample]
    features: tuple[str, str] = ("x₁", "x₂")
    classes: tuple[str, ...] = ("A", "B")
    target: str = "class"
    rows: int = 200

    def dataset(self, rows: int, noise: float, seed: int, *shape: float) -> Dataset:
        X, y = self.generate(rows, noise, seed, *shape)
        return Dataset(X, y, tuple(map(Feature, self.features)), self.classes, self.target)


@dataclass(frozen=True)
class Sample:
    label: str
    file: str
    credit: str

    @cache  # noqa: B019  (there are only these few, and they last as long as the process)
    def table(self) -> Table:
        return read_table((HOME / "sample_data" / self.file).read_bytes(), self.file)


GENERATED = {
    "blobs": Generated("Two blobs", synthetic.two_blobs),
    "overlap": Generated("Overlapping blobs", synthetic.overlapping_blobs),
    "moons": Generated("Moons", synthetic.moons),
    "circles": Generated("Circles", synthetic.circles),
    "xor": Generated("XOR", synthetic.xor),
    "spiral": Generated("Spiral", synthetic.spiral),
    "three": Generated("Three classes", synthetic.three_classes, classes=("A", "B", "C")),
    "screening": Generated(
        "Screening for a rare illness",
        synthetic.screening,
        ("marker A", "marker B"),
        ("healthy", "ill"),
        "diagnosis",
        rows=2000,
    ),
    "habitat": Generated(
        "Tigers and sparrows",
        synthetic.habitat,
        ("tigers", "sparrows"),
        ("poor", "healthy"),
        "habitat",
    ),
}

SAMPLES = {
    "penguins": Sample(
        "Palmer penguins",
        "penguins.csv",
        "Gorman, Williams and Fraser, Palmer Station LTER; packaged by Horst, Hill and Gorman.",
    ),
    "iris": Sample("Iris", "iris.csv", "R. A. Fisher (1936); UCI Machine Learning Repository."),
    "wine": Sample("Wine", "wine.csv", "M. Forina and others; UCI Machine Learning Repository."),
    "cancer": Sample(
        "Wisconsin breast cancer",
        "breast_cancer.csv",
        "Wolberg, Street and Mangasarian; UCI Machine Learning Repository.",
    ),
    "colic": Sample(
        "Horse colic", "horse_colic.csv", "McLeish and Cecile; UCI Machine Learning Repository."
    ),
    "weather": Sample("Weather (14 rows)", "weather.csv", "J. R. Quinlan (1986)."),
    "accidents": Sample("Accidents (9 rows)", "accidents.csv", "Made up for teaching."),
    "roads": Sample("Roads (9 rows)", "roads.csv", "Made up for teaching."),
}
