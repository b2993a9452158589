"""The table in use, with the model's answers beside its own cells and the likeliest rows first."""

import numpy as np
import pandas as pd

from boundarylab.choices.labelled import label_dataset
from boundarylab.columns.values import NO_CODE
from boundarylab.locale import _
from boundarylab.models.model import Model
from boundarylab.tables import Table, write_beside
from boundarylab.views.data import Data
from engine.arrays import Floats

from .predictions import answers, new_rows


def scored_table(model: Model, data: Data, added: tuple[str, ...] = ()) -> bytes:
    """Every row, even one that was set aside for having no target."""
    # A page may give its model a made-up row, which is not the table's, or a made-up column.
    problem = model.problem if added else data.plane.problem
    labelled = data.labelled or label_dataset(data.plane.problem.dataset)
    has_target = labelled.y != NO_CODE
    rows = np.arange(has_target.sum())  # in the dataset, where any test file's rows follow
    X = np.empty((len(has_target), len(problem.dataset.features)))
    X[has_target] = problem.dataset.X[rows]
    if not has_target.all():
        rest = Table(labelled.table.frame[~has_target])
        X[~has_target] = new_rows(problem.dataset, rest, None, added).X
    use = np.full(len(X), _("nothing (no target)"), dtype=object)
    use[has_target] = np.where(np.isin(rows, problem.train), _("training"), _("test"))
    use[np.flatnonzero(has_target)[model.problem.validation]] = _("validation")
    return _likeliest_first(model, labelled.table, X, {_("used for"): use})


def scored_test_file(
    model: Model, test: Table, training: Table | None, added: tuple[str, ...]
) -> bytes:
    rows = new_rows(model.problem.dataset, test, training, added)
    return _likeliest_first(model, rows.table, rows.X, {})


def _likeliest_first(model: Model, table: Table, X: Floats, more: dict[str, np.ndarray]) -> bytes:
    """By the positive class's probability or, with more classes, by the predicted one's."""
    answered = answers(model, X)
    proba = answered.iloc[:, 1:].to_numpy()
    likelihood = proba[:, 1] if model.problem.classes == 2 else proba.max(axis=1)
    about = pd.DataFrame(more | {_("place in the table"): np.arange(1, len(X) + 1)})
    beside = pd.concat([answered, about], axis="columns")
    return write_beside(table, beside, np.argsort(-likelihood, kind="stable"))
