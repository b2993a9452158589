"""The Columns tab: each column's role beside its distribution."""

from functools import partial

from boundarylab.choices.labelled import Labelled, giveaway, label_dataset
from boundarylab.columns.profile import Role
from boundarylab.locale import N_, _, ngettext
from boundarylab.locale.formats import shorten
from boundarylab.views.blocks import (
    Block,
    Blocks,
    Button,
    Columns,
    Control,
    Heading,
    Paragraph,
    Row,
    Stack,
    notes,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.settings import Choice
from boundarylab.views.table_choices import Roles

from . import findings, settings
from .pictures import columns_scene, count_columns

PER_PAGE, ON_AN_ONLY_PAGE = 12, 18  # columns
NOTES_SHOWN = 3
ROLE_NAMES = {"number": N_("Number"), "category": N_("Category"), "ignored": N_("Ignored")}


def columns_tab(data: Data, ctx: Context) -> Blocks:
    yield Stack([Paragraph(data.error, "error"), *_findings(data, ctx)])
    if data.labelled and data.roles:
        yield from _table(data, data.labelled, data.roles, ctx)
    elif data.problem:
        labelled = ctx.remember(label_dataset, data.problem.dataset)
        yield _pictures(labelled, (0, 1), ("number",) * 3, ctx)
        hint = _(
            "Roles can be set for a real sample, an upload or pasted cells. To change these "
            "points, use Draw."
        )
        yield Paragraph(hint, "small")


def _findings(data: Data, ctx: Context) -> Blocks:
    if not (data.labelled and data.roles):
        return
    read = list(data.labelled.table.notes) if data.is_from_file else []
    if len(read) > NOTES_SHOWN:
        more = ngettext(
            "Preview has {count} more note, and settings for reading the file.",
            "Preview has {count} more notes, and settings for reading the file.",
            len(read) - NOTES_SHOWN + 1,
        )
        read[NOTES_SHOWN - 1 :] = [more]
    yield notes([*read, *(data.problem.dataset.notes if data.problem else ())], "info")
    if found := ctx.remember(giveaway, data.labelled, data.roles.of):
        position = list(data.labelled.table.frame.columns).index(found.name)
        ignore = Button(_("Ignore it"), data.roles.assigning(position, "ignored"))
        yield Row([Paragraph(findings.giveaway_sentence(found), "warning"), ignore], key="giveaway")


def _table(data: Data, labelled: Labelled, roles: Roles, ctx: Context) -> Blocks:
    columns = labelled.columns
    others = [j for j in range(len(columns)) if j != labelled.target]
    size = PER_PAGE if len(others) > ON_AN_ONLY_PAGE else ON_AN_ONLY_PAGE
    pages = [tuple(others[start : start + size]) for start in range(0, len(others), size)] or [()]
    pooled = ctx.remember(findings.pooled_categories, data.problem) if data.problem else {}

    used = sum(roles.of[j] != "ignored" for j in others)
    in_use = ngettext("{count} feature in use", "{count} features in use", used)
    listing: list[Block] = [Paragraph(f"{findings.size_of(labelled.table)} · {in_use}")]
    shown = pages[0]
    if len(pages) > 1:
        label = partial(_("{first}–{last} of {count}: {name}, …").format, count=f"{len(columns):,}")
        names = {
            index: label(first=page[0] + 1, last=page[-1] + 1, name=columns[page[0]].name)
            for index, page in enumerate(pages)
        }
        listing.append(chosen := ctx.control(settings.COLUMN_PAGE.but(names=names)))
        shown = pages[chosen.value]
    listing += [_role(labelled, roles, j, columns[j].name in pooled) for j in shown]
    yield Columns([1, 2], [Stack(listing), _pictures(labelled, shown, roles.of, ctx)])
    if pooled:
        yield Heading(_("Rare categories"))
        yield notes(pooled.values(), "plain")
        yield notes([_("Pooled categories share one weight. Trees and forests keep them apart.")])


def _role(labelled: Labelled, roles: Roles, position: int, is_pooled: bool) -> Row:
    column, role = labelled.columns[position], roles.of[position]
    about = " · ".join([findings.about_column(column, role), *[_("pooled")] * is_pooled])
    options = {
        k: name for k, name in ROLE_NAMES.items() if (k, column.kind) != ("category", "date")
    }
    control = Control(
        Choice(f"role-{position}", "", "", role, options),
        role,
        title=_("Role of {name}", name=column.name),
        hide_label=True,
        on_change=lambda chosen: roles.assigning(position, chosen),
    )
    words = [Paragraph(shorten(column.name, 120)), Paragraph(about, "small")]
    return Row([Stack(words, key=f"about-{position}"), control], key=f"column-{position}")


def _pictures(
    labelled: Labelled, shown: tuple[int, ...], roles: tuple[Role, ...], ctx: Context
) -> Stack:
    scene = ctx.remember(columns_scene, ctx.remember(count_columns, labelled, shown), roles)
    return Stack([ctx.show(scene, "distributions")], key="distributions")
