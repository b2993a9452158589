"""Reading a tree: its rules, its importances, its pruning steps, and one row's way down it."""

import numpy as np

from boundarylab.figures import axes, maps
from boundarylab.figures.marks import RING, Boxes, Points, Text
from boundarylab.figures.palette import ACCENT
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Panel, Scene, Table
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_diagram_words import TreeWords, amount, row_count
from boundarylab.figures.tree_map import region_outline, tree_regions
from boundarylab.locale.formats import fixed, listed, number, percent, quoted
from engine.arrays import Floats
from engine.trees import Route, conditions, row_routes

from . import narration
from .stages import AlphaPruning, PessimisticPruning
from .timeline import has_map

MOST_RULES = 200
MOST_BARS = 10
MOST_ROUTES = 6
SMALL_TREE = 9  # nodes

Rows = tuple[list[str], list[list[str]]]  # a header, and the rows under it


def rule_rows(words: TreeWords) -> Rows:
    """A rule a leaf, those that cover the most rows first."""
    tree = words.tree
    leaves = np.flatnonzero(tree.is_leaf)
    rows = [
        [
            " and ".join(map(words.condition, conditions(tree, leaf))) or "always",
            words.verdict(leaf),
            amount(tree.size[leaf]),
            percent(tree.frequencies[leaf].max()),
        ]
        for leaf in leaves[np.argsort(-tree.size[leaves], kind="stable")[:MOST_RULES]].tolist()
    ]
    return ["if", "then", "rows", "right"], rows


def importance_scene(words: TreeWords) -> Scene:
    shares, names = words.tree.importances, words.dataset.names
    order = np.argsort(-shares, kind="stable")[:MOST_BARS][::-1]
    at, shown = np.arange(len(order)), shares[order]
    figure = axes.figure(
        axes.axis("", (0, 1.2), tickvals=[0, 0.5, 1], tickformat=".0%"),
        axes.named_axis("", [names[j] for j in order]),
    )
    labels = [percent(share) for share in shown.tolist()]
    marks = [
        Boxes(0, at - 0.35, shown, at + 0.35, color=ACCENT, radius=2),
        Text(shown, at, labels, align="left", dx=5),
    ]
    alt = "Importances: " + ", ".join(f"{names[j]} {percent(shares[j])}" for j in order[::-1])
    note = (
        f"Each column's share of the fall in rows × {words.measure}, on the training rows. "
        "It flatters columns with many values."
    )
    tall = 1 if len(order) <= 5 else 2
    return Scene([Chart("Importance", figure, marks, alt, span=12, tall=tall, note=note)])


def alpha_rows(stages: AlphaPruning) -> Rows:
    validation, rows = stages.validation, []
    for frame, step in enumerate(stages.steps.tolist()):
        cuts = stages.path.cuts(step)
        cut = (
            listed([stages.grown.words.question(each.node) for each in cuts], most=2)
            if cuts
            else ""
        )
        rows.append(
            [
                narration.alpha_text(stages.alphas[frame]),
                cut,
                narration.comparison(stages, cuts[0], step) if cuts and step else "",
                f"{stages.leaves[frame]:,}",
                fixed(stages.path.costs[step], 3),
                percent(validation.accuracy[step] if validation else np.nan),
            ]
        )
    return ["from α", "cut", "even at this α", "leaves", "cost", "cross-validated"], rows


def pessimistic_rows(stages: PessimisticPruning) -> Rows:
    review, words = stages.review, stages.grown.words
    rows = [
        [
            words.question(node),
            narration.pessimistic_verdict(stages, node),
            amount(words.tree.size[node]),
            amount(review.errors[node]),
            fixed(review.as_leaf[node]),
            fixed(review.as_subtree[node]),
        ]
        for node in stages.order[-MOST_RULES:].tolist()
    ]
    header = ["split", "verdict", "rows", "wrong as a leaf"]
    return [*header, "expected as a leaf", "expected of its branches"], rows


def route_scene(words: TreeWords, plane: Plane, cells: bytes, index: int | None) -> Scene:
    """One row's way from the root to its leaf, or to several if it has a gap.

    `index` is its place in the dataset, or None for a typed row.
    """
    tree, dataset, row = words.tree, words.dataset, np.frombuffer(cells)
    routes = row_routes(tree, row)
    ends = [route.nodes[-1] for route in routes]
    visited = sorted({node for route in routes for node in route.nodes})
    diagram = Diagram(tree, dataset)
    if tree.nodes > SMALL_TREE:  # only the branches that the row takes are opened
        taken = {node for route in routes[:MOST_ROUTES] for node in route.nodes[:-1]}
        diagram = Diagram(tree, dataset, flipped=taken, most_nodes=1)
    mapped = has_map(plane)
    panels: list[Panel] = [
        diagram.chart(
            "Its way down", [diagram.outline(ends)], lit=visited, span=5 if mapped else 8
        ),
        Table("Step by step", _steps(words, row, routes), header=False, span=3 if mapped else 4),
    ]
    if mapped:
        place = np.append(row[list(plane.columns)], tree.predict(row[None]))
        if index is not None:
            place = plane.place(np.array([index]))[:, 0]
        ring = Points(place[0], place[1], color=ACCENT, hollow=RING, size=22)
        under = [
            *maps.regions(plane, tree.predict(plane.X), lambda: tree_regions(tree, plane)),
            region_outline(tree, plane, ends[0]),
        ]
        dots = plane.dots(ids=plane.rows)
        title = "Click a row"
        panels.insert(0, plane.chart(title, under, over=[ring], dots=dots, span=4, name="rows"))
    truth = None if index is None else int(dataset.y[index])
    return Scene(panels, caption=_answer(words, row, truth))


def _steps(words: TreeWords, row: Floats, routes: list[Route]) -> list[list[str]]:
    tree, nodes, lines = words.tree, routes[0].nodes, []
    for node, child in zip(nodes, [*nodes[1:], None], strict=True):
        if tree.is_leaf[node]:
            lines.append(f"A leaf of {row_count(tree.size[node])}: {quoted(words.verdict(node))}.")
            continue
        feature = words.dataset.features[tree.feature[node]]
        value, name = row[tree.feature[node]], feature.name
        if child is None:
            lines.append(f"No training row here had this {name}, so this node answers.")
        elif np.isnan(value):
            share = percent(tree.size[child] / tree.size[node], 0)
            lines.append(
                f"{name} is missing, so the row divides: {share} to {words.branch(child)}."
            )
        elif feature.categories is not None:
            lines.append(f"{name}? It is {feature.categories[int(value)]}.")
        else:
            lines.append(
                f"{words.question(node)}? It is {number(value, 6)}, so {words.answer(child)}."
            )
    numbered = [[f"{step}. {line}"] for step, line in enumerate(lines, 1)]
    if len(routes) > 1:
        parts = [
            f"{percent(route.weight, 0)} {quoted(words.verdict(route.nodes[-1]))}"
            for route in routes
        ]
        numbered.append([f"Its parts end as {listed(parts, quote=False, most=MOST_ROUTES)}."])
    return numbered


def _answer(words: TreeWords, row: Floats, truth: int | None) -> str:
    tree = words.tree
    classes, predicted = words.dataset.classes, int(tree.predict(row[None])[0])
    share = percent(tree.predict_proba(row[None])[0, predicted])
    answer = f"The tree answers {quoted(classes[predicted])}, with probability {share}."
    if truth is None:
        return answer
    if truth == predicted:
        return f"{answer} That is right."
    return f"{answer} That is wrong: the row is {quoted(classes[truth])}."
