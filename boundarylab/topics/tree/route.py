"""One row's way down a tree."""

from dataclasses import replace

import numpy as np

from boundarylab.figures.marks import RING, Mark, Points
from boundarylab.figures.palette import ACCENT
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Panel, Scene, TablePanel
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_map import map_note, region_outline, tree_map
from boundarylab.figures.tree_words import TreeWords, as_read, row_count
from boundarylab.locale import _
from boundarylab.locale.formats import number, percent, quoted, sentences
from boundarylab.models.tree import DecisionTree
from engine.arrays import Floats
from engine.trees import Route, row_routes

MOST_ROUTES = 6


def route_scene(model: DecisionTree, plane: Plane, cells: bytes, index: int | None) -> Scene:
    """`index` is the row's place in the dataset, or None for a typed row."""
    tree, dataset, row = model.tree, model.problem.dataset, np.frombuffer(cells)
    words, routes = TreeWords(tree, dataset), row_routes(tree, row)
    ends = [route.nodes[-1] for route in routes]
    diagram = Diagram(tree, dataset, selected_node=ends[0])
    nodes = routes[0].nodes
    lines = [_step(words, row, *pair) for pair in zip(nodes, [*nodes[1:], None], strict=True)]
    steps = [[f"{step}. {line}"] for step, line in enumerate(lines, 1)]
    if len(routes) > 1:
        steps.append([_("That is only the largest part of the row. The answer adds up all parts.")])
    place: Floats = np.append(row[list(plane.columns)], tree.predict(row[None]))
    if index is not None:
        place = plane.place(np.array([index]))[:, 0]
    under = [*tree_map(tree, plane, tree.predict(plane.X)), region_outline(tree, plane, ends[0])]
    panels: list[Panel] = [
        row_chart(plane, under, place, map_note(plane, tree)),
        diagram.chart(_("Its way down"), selected=ends, plane=plane, map="rows", span=5),
        TablePanel(_("Step by step"), steps, header=False, name="steps", span=3),
    ]
    return Scene(panels, caption=_answer(words, row, routes, index))


def row_chart(plane: Plane, under: list[Mark], place: Floats, note: str) -> Chart:
    """The map, with a ring at the chosen row's place."""
    ring = Points(place[0], place[1], color=ACCENT, hollow=RING, size=22)
    chart = plane.chart(
        _("The row"), under, over=[ring], dots=plane.dots(ids=plane.rows), note=note
    )
    return replace(chart, hint=_("Click another row to choose it."), span=4, name="rows")


def _step(words: TreeWords, row: Floats, node: int, child: int | None) -> str:
    tree, column = words.tree, int(words.tree.feature[node])
    if tree.is_leaf[node]:
        name = quoted(words.prediction(node))
        return _("A leaf of {rows}: {name}.", rows=row_count(tree.size[node]), name=name)
    name, value, threshold = words.dataset.names[column], row[column], tree.threshold[node]
    if child is None:
        return _("No training row here had this {name}, so this node answers.", name=name)
    if np.isnan(value):
        share, branch = percent(tree.size[child] / tree.size[node]), words.place(child)
        return _(
            "{name} is missing, so the row divides: {share} to {branch}.",
            name=name,
            share=share,
            branch=branch,
        )
    if tree.is_category[column]:
        return _("{name}? It is {value}.", name=name, value=words.categories(column, [int(value)]))
    # Both get more digits until the comparison, as printed, gives the tree's answer.
    shown, limit = number(value, 6), words.threshold(column, threshold)
    for digits in range(7, 18):
        if (as_read(shown) <= as_read(limit)) != (value <= threshold):
            shown, limit = number(value, digits), number(threshold, digits)
    if value <= threshold:
        return _("{name} ≤ {limit}? It is {value}, so yes.", name=name, limit=limit, value=shown)
    return _("{name} ≤ {limit}? It is {value}, so no.", name=name, limit=limit, value=shown)


def _answer(words: TreeWords, row: Floats, routes: list[Route], index: int | None) -> str:
    tree, dataset = words.tree, words.dataset
    code = int(tree.predict(row[None])[0])
    name, share = quoted(dataset.classes[code]), percent(sum(each.proba[code] for each in routes))
    parts = [_("The tree answers {name}, with probability {share}.", name=name, share=share)]
    if index is not None:
        truth = dataset.y[index]
        wrong = _("That is wrong: the row is {name}.", name=quoted(dataset.classes[truth]))
        parts.append(_("That is right.") if truth == code else wrong)
    if len(routes) > 1:
        terms = [
            f"{percent(each.weight)} × {percent(each.proba[code] / each.weight)}"
            for each in routes[:MOST_ROUTES]
        ]
        if rest := routes[MOST_ROUTES:]:
            smaller = percent(sum(each.proba[code] for each in rest))
            terms.append(_("{share} from the smaller parts", share=smaller))
        text = _(
            "The row has a gap, so it ends in {count} parts. Each part × the share of {name} where "
            "it ends: {terms} = {share}."
        )
        parts.append(
            text.format(count=len(routes), name=name, terms=" + ".join(terms), share=share)
        )
    return sentences(*parts)
