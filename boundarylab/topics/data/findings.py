"""What the Data page says about a table, in words."""

import numpy as np

from boundarylab.choices.labelled import Labelled
from boundarylab.columns.by_class import Giveaway
from boundarylab.columns.profile import Column, Role
from boundarylab.columns.values import NO_CODE, label
from boundarylab.datasets.problem import Problem
from boundarylab.figures.linear import category_name
from boundarylab.locale import N_, _, ngettext, quantities
from boundarylab.locale.formats import listed, percent, quoted, sentences, shorten
from boundarylab.tables import SEPARATORS, Table
from engine.prepare import MAX_LEVELS, fewest_rows_kept
from engine.prepare.encoding import learn_encoding

REASONS = {
    "ID": N_("looks like an ID"),
    "row number": N_("only numbers the rows"),
    "free text": N_("free text"),
    "constant": N_("the same in every row"),
    "date": N_("dates, not amounts"),
    "empty": N_("empty"),
    "declared": N_("not a feature, says the file"),
}


def about_column(column: Column, role: Role) -> str:
    """Why it has its role, and how much of it is missing."""
    if column.reason and role == "ignored":
        what = _(REASONS[column.reason])
    elif column.kind == "date":
        what = _("dates, as days since 1970")
    elif column.is_tick_box:
        what = _("ticked or blank")
    else:
        what = ngettext("{count} value", "{count} values", column.distinct)
    missing = _("{share} missing", share=percent(column.missing_share))
    if column.missing_share < 0.001:
        missing = _("under 0.1% missing") if column.missing_share else _("none missing")
    return f"{what} · {missing}"


def target_sentence(labelled: Labelled) -> str:
    name, cut = quoted(labelled.choices.target), labelled.choices.cut
    if not labelled.has_classes:
        return ngettext(
            "{name} has {count} different value, so the bars are not split by class.",
            "{name} has {count} different values, so the bars are not split by class.",
            len(labelled.classes),
            name=name,
        )
    sizes = np.bincount(labelled.y[labelled.y != NO_CODE])
    classes = ngettext(
        "{name} has {count} class.", "{name} has {count} classes.", len(sizes), name=name
    )
    if cut is not None:
        classes = _("{name}, cut at {cut}, has 2 classes.", name=name, cut=label(cut))
    share, largest = percent(sizes.max() / sizes.sum()), quoted(labelled.classes[sizes.argmax()])
    balance = _("The largest, {name}, holds {share} of the rows.", name=largest, share=share)
    if len(set(sizes)) == 1:
        balance = _("Each holds {share} of the rows.", share=share)
    return sentences(
        classes, balance, _("A column helps where the mix of colours changes from bar to bar.")
    )


def giveaway_sentence(found: Giveaway) -> str:
    return _(
        "{name} alone predicts the target, with a balanced accuracy of {score}. If it is only "
        "known after the outcome, or is worked out from it, the scores will flatter the model.",
        name=quoted(found.name),
        score=percent(found.balanced_accuracy),
    )


def pooled_categories(problem: Problem) -> dict[str, str]:
    """By column, the rare categories that share one weight in logistic regression."""
    found = {}
    for j in problem.dataset.categorical:
        name, encoding = problem.dataset.names[j], learn_encoding(problem.X_train, j)
        if len(encoding.pooled) < 2 and encoding.reference is not None:
            continue
        names = [category_name(problem.dataset, j, code) for code in encoding.pooled]
        rows = quantities.training_rows(fewest_rows_kept(len(problem.train)))
        if encoding.reference is None:
            text = _(
                "{name}: logistic regression leaves it out, as no category has {rows}: "
                "{categories}."
            )
        elif encoding.width + 1 >= MAX_LEVELS:
            text = _(
                "{name}: logistic regression keeps the {kept} commonest categories and pools the "
                "rest: {categories}."
            )
        else:
            text = _(
                "{name}: logistic regression pools {count} categories that have under {rows} each: "
                "{categories}."
            )
        sizes = {"rows": rows, "kept": MAX_LEVELS - 1, "count": f"{len(names):,}"}
        found[name] = text.format(name=quoted(name), categories=listed(names), **sizes)
    return found


def size_of(table: Table) -> str:
    rows, columns = table.frame.shape
    width = ngettext("{count} column", "{count} columns", columns)
    return listed([quantities.rows(rows), width], quote=False)


def how_read(table: Table) -> str:
    used, parts = table.detected, []
    if used.sheet:
        parts.append(_("Sheet: {name}", name=quoted(used.sheet)))
    if used.header_row is not None:
        header = _("Header: row {row}", row=used.header_row)
        parts.append(header if table.has_header else _("Header: none"))
    if mark := used.separator:
        name = _(SEPARATORS[mark]) if mark in SEPARATORS else quoted(mark)
        parts.append(_("Separator: {name}", name=name))
    parts.append(_("Decimal mark: comma") if used.decimal == "," else _("Decimal mark: point"))
    if used.encoding:
        parts.append(_("Encoding: {name}", name=used.encoding))
    if used.day_first is not None:
        parts.append(_("Dates: day first") if used.day_first else _("Dates: month first"))
    return " · ".join(parts)


def preview(table: Table, rows: int, columns: int) -> tuple[list[str], list[list[str]], list[int]]:
    """A header, the cells as text, and the positions of the text columns."""
    corner = table.frame.iloc[:rows, :columns]
    cells = [
        ["" if gap else shorten(label(cell), 60) for cell, gap in zip(row, gaps, strict=True)]
        for row, gaps in zip(corner.to_numpy(object), corner.isna().to_numpy(), strict=True)
    ]
    words = [j for j, dtype in enumerate(corner.dtypes) if dtype.kind not in "iuf"]
    return [shorten(name, 60) for name in corner.columns], cells, words
