"""The tree page with splits made by hand, and with validation rows."""

import io
import re
import tracemalloc
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import Problem
from boundarylab.models.tree import DecisionTree
from boundarylab.topics.tree.settings import OWN
from boundarylab.topics.tree.stages import post_pruning
from boundarylab.topics.tree.validation import pruning_size
from boundarylab.views.blocks import Button, Download
from engine.trees import OwnSplit, grow_tree
from tests.driver import address, at_rest, headline, open_page, scenes, script, tables, words
from tests.engine.tree_samples import messy, watermelons
from tests.pages.tree_driver import panel, score, uploaded

ZHOU = "algorithm=id3&validate_on=4,5,8,9,11-13"


def melons():
    X, y = watermelons()
    frame = pd.DataFrame(X, columns=["colour", "root", "sound", "texture", "navel", "touch"])
    frame = frame.map(lambda code: "abc"[int(code)]).assign(ripe=np.where(y, "no", "yes"))
    return frame.to_csv(index=False)


def mixed(seed, rows):
    X, y = messy(seed, rows)
    frame = pd.DataFrame(X, columns=list("pqrs")).assign(kind=np.array(list("uvw"))[y])
    frame["s"] = frame["s"].map(lambda code: f"s{code:.0f}", na_action="ignore")
    return frame.to_csv(index=False)


def questions(app):
    return [node["question"] for node in panel(app, "Tree")["nodes"] if node["question"]]


def test_zhous_example_comes_out_as_printed():
    app = uploaded(melons(), f"{ZHOU}&prune=pre")
    assert app.options("asks")[1:3] == ["colour (0.275, ties)", "navel (0.275, ties)"]
    app.set("asks", 4)
    assert "That ties with “colour”" in words(app)
    assert questions(app) == ["navel?", "colour?", "root?", "colour?", "texture?"]
    assert score(app, "validation") == [57.1, 71.4, 71.4, 71.4]
    app.set("view", "pruning").press("Give ties to the other class")
    assert score(app, "validation") == [42.9, 71.4, 71.4, 71.4]
    assert tables(app)[0]["right if split"][:2] == ["#4 #5 #8 #11 #12", "#4"]
    assert score(app.press("Post-prune"), "validation") == [42.9, 57.1, 57.1, 71.4, 71.4, 71.4]
    assert [each[-5:] for each in tables(app)[0]["verdict"]].count(" cut.") == 2


def test_a_split_is_made_where_the_threshold_rests_and_stays_in_the_link():
    app = open_page("tree", "view=split&column=2&at=0.5").press("Use this split")
    assert address(app)["own"] == "1:2:at0.5" and questions(app)[0] == "x₂ ≤ 0.5"
    assert "You asked “x₂ ≤ 0.5” at node 1" in words(app)
    app.set("node", 2).rest(3, picture=1)
    label = scenes(app)[1]["labels"][3]
    assert panel(app.press("Use this split"), "Tree")["nodes"][2]["question"].endswith(label)
    again = open_page("tree", urlencode(address(app)))
    assert questions(again) == questions(app) and "Your tree has" in headline(again)
    app.set("view", "hand")
    assert tables(app)[0]["leaves"][1] == "27" and words(app).count("You asked") == 2
    assert "own" not in address(app.press("Undo"))  # the root's takes the one below it too
    assert questions(app) == questions(open_page("tree"))


def test_categories_can_be_sent_left_by_hand():
    app = open_page("tree", "data=weather&view=split&column=1&left=2").press("Use this split")
    assert address(app)["own"] == "1:1:left2"
    assert [node["rows"] for node in panel(app, "Tree")["nodes"][1:3]] == ["5 rows", "9 rows"]
    sheet = tables(app.set("view", "worksheet"))[0]
    assert sheet["verdict"][:2] == ["yours", "would win"] and sheet["column"][:2] == ["outlook"] * 2


def test_a_split_stays_with_its_column_when_the_features_change():
    app = open_page("tree", "data=weather&algorithm=id3").set("asks", 2)
    assert questions(app)[0] == questions(app.set("features", [1, 2, 3]))[0] == "humidity?"
    assert questions(open_page("tree", urlencode(address(app))))[0] == "humidity?"
    assert "has no place in this tree" in words(app.set("features", [0, 1, 3]))


def test_the_sidebar_counts_validation_rows_apart():
    assert "105 training rows, 50 test. 45 validation rows." in words(
        open_page("tree", "prune=pre")
    )


def test_the_threshold_box_starts_at_the_printed_threshold():
    app = open_page("tree", "view=split")
    assert app.control("at").value == 0.0869 and scenes(app)[1]["labels"].count("≤ 0.0869") == 1
    assert "as good as the best" in at_rest(scenes(app)[1], scenes(app)[1]["caption"])


def test_a_link_spells_splits_exactly():
    splits = OwnSplit((), 4), OwnSplit((1,), 0, 0.1 + 0.2), OwnSplit((1, 10), 2, None, (0, 11))
    assert OWN.parse(OWN.spell(splits)) == splits


@pytest.mark.parametrize("text", ["x", "2:1", "1:0", "1:1:atnan", "1:1:atx", "1:1~" * 200])
def test_a_link_with_unreadable_splits_says_so(text):
    assert "The link says own=" in words(open_page("tree", urlencode({"own": text})))


@pytest.mark.parametrize("text", ["1:9", "1:1", "1:1:left1", "1.5:1:at0", "1:1:at99"])
def test_a_split_that_does_not_fit_is_reported(text):
    app = open_page("tree", f"own={text}&view=hand")
    assert "has no place in this tree" in words(app) and "Your tree" not in headline(app)


def test_a_node_at_the_depth_limit_says_how_to_split_it():
    app = open_page("tree", "depth=1&node=2&view=split")
    assert next(each for each in app.all(Button) if each.label == "Use this split").disabled
    assert "first allow more depth" in words(app)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("3, x", "“x” names no rows"),
        ("0", "from 1 to 17"),
        ("5-18", "“5-18” names no rows"),
        ("1-17", "no row to train on"),
    ],
)
def test_rows_that_cannot_validate_are_refused_with_the_box_still_there(typed, said):
    app = uploaded(melons(), "prune=post").set("validate_on", typed)
    assert said in words(app) and app.control("validate_on").value == typed


def test_validation_rows_never_touch_the_test_rows_and_every_file_says_which_they_are():
    def uses(app):
        label = next(each.label for each in app.all(Download) if each.label.startswith("Scored"))
        scored = pd.read_csv(io.BytesIO(app.download(label))).sort_values("place in the table")
        filed = pd.read_csv(io.BytesIO(app.download("Its rows (CSV)")))["split"]
        assert scored["used for"].tolist() == filed.tolist()
        return filed

    app = uploaded(mixed(0, 120), "view=takeaway")
    tested = uses(app) == "test"
    shared = uses(app.set("prune", "post"))
    assert (shared == "test").equals(tested) and (shared == "validation").sum() == 27
    typed = uses(app.set("validate_on", "1 - 40"))
    assert (typed == "validation").equals(~tested & (typed.index < 40))
    assert (typed == "test").equals(tested) and "are test rows, so they stay out" in words(app)
    assert "no pruning against validation rows" in words(app)
    assert f"pruned against {(typed == 'validation').sum()} validation rows" in app.download(
        "Report (HTML)"
    )
    assert "all test rows" in words(app.set("validate_on", str(tested.argmax() + 1)))


def test_what_is_taken_away_owns_up_to_splits_made_by_hand():
    app = open_page("tree", "own=1:2:at0.5&view=takeaway&prune=alpha")
    assert "1 split made by hand" in words(app) and "ccp_alpha" not in script(app)
    assert "takes no splits that are made by hand" in words(app)
    assert "1 of its splits was chosen by hand" in app.download("Report (HTML)")
    assert "cross-validated" not in headline(app)
    assert "No α is cross-validated" in words(app.set("view", "pruning"))


@pytest.mark.parametrize("prune", ["pre", "post"])
@pytest.mark.parametrize("seed", range(4))
def test_captions_scores_and_the_model_on_show_agree(prune, seed):
    algorithm = ["cart", "id3", "c45", "cart"][seed]
    link = f"prune={prune}&algorithm={algorithm}&view=hand&own=1:4"
    app = uploaded(mixed(seed, 700 if seed == 3 else 90), link)
    scene, validated = scenes(app)[0], score(app, "validation")
    assert validated == sorted(validated)
    for (caption,), now in zip(scene["caption"][1:], validated[1:], strict=True):
        if shares := re.findall(r"\(([\d.]+)%\)", caption):
            split, leaf = map(float, shares)
            splits = "is made" in caption or "is kept" in caption
            assert splits == (split > leaf if prune == "pre" else split >= leaf)
            assert now == (split if splits else leaf)
    yours = {name: cells[0] for name, cells in tables(app)[0].items()}
    assert f"That leaves {yours['leaves']} of" in headline(app)
    for name in ("training", "validation", "test"):
        assert yours[f"{name} accuracy"] == f"{score(app, name)[-1]:.1f}%"


def test_decisions_that_the_picture_skips_are_in_a_download():
    app = uploaded(mixed(3, 700), "prune=post&view=pruning")
    every = pd.read_csv(io.BytesIO(app.download("All decisions (CSV)")))
    assert f"63 of {len(every)} are listed" in words(app)
    assert every["step"].tolist() == list(range(1, len(every) + 1))


@pytest.mark.parametrize("gaps", [0.0, 0.4])
def test_the_memory_that_pruning_asks_for_is_about_its_peak(gaps):
    X, y = messy(0, 4000, gaps=gaps)
    dataset = Dataset(X, y, tuple(map(Feature, "pqrs")), tuple("uvw"), "kind")
    problem = Problem(dataset, np.arange(500), np.arange(0), 0, np.arange(500, 4000))
    grown = DecisionTree(problem, grow_tree(X[:500], y[:500]))
    tracemalloc.start()
    post_pruning(grown)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.8 * peak < pruning_size(grown) < 2 * peak


def test_two_columns_of_categories_get_a_map():
    app = open_page("tree", "data=weather&view=row")
    assert [scene["panels"][0]["name"] for scene in scenes(app)] == ["map", "rows"]
