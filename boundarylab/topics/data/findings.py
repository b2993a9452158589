"""What the Data page says about a table, in words."""

import numpy as np

from boundarylab.choices.labelled import Labelled
from boundarylab.columns.by_class import Giveaway
from boundarylab.columns.profile import Column, Role
from boundarylab.columns.values import NO_CODE, label
from boundarylab.datasets.problem import Problem
from boundarylab.locale.formats import counted, listed, percent, quoted, shorten
from boundarylab.tables import SEPARATORS, Table
from engine.prepare import MAX_LEVELS, MISSING, fewest_rows_kept
from engine.prepare.encoding import learn_encoding

REASONS = {
    "ID": "looks like an ID",
    "row number": "only numbers the rows",
    "free text": "free text",
    "constant": "the same in every row",
    "date": "dates, not amounts",
    "empty": "empty",
}


def about_column(column: Column, role: Role) -> str:
    """Why it has its role, and how much of it is missing."""
    if column.reason and role == "ignored":
        what = REASONS[column.reason]
    elif column.kind == "date":
        what = "dates, as days since 1970"
    else:
        what = counted(column.distinct, "value")
    missing = percent(column.missing_share) if column.missing_share >= 0.001 else "under 0.1%"
    return f"{what} · {missing if column.missing_share else 'none'} missing"


def target_sentence(labelled: Labelled) -> str:
    name = quoted(labelled.choices.target)
    if not labelled.has_classes:
        values = counted(len(labelled.classes), "different value")
        return f"{name} has {values}, so the bars are not split by class."
    sizes = np.bincount(labelled.y[labelled.y != NO_CODE])
    largest = int(sizes.argmax())
    cut = "" if labelled.choices.cut is None else f", cut at {label(labelled.choices.cut)},"
    share = percent(sizes[largest] / sizes.sum())
    holder = (
        "Each" if len(set(sizes)) == 1 else f"The largest, {quoted(labelled.classes[largest])},"
    )
    return (
        f"{name}{cut} has {len(sizes)} classes. {holder} holds {share} of the rows. "
        "A column helps where the mix of colours changes from bar to bar."
    )


def giveaway_sentence(found: Giveaway) -> str:
    return (
        f"{quoted(found.name)} alone predicts the target, with a balanced accuracy of "
        f"{percent(found.balanced_accuracy)}. If it is only known after the outcome, or is worked "
        "out from it, the scores will flatter the model."
    )


def pooled_categories(problem: Problem) -> dict[str, str]:
    """By column, the rare categories that share one weight in logistic regression."""
    found = {}
    for j in problem.dataset.categorical:
        feature, encoding = problem.dataset.features[j], learn_encoding(problem.X_train, j)
        if len(encoding.pooled) < 2 and encoding.reference is not None:
            continue
        known = feature.categories or ()
        names = ["(missing)" if code == MISSING else known[code] for code in encoding.pooled]
        rows = fewest_rows_kept(len(problem.train))
        if encoding.reference is None:
            why = f"leaves it out, as no category has {rows} training rows"
        elif encoding.width + 1 >= MAX_LEVELS:
            why = f"keeps the {MAX_LEVELS - 1} commonest categories and pools the rest"
        else:
            why = f"pools {len(names):,} categories that have under {rows} training rows each"
        found[feature.name] = f"{quoted(feature.name)}: logistic regression {why}: {listed(names)}."
    return found


def size_of(table: Table) -> str:
    rows, columns = table.frame.shape
    return f"{counted(rows, 'row')} and {counted(columns, 'column')}"


def how_read(table: Table) -> str:
    used = table.detected
    parts = {
        "Sheet": used.sheet and quoted(used.sheet),
        "Header": f"row {used.header_row}" if table.has_header else "none",
        "Separator": used.separator and SEPARATORS.get(used.separator, quoted(used.separator)),
        "Decimal mark": "comma" if used.decimal == "," else "point",
        "Encoding": used.encoding,
        "Dates": {True: "day first", False: "month first", None: None}[used.day_first],
    }
    return " · ".join(f"{name}: {value}" for name, value in parts.items() if value)


def preview(table: Table, rows: int, columns: int) -> tuple[list[str], list[list[str]], list[int]]:
    """A header, the cells as text, and the positions of the text columns."""
    corner = table.frame.iloc[:rows, :columns]
    cells = [
        ["" if gap else shorten(label(cell), 60) for cell, gap in zip(row, gaps, strict=True)]
        for row, gaps in zip(corner.to_numpy(object), corner.isna().to_numpy(), strict=True)
    ]
    words = [j for j, dtype in enumerate(corner.dtypes) if dtype.kind not in "iuf"]
    return [shorten(name, 60) for name in corner.columns], cells, words
