"""The report's part on the data: what was read, assumed and left out."""

import numpy as np

from boundarylab.choices.labelled import Labelled
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.problem import Problem
from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import listed, percent, quoted, sentences
from boundarylab.tables import Table
from boundarylab.topics.data import findings
from boundarylab.views.blocks import Blocks, Heading, Paragraph, TextTable, notes
from boundarylab.views.data import Data

MOST_CLASSES, MOST_COLUMNS = 12, 60


def about_data(problem: Problem, data: Data) -> Blocks:
    yield Heading(_("The data"))
    if data.is_from_file and data.table:
        yield from _file(data.name, data.table)
    elif data.table:
        yield Paragraph(sentences(_size(data.name, data.table), data.credit))
    elif data.code in GENERATED:
        yield Paragraph(_("The points were generated at random, and describe nothing real."))
    else:
        yield Paragraph(_("The points were drawn by hand."))
    if data.test:
        yield from _file(data.test_name, data.test)
    yield notes([_split(problem, data.test_name), *problem.dataset.notes], "plain")
    yield _classes(problem)
    if data.labelled and data.roles:
        yield from _columns(problem, data.labelled)


def _size(name: str, table: Table) -> str:
    return _("“{file}” has {size}.", file=name, size=findings.size_of(table))


def _file(name: str, table: Table) -> Blocks:
    read = table.notes or [_("Nothing was skipped or assumed in reading it.")]
    yield notes([_size(name, table), *read], "plain")
    yield Paragraph(findings.how_read(table), "small")


def _split(problem: Problem, test_name: str) -> str:
    if len(problem.validation):
        apart = _(
            "The model learnt from {training}, and was pruned against {validation} that it did "
            "not learn from.",
            training=quantities.training_rows(len(problem.train)),
            validation=quantities.validation_rows(len(problem.validation)),
        )
        tested = _("The test rows played no part in either.")
        return sentences(apart, tested if len(problem.test) else "")
    if not len(problem.test):
        return _("The model learnt from every row that has a target, and none was held out.")
    if test_name:
        return _("The model learnt from the first file, and was tested on the second.")
    return _(
        "The test rows were held out at random within each class, with seed {seed}. The model "
        "learnt from the others.",
        seed=str(problem.seed),
    )


def _classes(problem: Problem) -> TextTable:
    dataset = problem.dataset
    sides = {_("training rows"): problem.train, _("test rows"): problem.test}
    if len(problem.validation):
        sides[_("validation rows")] = problem.validation
    labels = (dataset.y[rows] for rows in sides.values())
    counts = np.array([np.bincount(each, minlength=problem.classes) for each in labels]).T

    def line(name: str, held: np.ndarray) -> list[str]:
        return [name, *(f"{each:,}" for each in held), percent(held.sum() / counts.sum())]

    order = np.argsort(-counts.sum(axis=1), kind="stable")
    rows = [line(dataset.classes[code], counts[code]) for code in order[:MOST_CLASSES]]
    if len(rest := order[MOST_CLASSES:]):
        rows.append(line(_("{count} more", count=len(rest)), counts[rest].sum(axis=0)))
    rows.append(line(_("all classes"), counts.sum(axis=0)))
    header = [_("class"), *sides, _("share")]
    caption = _("The target, {name}", name=quoted(dataset.target))
    return TextTable(header, rows, caption=caption, strong=[len(rows) - 1])


def _columns(problem: Problem, labelled: Labelled) -> Blocks:
    dataset, names = problem.dataset, set(problem.dataset.names)
    kinds = {_("Used as numbers: {names}."): True, _("Used as categories: {names}."): False}
    for text, is_number in kinds.items():
        if used := [f.name for f in dataset.features if (f.categories is None) == is_number]:
            yield Paragraph(text.format(names=listed(used, most=MOST_COLUMNS)))
    gaps = np.isnan(dataset.X).sum(axis=0)
    if gaps.any():
        yield Paragraph(
            ngettext(
                "{count} cell is missing, in {names}. Its row was kept.",
                "{count} cells are missing, in {names}. Their rows were kept.",
                int(gaps.sum()),
                names=listed([dataset.names[j] for j in np.flatnonzero(gaps)], most=MOST_COLUMNS),
            )
        )
    by_reason: dict[str, list[str]] = {}
    for column in labelled.columns:
        if column.name not in names and column.name != labelled.choices.target:
            reason = _(findings.REASONS[column.reason]) if column.reason else _("by choice")
            by_reason.setdefault(reason, []).append(column.name)
    lines = [
        _("Left out ({reason}): {names}.", reason=reason, names=listed(left, most=MOST_COLUMNS))
        for reason, left in by_reason.items()
    ]
    yield notes(lines or [_("No column was left out.")], "plain")
