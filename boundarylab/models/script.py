"""What all scripts share: the file of rows, the lines that read it, and the closing score.

Users' text enters a script only through `repr`, and never in a comment.
"""

import textwrap
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.datasets.problem import Problem

# Worker processes load the models but write no scripts, and start twice as fast without pandas.
if TYPE_CHECKING:
    import pandas as pd

ROWS_FILE = "boundary-lab-rows.csv"
SCRIPT_FILE = "boundary_lab_model.py"
LINE = 80


@dataclass(frozen=True)
class Recipe:
    """A model's part of a script. It finds X, y, train and scored, and leaves `probabilities`."""

    imports: Sequence[str]
    body: Sequence[str]
    differences: Sequence[str] = ()  # from the page's model; none if it is the same
    threshold: float | None = None  # with two classes; otherwise the likeliest class is predicted


def split_rows(problem: Problem) -> "pd.DataFrame":
    """The features, the target, and which side of the split each row is on."""
    import pandas as pd

    dataset = problem.dataset
    columns = {
        feature.name: values if feature.categories is None else _named(values, feature.categories)
        for feature, values in zip(dataset.features, dataset.X.T, strict=True)
    }
    side = np.full(len(dataset.y), np.nan)
    side[problem.train], side[problem.test], side[problem.validation] = 0, 1, 2
    columns[_target_column(dataset)] = _named(dataset.y, dataset.classes)
    columns[_split_column(dataset)] = _named(side, ("training", "test", "validation"))
    return pd.DataFrame(columns)


def _named(codes: np.ndarray, names: Sequence[str]) -> "pd.Categorical[str]":
    import pandas as pd

    return pd.Categorical.from_codes(np.nan_to_num(codes, nan=-1).astype(int), pd.Index(names))


def _target_column(dataset: Dataset) -> str:
    return unused(dataset.target, dataset.names)


def _split_column(dataset: Dataset) -> str:
    return unused("split", (*dataset.names, dataset.target))


def unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def as_filed(names: Iterable[str]) -> list[str]:
    """Names as the file of rows spells them, where =1+1 has gained an apostrophe."""
    import pandas as pd

    from boundarylab.tables.writer import as_text

    return as_text(pd.Series(list(names), dtype="str")).tolist()


def listing(start: str, items: Iterable[object], end: str = "", indent: str = "") -> str:
    """A list literal, broken between items if it is long."""
    words = [repr(item) for item in items]
    if len(whole := f"{indent}{start}[{', '.join(words)}]{end}") <= LINE:
        return whole
    lines = [f"{indent}{start}[", f"{indent}   "]
    for word in words:
        if len(lines[-1]) + len(word) + 2 > LINE and lines[-1].strip():
            lines.append(f"{indent}   ")
        lines[-1] += f" {word},"
    return "\n".join([*lines, f"{indent}]{end}"])


def call(start: str, arguments: dict[str, object], end: str = "") -> str:
    """A call with keyword arguments, leaving out those that are None."""
    words = [f"{name}={value}" for name, value in arguments.items() if value is not None]
    if len(whole := f"{start}({', '.join(words)}){end}") <= LINE:
        return whole
    return "\n".join([f"{start}(", *(f"    {word}," for word in words), f"){end}"])


def assemble(problem: Problem, recipe: Recipe, accuracy: float) -> str:
    dataset = problem.dataset
    names = as_filed(dataset.names)
    target, side = as_filed([_target_column(dataset), _split_column(dataset)])
    categorical = set(dataset.categorical)
    remarks = [f"Needs scikit-learn 1.8 or later, and {ROWS_FILE} beside it.", *recipe.differences]
    side_name = "test" if len(problem.test) else "training"
    lines = [
        *(
            textwrap.fill(each, LINE, initial_indent="# ", subsequent_indent="# ")
            for each in remarks
        ),
        "import numpy as np",
        "import pandas as pd",
        *sorted(set(recipe.imports)),
        "",
        listing("NUMBERS = ", (name for j, name in enumerate(names) if j not in categorical)),
        listing("CATEGORIES = ", (names[j] for j in dataset.categorical)),
        listing("CLASSES = ", as_filed(dataset.classes)),
        f"FILE = {ROWS_FILE!r}",
        "",
        "rows = pd.read_csv(FILE, dtype=str, keep_default_na=False)",
        "X = rows[NUMBERS].replace('', np.nan).astype(float).join(rows[CATEGORIES])",
        f"y = rows[{target!r}].map(CLASSES.index)",
        f"train = rows[{side!r}] == 'training'",
        f"scored = rows[{side!r}] == 'test'" if len(problem.test) else "scored = train",
        "",
        *recipe.body,
        "predicted = probabilities.argmax(axis=1)"
        if recipe.threshold is None
        else f"predicted = (probabilities[:, 1] >= {float(recipe.threshold)!r}).astype(int)",
        "",
        "accuracy = np.mean(predicted == y[scored])",
        f"print(f'{side_name} accuracy: {{accuracy:.1%}}')  # the page has {accuracy:.1%}",
    ]
    return "\n".join(lines) + "\n"
