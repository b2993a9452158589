"""The built-in datasets, by the code that links use."""

from dataclasses import dataclass

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.locale import N_, _, cache_by_language
from boundarylab.paths import HOME
from boundarylab.tables import Table, read_table
from engine import synthetic
from engine.arrays import Floats


@dataclass(frozen=True)
class Generated:
    label: str
    generate: synthetic.Source
    features: tuple[str, str] = ("x₁", "x₂")
    classes: tuple[str, ...] = ("A", "B")
    target: str = N_("class")
    rows: int = 200
    noise: float = 0.3

    def dataset(self, rows: int, noise: float, seed: int, *shape: float) -> Dataset:
        X, y = self.generate(rows, noise, seed, *shape)
        features = tuple(Feature(_(name)) for name in self.features)
        return Dataset(X, y, features, tuple(map(_, self.classes)), _(self.target))


@dataclass(frozen=True)
class Population:
    """What generated rows were drawn from. It can be drawn from again, and its truth is known."""

    source: synthetic.Source
    noise: float
    shape: tuple[float, ...] = ()

    def draw(self, rows: int, seed: int) -> synthetic.Sample:
        return self.source(rows, self.noise, seed, *self.shape)

    def true_probabilities(self, X: Floats, rows: int) -> Floats:
        return self.source.true_probabilities(X, rows, self.noise, *self.shape)


@dataclass(frozen=True)
class Sample:
    label: str
    file: str
    credit: str

    @cache_by_language
    def table(self) -> Table:
        return read_table((HOME / "sample_data" / self.file).read_bytes(), self.file)


GENERATED = {
    "blobs": Generated(N_("Two blobs"), synthetic.two_blobs),
    "overlap": Generated(N_("Overlapping blobs"), synthetic.overlapping_blobs),
    "moons": Generated(N_("Moons"), synthetic.moons),
    "noisy_moons": Generated(N_("Noisy moons"), synthetic.moons, noise=0.6),
    "circles": Generated(N_("Circles"), synthetic.circles),
    "xor": Generated(N_("XOR"), synthetic.xor),
    "spiral": Generated(N_("Spiral"), synthetic.spiral),
    "three": Generated(N_("Three classes"), synthetic.three_classes, classes=("A", "B", "C")),
    "screening": Generated(
        N_("Screening for a rare illness"),
        synthetic.screening,
        (N_("marker A"), N_("marker B")),
        (N_("healthy"), N_("ill")),
        N_("diagnosis"),
        rows=2000,
    ),
    "habitat": Generated(
        N_("Tigers and sparrows"),
        synthetic.habitat,
        (N_("tigers"), N_("sparrows")),
        (N_("poor"), N_("healthy")),
        N_("habitat"),
    ),
}

SAMPLES = {
    "penguins": Sample(
        N_("Palmer penguins"),
        "penguins.csv",
        N_("Gorman, Williams and Fraser, Palmer Station LTER; packaged by Horst, Hill and Gorman."),
    ),
    "iris": Sample(
        N_("Iris"), "iris.csv", N_("R. A. Fisher (1936); UCI Machine Learning Repository.")
    ),
    "wine": Sample(
        N_("Wine"), "wine.csv", N_("M. Forina and others; UCI Machine Learning Repository.")
    ),
    "cancer": Sample(
        N_("Wisconsin breast cancer"),
        "breast_cancer.csv",
        N_("Wolberg, Street and Mangasarian; UCI Machine Learning Repository."),
    ),
    "colic": Sample(
        N_("Horse colic"),
        "horse_colic.csv",
        N_("McLeish and Cecile; UCI Machine Learning Repository."),
    ),
    "weather": Sample(N_("Weather (14 rows)"), "weather.csv", N_("J. R. Quinlan (1986).")),
    "accidents": Sample(N_("Accidents (9 rows)"), "accidents.csv", N_("Made up for teaching.")),
    "roads": Sample(N_("Roads (9 rows)"), "roads.csv", N_("Made up for teaching.")),
}
