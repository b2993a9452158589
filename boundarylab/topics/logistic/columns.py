"""Choices among the data's columns: the curve to draw, and the categories to compare with."""

from contextlib import suppress
from functools import partial

import numpy as np

from boundarylab.datasets.problem import Prepared, Problem
from boundarylab.figures.linear import category_name
from boundarylab.locale import _
from boundarylab.locale.formats import listed, shorten
from boundarylab.views.blocks import Block, Blocks, Button, Control, Expander, Row
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import CATEGORIES, FEATURES, TEST_SHARE
from boundarylab.views.settings import Pick
from boundarylab.views.work import Change, assign

from . import settings
from .curve import SCurve
from .settings import NEITHER, REFERENCE

FEW_PICKERS, MOST_PICKERS = 2, 40
FEW_LEVELS = 6  # whole numbers with no more values than this may be meant as categories


def positions(data: Data) -> list[int]:
    """Each feature's place in the table, so that a choice outlasts a change of features."""
    header = list(data.table.frame.columns) if data.table else []
    places = {name: place for place, name in enumerate(header)}
    names = data.plane.problem.dataset.names
    return [places.get(name, len(header) + j) for j, name in enumerate(names)]


def choose_curve(data: Data, ctx: Context) -> tuple[SCurve | None, list[Control], list[Control]]:
    """The curve, unless the map is wanted; then its controls, and those to fold away."""
    problem, places = data.plane.problem, positions(data)
    dataset = problem.dataset
    names = {
        place: _("S-curve: {name}", name=name)
        for place, name in zip(places, dataset.names, strict=True)
    }
    usual = places[0] if len(places) == 1 else NEITHER
    picture = ctx.control(settings.CURVE.but(names={NEITHER: _("Map")} | names, default=usual))
    if picture.value == NEITHER:
        return None, [picture], []
    column, scale, by, folded = places.index(picture.value), ctx.control(settings.SCALE), None, []
    groups = {places[j]: dataset.names[j] for j in dataset.categorical if j != column}
    if groups and problem.classes == 2:
        options = {NEITHER: _("All rows together")} | groups
        folded = [ctx.control(settings.CURVE_BY.but(names=options, default=next(iter(groups))))]
        by = None if folded[0].value == NEITHER else places.index(folded[0].value)
    return ctx.remember(SCurve, problem, column, by, scale.value), [picture, scale], folded


def chosen_references(data: Data, ctx: Context) -> tuple[tuple[int, int], ...]:
    typed, pairs = ctx.get(REFERENCE), []
    for j, place in enumerate(positions(data) if typed else ()):
        with suppress(KeyError, ValueError):
            pairs.append((j, int(typed[place]) - 1))
    return tuple(pairs)


def reference_controls(prepared: Prepared, data: Data, ctx: Context) -> list[Block]:
    dataset, places = prepared.problem.dataset, positions(data)

    def store(place: int, code: int) -> Change:
        return assign((REFERENCE, ctx.get(REFERENCE) | {place: str(code + 1)}))

    pickers: list[Block] = []
    for each in prepared.design.encodings[:MOST_PICKERS]:
        if each.reference is not None and each.kept:
            codes, place = sorted((each.reference, *each.kept)), places[each.column]
            names = {code: category_name(dataset, each.column, code) for code in codes}
            pick = Pick(f"{REFERENCE.name}-{place + 1}", "", "", each.reference, names)
            title = _("Reference for {name}", name=shorten(dataset.names[each.column], 30))
            pickers.append(
                Control(pick, each.reference, title=title, on_change=partial(store, place))
            )
    if len(pickers) <= FEW_PICKERS:
        return pickers
    return [Expander(_("Reference categories"), "references", [Row(pickers, key="controls-each")])]


def reference_note(prepared: Prepared) -> str:
    dataset = prepared.problem.dataset
    references = [
        f"{dataset.names[each.column]}: {category_name(dataset, each.column, each.reference)}"
        for each in prepared.design.encodings
        if each.reference is not None
    ]
    text = _("Categories are compared with their reference: {names}.")
    return text.format(names=listed(references, most=8)) if references else ""


def shortcuts(data: Data, ctx: Context) -> Blocks:
    """The sidebar's changes that a textbook's tables call for, at one click each."""
    problem, places = data.plane.problem, positions(data)
    if len(problem.test) and problem.dataset.is_test is None:
        yield Button(_("Fit to all rows"), assign((TEST_SHARE, 0)))
    if not (data.roles and data.table):
        return
    drawn = ctx.work.store.get(settings.CURVE.but(names=dict.fromkeys(places, "")))
    if len(places) > 1 and drawn in data.roles.features:
        yield Button(_("Fit the curve's feature alone"), assign((FEATURES, [drawn])))
    elif len(places) == 1 and data.table.frame.shape[1] > 2 and ctx.is_set(FEATURES):
        yield Button(_("Use all features"), assign((FEATURES, None)))
    if coded := {places[j] for j in ctx.remember(_coded_columns, problem)} & data.roles.features:
        change = assign((CATEGORIES, sorted(data.roles.categories | coded)))
        yield Button(_("Treat codes such as 1, 2, 3 as categories"), change)


def _coded_columns(problem: Problem) -> list[int]:
    coded = []
    for j, column in enumerate(problem.X_train.T):
        if j not in problem.dataset.categorical:
            known = column[~np.isnan(column)]
            if (known % 1 == 0).all() and 2 < len(np.unique(known)) <= FEW_LEVELS:
                coded.append(j)
    return coded
