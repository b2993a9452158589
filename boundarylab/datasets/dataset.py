"""A classification problem as the pages see it: numbers, plus the names that belong to them."""

from dataclasses import dataclass

from engine.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Feature:
    name: str
    categories: tuple[str, ...] | None = None  # None for a number


@dataclass(frozen=True, eq=False)
class Dataset:
    """With two classes, code 1 is the positive one."""

    X: Floats  # (rows, features): NaN where missing, and a code for each category
    y: Ints
    features: tuple[Feature, ...]
    classes: tuple[str, ...]
    target: str
    is_test: Bools | None = None  # set when a separate test file takes the split's place
    notes: tuple[str, ...] = ()
    table_columns: tuple[str, ...] = ()  # all that its table has, features or not

    @property
    def categorical(self) -> tuple[int, ...]:
        return tuple(j for j, feature in enumerate(self.features) if feature.categories is not None)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def places(self) -> list[int]:
        """Each feature's position in the table, which no choice of target or features changes."""
        every = dict.fromkeys([*self.table_columns, *self.names])
        places = {name: place for place, name in enumerate(every)}
        return [places[name] for name in self.names]
