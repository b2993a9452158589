from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.figures import tree_map
from boundarylab.figures.forest_map import regions_of_trees
from boundarylab.figures.plane import Plane
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_words import TreeWords, abbreviated
from boundarylab.topics.tree.narration import narrate
from boundarylab.topics.tree.stages import alpha_pruning, growth, pessimistic_pruning
from boundarylab.topics.tree.svg import arrange, tree_svg
from boundarylab.topics.tree.training import GrowthOptions, grow, with_ids
from engine.trees import grow_forest, grow_tree, prune_pessimistic, rows_at

LONG = "a very long column name that goes on and on " * 3
STAGES = {
    "growth": growth,
    "alpha": lambda grown: alpha_pruning(grown, "gini"),
    "pessimistic": pessimistic_pruning,
}


def grown_on(seed, rows=120, algorithm="id3", gaps=0.1):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(rows, 2)), rng.integers(0, 4, rows)])
    y = ((X[:, 0] + X[:, 2] + rng.normal(size=rows)) // 1.5 % 3).astype(int)
    X[rng.random(X.shape) < gaps] = np.nan
    categories = ("清晰", "稍糊模糊不清的一种纹理名称", "<a>&\x01", "W" * 50)
    features = Feature(LONG), Feature("含糖率"), Feature("</text><script>", categories)
    dataset = Dataset(X, y, features, ("是", "<no>", LONG), "a & b")
    criterion = "gini" if algorithm == "cart" else "entropy"
    return grow(split(dataset, 0.25, 0), GrowthOptions(algorithm, criterion, None, None, 1, 0.0))


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 999), st.sampled_from(list(STAGES)), st.sampled_from(["id3", "cart"]))
def test_each_frame_of_the_diagram_holds_that_frames_tree(seed, kind, algorithm):
    stages = STAGES[kind](grown_on(seed, algorithm=algorithm))
    nodes = Diagram(stages.tree, stages.problem.dataset, stages.timing).described
    for frame in range(len(stages.steps)):
        shown = [n.id for n in nodes[1:] if nodes[n.parent].start <= frame < nodes[n.parent].end]
        assert [0, *shown] == stages.timing.tree_at(frame).origin.tolist()


def test_every_step_of_a_tree_too_large_to_draw_whole_is_seen():
    stages = growth(grown_on(1, 1500, "cart", gaps=0))
    newest = narrate(stages).nodes
    diagram = Diagram(stages.tree, stages.problem.dataset, stages.timing, (), 0, newest, 30)
    assert len(diagram.nodes) < stages.tree.nodes
    assert all(stages.tree.first_child[node] in diagram.nodes for (node,) in newest[1:])


@pytest.mark.parametrize("is_slice", [False, True])
def test_a_node_lights_the_rows_that_reach_it(is_slice):
    grown = grown_on(7, algorithm="cart")
    tree, plane = grown.tree, Plane(grown.problem, (0, 1), is_slice)
    diagram = Diagram(tree, grown.problem.dataset, toggled=[3])
    regions, rows = diagram.chart("", plane=plane).marks
    for place, node in enumerate(diagram.nodes.tolist()):
        lit = [node in tree.path_to(diagram.nodes[end]) for end in rows.ids]
        reached = rows_at(tree, plane.X, node)[0]
        assert set(rows.x[lit]) == set(plane.positions[0, reached])
        columns = set(tree.feature[tree.path_to(node)[:-1]])
        assert is_slice or (place in regions.ids) == (columns <= {0, 1})


@given(
    st.lists(st.lists(st.sampled_from(["a", "b", "customer_account_"]), max_size=6).map("".join))
)
def test_abbreviated_names_stay_distinct(names):
    assert len(set(abbreviated(names).values())) == len(set(names))


def test_an_abbreviation_keeps_the_part_that_differs():
    names = [f"customer_account_balance_{end}" for end in ("january", "july")] + [LONG]
    assert list(abbreviated(names).values()) == [
        "custome…alance_january",
        "custome…t_balance_july",
        "a very long column na…",
    ]


def test_no_two_nodes_of_the_svg_overlap():
    tree = grown_on(8).tree
    widths = np.random.default_rng(0).uniform(20, 200, tree.nodes)
    x = np.array(arrange(tree.parent.tolist(), widths.tolist()))
    for level in tree.levels:
        assert ((x + widths / 2)[level][:-1] < (x - widths / 2)[level][1:]).all()


@pytest.mark.parametrize("kind", STAGES)
@pytest.mark.parametrize("rows", [120, 1500])
def test_every_frame_agrees_with_its_own_tree(kind, rows):
    stages = STAGES[kind](grown_on(1, rows, "cart"))
    problem = stages.problem
    predicted = stages.predictions(problem.X_scored)
    assert len(stages.steps) <= 65
    for frame in range(len(stages.steps)):
        tree = stages.timing.tree_at(frame)
        answers = tree.predict(problem.X_scored)
        assert (predicted[frame] == answers).all()
        assert stages.scored_errors[frame] == (answers != problem.y_scored).sum()
        assert stages.leaves[frame] == tree.leaves
        if kind == "alpha":
            assert tree.leaves == stages.path.tree_at(stages.alphas[frame]).leaves
    if kind == "pessimistic":
        assert tree.origin.tolist() == prune_pessimistic(stages.tree).origin.tolist()


@pytest.mark.parametrize("kind", STAGES)
@pytest.mark.parametrize("columns", [(0, 1), (2, 0), (1,)])
def test_the_rectangles_tile_the_map_in_the_predicted_colours(kind, columns):
    stages = STAGES[kind](grown_on(2))
    plane = Plane(stages.problem, columns)
    (boxes,) = tree_map.tree_regions(stages.tree, plane, stages.timing)
    left, right, bottom, top = plane.extent
    for frame in range(len(stages.steps)):
        shown = (boxes.start <= frame) & (frame < boxes.end)
        area = ((boxes.x1 - boxes.x) * (boxes.y1 - boxes.y))[shown].sum()
        assert area == pytest.approx((right - left) * (top - bottom))
        rows = np.tile(plane.reference, (shown.sum(), 1))
        centres = np.column_stack([boxes.x + boxes.x1, boxes.y + boxes.y1])[shown] / 2
        rows[:, list(columns)] = centres[:, : len(columns)]
        assert (stages.timing.tree_at(frame).predict(rows) == boxes.color[shown]).all()


def test_a_mostly_missing_category_is_held_at_its_commonest_known_value():
    X = np.column_stack([np.zeros((12, 2)), [0, 1, 1, 1, *[np.nan] * 8]])
    features = Feature("u"), Feature("v"), Feature("boat", ("a", "b"))
    dataset = Dataset(X, np.array([0, 1, 1, 1] + [0, 1] * 4), features, ("no", "yes"), "y")
    grown = grow(split(dataset, 0, 0), GrowthOptions("id3", "entropy", None, None, 1, 0.0))
    (boxes,) = tree_map.tree_regions(grown.tree, Plane(grown.problem, (0, 1)))
    assert grown.tree.feature[0] == 2 and boxes.color.tolist() == [1]


def test_a_huge_tree_tiles_the_map_with_few_rectangles():
    grown = grown_on(3, 1500, "cart")
    plane = Plane(grown.problem, (0, 1))
    (boxes,) = tree_map.tree_regions(grown.tree, plane, most_boxes=40)
    left, right, bottom, top = plane.extent
    area = ((boxes.x1 - boxes.x) * (boxes.y1 - boxes.y)).sum()
    assert len(boxes.x) <= 40 and area == pytest.approx((right - left) * (top - bottom))


def test_a_tree_of_ids_paints_the_whole_map_with_the_roots_answer():
    plane = with_ids(Plane(grown_on(4, 200).problem, (0, 1)))
    tree = grow(plane.problem, GrowthOptions("id3", "entropy", None, None, 1, 0.0)).tree
    (boxes,) = tree_map.tree_regions(tree, plane)
    assert tree.leaves == 150 and boxes.color.tolist() == [plane.problem.majority]
    diagram = Diagram(tree, plane.problem.dataset, selected_node=150)
    assert 150 in diagram.nodes and diagram.described[0].folded == "+50"


@given(st.lists(st.integers(0, 999), max_size=12))
@settings(max_examples=20, deadline=None)
def test_a_handle_always_toggles_its_node(clicks):
    grown = grown_on(5, 400, "cart")
    tree, toggled = grown.tree, []
    for click in clicks:
        before = Diagram(tree, grown.problem.dataset, toggled=toggled)
        node = int(np.resize(before.nodes[~tree.is_leaf[before.nodes]], 1000)[click])
        toggled = before.after_toggling(node)
        after = Diagram(tree, grown.problem.dataset, toggled=toggled)
        child = tree.first_child[node]
        assert (child in before.nodes) != (child in after.nodes)


@pytest.mark.parametrize(
    ("values", "printed"),
    [
        ((0.1, 0.2), "0.15"),
        ((0.36, 0.403), "0.3815"),
        ((0.1234567, 0.9), "0.512"),
        ((1.0000001, 1.0000005), "1.0000003"),
        ((1700000000, 1700000003), "1700000002"),
    ],
)
def test_a_printed_threshold_parts_the_rows_as_the_true_one_does(values, printed):
    X, y = np.array(values, float)[:, None], np.array([0, 1])
    words = TreeWords(grow_tree(X, y), Dataset(X, y, (Feature("x"),), ("a", "b"), "y"))
    assert words.question(0) == f"x ≤ {printed}"


def test_the_svg_holds_every_node_and_keeps_names_as_text():
    grown = grown_on(6, gaps=0)
    root = ElementTree.fromstring(tree_svg(grown.tree, grown.problem.dataset))
    assert {each.tag.split("}")[1] for each in root.iter()} == {
        "svg",
        "title",
        "rect",
        "line",
        "text",
    }
    texts = [each.text for each in root.findall("{*}text")]
    assert {"清晰", "<a>&\ufffd", "<no>", "90 rows"} <= set(texts)
    assert sum(text.startswith("entropy") for text in texts) == grown.tree.nodes
    assert len(root.findall("{*}line")) == grown.tree.nodes - 1
    left, top, width, height = map(float, root.get("viewBox").split())
    for box in root.findall("{*}rect")[1:]:
        x, y, wide, high = (float(box.get(name)) for name in ("x", "y", "width", "height"))
        assert left <= x <= x + wide <= left + width and top <= y <= y + high <= top + height


@pytest.mark.parametrize("columns", [(0, 1), (2, 0), (1,)])
def test_a_forests_trees_have_the_same_regions_together_as_alone(columns):
    problem = grown_on(9).problem
    plane, chosen = Plane(problem, columns), [0, 2, 3]
    forest = grow_forest(
        problem.X_train, problem.y_train, trees=4, categorical=problem.dataset.categorical
    )
    for index, regions in zip(chosen, regions_of_trees(forest, chosen, plane), strict=True):
        (alone,) = tree_map.tree_regions(forest.tree(index), plane)
        (together,) = tree_map.tree_regions(forest.tree(index), plane, regions=regions)
        for part in "x", "y", "x1", "y1", "color", "fill":
            assert np.array_equal(getattr(alone, part), getattr(together, part))
