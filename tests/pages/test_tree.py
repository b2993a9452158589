import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.problem import split
from boundarylab.topics.tree import training
from boundarylab.views.markup import html_of
from tests.driver import (
    address,
    at_rest,
    headline,
    numbers,
    open_page,
    scenes,
    script,
    tables,
    words,
)
from tests.pages.tree_driver import diagram_words, panel, score, uploaded

OVERLAP = split(GENERATED["overlap"].dataset(200, 0.3, 0), 0.25, 0)
VIEWS = ("worksheet", "split", "pruning", "row", "rules", "takeaway")


def peer(**settings):
    return DecisionTreeClassifier(random_state=0, **settings).fit(OVERLAP.X_train, OVERLAP.y_train)


def test_growth_follows_scikit_learns_best_first_trees_and_overfits():
    app = open_page("tree")
    test, learnt = score(app, "test"), score(app, "training")
    for leaves in range(2, 10):
        theirs = peer(max_leaf_nodes=leaves)
        assert test[leaves - 1] == pytest.approx(
            100 * theirs.score(OVERLAP.X_scored, OVERLAP.y_scored)
        )
        right = 100 * theirs.score(OVERLAP.X_train, OVERLAP.y_train)
        assert learnt[leaves - 1] == pytest.approx(right, abs=0.05)
    assert learnt[-1] == 100 and test[-1] <= max(test) - 5
    assert f"peaked at {max(test)}% with {1 + np.argmax(test)} leaves" in headline(app)


@pytest.mark.parametrize(
    ("link", "settings"),
    [
        ("depth=2", {"max_depth": 2}),
        ("leaves=5", {"max_leaf_nodes": 5}),
        ("min_leaf=15", {"min_samples_leaf": 15}),
        ("criterion=entropy&depth=3", {"criterion": "entropy", "max_depth": 3}),
    ],
)
def test_limits_give_scikit_learns_rules_and_importances(link, settings):
    app, theirs = open_page("tree", f"{link}&view=rules"), peer(**settings)
    sizes = theirs.tree_.n_node_samples[theirs.tree_.feature < 0]
    assert numbers(tables(app)[0]["rows"]) == sorted(sizes, reverse=True)
    for name, share in zip(("x₁", "x₂"), theirs.feature_importances_, strict=True):
        assert f"{name}: {share:.1%}" in panel(app, "Importance", 1)["alt"]


def test_weather_worksheet_has_quinlans_numbers():
    app = open_page("tree", "data=weather&algorithm=id3")
    candidates, working = tables(app)
    assert numbers(candidates["gain"]) == [0.247, 0.152, 0.048, 0.029]
    assert numbers(candidates["gain ratio"]) == [0.156, 0.152, 0.049, 0.019]
    assert candidates["verdict"] == ["wins", "", "", ""]
    assert working["worked out"][0] == "= −5/14 log₂(5/14) − 9/14 log₂(9/14) = 0.940"
    assert working["worked out"][-2] == "= 4/14 × 0.000 + 5/14 × 0.971 + 5/14 × 0.971 = 0.694"

    app = app.set("node", 3)
    assert "where outlook is sunny" in words(app) and address(app)["node"] == "4"
    assert numbers(tables(app)[0]["gain"]) == [0.971, 0.571, 0.020, 0]
    assert tables(app)[0]["verdict"][-1] == "Ruled out. It has only one value here."


def test_accidents_worksheet():
    table = tables(open_page("tree", "data=accidents&algorithm=gain_ratio&id=1"))[0]
    names = ("entropy", "conditional entropy", "gain", "gain ratio")
    assert [table[name][1] for name in names] == ["0.991", "0.667", "0.324", "0.212"]
    assert (table["gain ratio"][0], table["verdict"][0]) == ("0.313", "wins")


def test_gaps_scale_the_gain_and_ties_are_named():
    rows = ["a,b,c,y", *["p,p,p,yes"] * 3, *["q,q,q,no"] * 3, "p,p,,yes", "q,q,,no"]
    app = uploaded("\n".join(rows), "algorithm=id3")
    assert numbers(tables(app)[0]["gain"]) == [1, 1, 0.75]
    assert tables(app)[0]["verdict"] == ["wins the tie", "ties", ""]
    app = uploaded("\n".join(rows), "algorithm=id3&view=split&column=3")
    assert tables(app)[0]["worked out"][-1] == "= 6/8 known × (1.000 − 0.000) = 0.750"


def test_c45_charges_for_thresholds():
    working = tables(open_page("tree", "data=iris&algorithm=c45&test=0"))[1]["worked out"]
    # Petal width: 20 of its 21 thresholds leave the 5 rows a side that C4.5 asks for here.
    assert working[-3] == f"= log₂(20 thresholds) / 150 = {np.log2(20) / 150:.3f}"
    assert working[-1] == "= (0.918 − 0.029) / 0.918 = 0.969"


def test_a_typed_threshold_is_scored():
    left = OVERLAP.X_train[:, 1] <= 0.5
    shares = [OVERLAP.y_train[side].mean() for side in (left, ~left)]
    after = np.average([2 * p * (1 - p) for p in shares], weights=[left.sum(), (~left).sum()])
    app = open_page("tree", "view=split&column=2&at=0.5")
    sweep = scenes(app)[1]
    assert at_rest(sweep, sweep["caption"]).startswith(
        f"Your split has a Gini gain of {0.5 - after:.3f}."
    )
    sweep = scenes(app.set("at", 99.0))[1]
    assert "no split" in at_rest(sweep, sweep["caption"])


def test_own_subset_of_categories_is_scored():
    # Rain, 2:3, against the rest, 3:6.
    gain = 2 * (45 / 196 - 5 / 14 * 6 / 25 - 9 / 14 * 18 / 81)
    app = open_page("tree", "data=weather&view=split&column=1&left=2")
    assert f"Gini gain of {gain:.3f}. The algorithm does better: 0.102" in words(app)


def test_alphas_are_scikit_learns_and_a_link_takes_the_tree_below():
    theirs = peer(max_depth=4).cost_complexity_pruning_path(OVERLAP.X_train, OVERLAP.y_train)
    alphas = np.unique((150 * theirs.ccp_alphas).round(9))
    between = alphas[3] * 0.01 + alphas[4] * 0.99
    app = open_page("tree", f"depth=4&prune=alpha&view=pruning&alpha={between}")
    listed = numbers(cell.split(" = ")[-1] for cell in tables(app)[0]["from α"])
    assert listed == pytest.approx(alphas, rel=1e-3)
    scene = scenes(app)[0]
    leaves = peer(max_depth=4, ccp_alpha=between / 150).get_n_leaves()
    assert scene["frame"] == 3 and scene["labels"][3].endswith(f" {leaves} leaves")


def test_the_pruning_tab_leads_to_the_nine_row_example():
    app = open_page("tree", "view=pruning&depth=1&min_leaf=5&id=1")
    app = app.press("Open a nine-row example to check by hand")
    assert "0.4938·9 + α as one leaf, against 0.4444·3 + 3α" in headline(app)
    assert "α = 14/9 = 1.556" in headline(app)


def test_pessimistic_pruning_keeps_the_weather_tree_and_cuts_an_overfitted_one():
    app = open_page("tree", "data=weather&algorithm=c45&prune=pessimistic&view=pruning")
    table = tables(app)[0]
    assert table["verdict"] == ["It is kept."] * 3
    pure_leaves = sum(n * (1 - 0.25 ** (1 / n)) for n in (2, 3))
    assert numbers(table["expected of its branches"])[0] == pytest.approx(pure_leaves, abs=5e-4)
    app = open_page("tree", "prune=pessimistic&view=rules")
    leaves = len(tables(app)[0]["if"])
    assert 1 < leaves < 27 and f"leaves {leaves} of 27 leaves" in headline(app)


def test_a_row_is_followed_in_the_tree_as_shown():
    app = open_page("tree", "data=weather&algorithm=id3&view=row&row=2")
    assert [line for (line,) in panel(app, "Step by step", 1)["rows"]] == [
        "1. outlook? It is sunny.",
        "2. humidity? It is high.",
        "3. A leaf of 3 rows: “no”.",
    ]
    app = open_page("tree", "data=weather&algorithm=id3&view=row&row=2&step=1")
    assert (
        scenes(app)[1]["caption"] == "The tree answers “no”, with probability 60.0%. That is right."
    )


def test_a_typed_row_with_a_gap_divides_and_an_unseen_category_stops():
    app = open_page("tree", "data=weather&algorithm=id3&view=row&row=2&typed=1")

    app = app.type("outlook", "(missing)")
    # High humidity and a strong wind: only the 4 overcast days of 14 say yes.
    said = scenes(app)[1]["caption"]
    assert said.startswith(f"The tree answers “no”, with probability {10 / 14:.1%}.")
    assert said.endswith("35.7% × 100.0% + 35.7% × 100.0% + 28.6% × 0.0% = 71.4%.")
    assert "outlook is missing" in panel(app, "Step by step", 1)["rows"][0][0]
    app = open_page("tree", "data=weather&algorithm=id3&view=row&row=1&id=1&test=25")
    assert "No training row here had this ID" in panel(app, "Step by step", 1)["rows"][0][0]


@pytest.mark.parametrize(
    ("link", "said", "argument"),
    [
        ("step=3", "after split 3, with 4 leaves", "max_leaf_nodes=4"),
        ("prune=alpha&alpha=1.1", "at α = 1, with 10 leaves", "ccp_alpha=1 / train.sum()"),
    ],
)
def test_the_tree_as_shown_is_the_one_taken_away(link, said, argument):
    app = open_page("tree", f"view=takeaway&{link}")
    assert said in words(app) and argument in script(app)


def test_a_stored_link_folds_and_opens_the_nodes_that_it_did():
    def drawn(more):
        return {
            node["id"]
            for node in panel(open_page("tree", f"rows=600&noise=0.5&{more}"), "Tree")["nodes"]
        }

    whole = drawn("")
    assert 63 < len(whole) < 600
    deep = next(node + 1 for node in sorted(whole)[60:] if drawn(f"toggle={node + 1}") < whole)
    assert drawn(f"fold={deep}") == whole
    assert drawn(f"fold=2.{deep}") == drawn("toggle=2") < whole


def test_a_large_tree_starts_folded_and_opens_on_request():
    link = "rows=5000&noise=0.5"
    app = open_page("tree", link)
    assert int(scenes(app)[0]["labels"][-1].split()[-1]) > 500
    drawn = len(panel(app, "Tree")["nodes"])
    assert drawn < 900 and "+" in diagram_words(app) and len(app.options("node")) == 200
    assert len(panel(open_page("tree", f"{link}&fold=2"), "Tree")["nodes"]) < drawn
    deep = open_page("tree", f"{link}&node=1000")
    tree = panel(deep, "Tree")
    assert "Node 1,000, where" in words(deep) and tree["nodes"][tree["selected"][0]]["id"] == 999


def test_a_node_that_the_tree_lacks_falls_back_to_the_root():
    app = open_page("tree", "depth=1&node=9")
    assert "The link says node=9" in words(app) and "Node 1, the root" in words(app)


def test_a_tree_too_large_to_hold_is_refused_with_a_way_out(monkeypatch):
    monkeypatch.setattr(training, "MAX_TREE_COUNTS", 200)
    app = open_page("tree")
    assert "could reach 150 leaves of 2 classes" in words(app)
    assert "test accuracy" in headline(app.set("depth", 6))


AWKWARD = {
    "one feature": "x,y\n" + "\n".join(f"{i / 3},{'ab'[i % 3 == 0]}" for i in range(30)),
    "no split": "x,z,y\n1,1,a\n1,1,b\n2,2,a\n2,2,b\n",
    "gaps and markup": "<b>色泽</b>,密度,y\n"
    + "\n".join(f"{['青绿', '<i>', ''][i % 3]},{i % 7 or ''},{'是否'[i % 2]}" for i in range(40)),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    "link", ["algorithm=c45&prune=alpha", "algorithm=id3&id=1&prune=pessimistic", ""]
)
def test_every_tab_copes_with_awkward_tables(name, link):
    app = uploaded(AWKWARD[name], link)
    for view in VIEWS:
        app.set("view", view)
        assert address(app)["view"] == view and "accuracy" in headline(app)
        assert "nan" not in (words(app) + str(scenes(app))).lower().replace("nan,", "")
        assert not any("<b>" in html_of(block) for block in app.blocks)
