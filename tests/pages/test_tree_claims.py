"""What the tree and forest pages say and draw, against the numbers beside it."""

import re

import numpy as np
import pandas as pd
import pytest

from boundarylab.figures.plane import Plane
from boundarylab.figures.tree_map import split_lines
from boundarylab.views.blocks import Picture
from tests.driver import headline, numbers, open_page, scenes, tables, words
from tests.engine.tree_samples import weather
from tests.pages.test_tree_figures import grown_on
from tests.pages.tree_driver import panel, score, uploaded

NUMBER = r"(−?[\d.,]*\d(?:e−?\d+)?)"


def found(pattern, text):
    return numbers(re.search(pattern.replace("#", NUMBER), text).groups())


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(40, 160)
    u, v, kind = rng.normal(size=rows), rng.normal(size=rows), rng.integers(0, 4, rows)
    frame = pd.DataFrame({"u": u.round(2), "v": v.round(1), "kind": np.array([*"pqrs"])[kind]})
    frame = frame.mask(rng.random(frame.shape) < 0.15 * (seed % 2))
    frame["y"] = np.where(u + kind / 2 + rng.normal(size=rows) > 0.7, "yes", "no")
    return frame.to_csv(index=False)


@pytest.mark.parametrize("seed", range(8))
def test_each_claim_of_the_tree_page_holds(seed):
    algorithm = ("cart", "id3", "c45")[seed % 3]
    app = uploaded(random_table(seed), f"algorithm={algorithm}&seed={seed}&depth={3 + seed}")
    test, said, table = score(app, "test"), headline(app), tables(app)[0]
    if "peaked" in said:
        assert found("peaked at #%.* ends at #%", said) == [max(test), test[-1]]
    assert ("peaked" in said) == (max(test) > test[-1])
    winner = [verdict.startswith("wins") for verdict in table["verdict"]].index(True)
    gain = table["Gini gain" if algorithm == "cart" else "gain"][winner]
    assert f"gain of {gain}." in scenes(app)[0]["caption"][1][0]
    allowed = np.array([not verdict.startswith("Ruled") for verdict in table["verdict"]])
    merit = np.array(
        numbers(table[{"cart": "Gini gain", "id3": "gain", "c45": "gain ratio"}[algorithm]])
    )
    assert merit[winner] == merit[allowed].max()
    for gain, mean in re.findall(f"{NUMBER}, is below the mean, {NUMBER}", words(app)):
        assert float(gain) < float(mean)

    app.set("view", "pruning").set("prune", "alpha")
    validated = score(app, "cross-validated")
    assert validated[scenes(app)[0]["frame"]] == max(validated) and "does best" in headline(app)
    table = tables(app.set("prune", "pessimistic"))[0]
    saved = np.subtract(
        numbers(table["expected as a leaf"]), numbers(table["expected of its branches"])
    )
    assert len(set(table["split"])) == len(saved)
    for verdict, each in zip(table["verdict"], saved, strict=True):
        assert "corrects no" in verdict or (each > 0.1) == (verdict == "It is kept.")


@pytest.mark.parametrize("seed", range(4))
def test_each_claim_of_the_forest_page_holds(seed):
    link = f"data=upload&seed={seed}&trees={(2, 5, 10, 30)[seed]}"
    app = open_page("forest", link).upload(random_table(seed))
    alone, vote = found(r"a tree gets #%.* gets #% wrong", headline(app))
    assert 100 - alone == pytest.approx(score(app, "one tree")[-1], abs=0.11)
    assert 100 - vote == pytest.approx(score(app, "test")[-1], abs=0.11)
    said = scenes(app)[1]["caption"]
    truth, leader, answer = re.search(
        "class (“.+?”).*? for (“.+?”).*goes to (“.+?”)", said
    ).groups()
    assert answer == leader and ("is right" in said) == (answer == truth)
    shown = scenes(app.set("view", "importances"))[1]
    for chart, claim in zip(shown["panels"], ("“(.+?)” has the", "than “(.+?)”"), strict=True):
        values = {
            name: numbers([value])[0]
            for name, value in re.findall(rf"(\w+): {NUMBER}", chart["alt"])
        }
        named = re.search(claim, shown["caption"])
        assert values[named[1]] == max(values.values()) if named else max(values.values()) <= 0


def test_c45_shows_the_penalty_and_the_columns_behind_its_mean():
    X, y = weather()
    frame = pd.DataFrame({"outlook": np.array(["sunny", "overcast", "rain"])[X[:, 0].astype(int)]})
    frame["temperature"] = 85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71
    frame["humidity"] = 85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91
    frame["windy"], frame["play"] = np.where(X[:, 3], "gusty", "calm"), np.where(y, "yes", "no")
    said = words(uploaded(frame.to_csv(index=False), "algorithm=c45&node=4"))
    assert "Its gain, 0.420 − 0.200 = 0.220, is below the mean, 0.337." in said
    assert "“humidity” (0.971 − 0.200 = 0.771) and “windy” (0.020)" in said


def test_a_row_with_gaps_shows_the_sum_that_gives_its_answer():
    said = scenes(open_page("tree", "data=colic&prune=alpha&alpha=2.58&view=row&row=37"))[1][
        "caption"
    ]
    total = sum(float(a) * float(b) / 100 for a, b in re.findall(f"{NUMBER}% × {NUMBER}%", said))
    total += sum(numbers(re.findall(f"{NUMBER}% from the smaller", said)))
    assert "“did not live”" in said
    assert found("probability #%", said) == found("= #%", said) == pytest.approx([total], abs=0.2)


@pytest.mark.parametrize("row", [4, 5, 6])
def test_a_printed_comparison_gives_the_printed_answer(row):
    text = "x,y\n" + "\n".join(f"{10_000_000.5 + 17 * i},{'ab'[i > 4]}" for i in range(10))
    line = panel(uploaded(text, f"view=row&row={row}"), "Step by step", 1)["rows"][0][0]
    limit, value = found(r"≤ #\? It is #,", line)
    assert line.endswith("yes.") == (value <= limit) == (row <= 5)


def test_rules_name_every_category():
    rows = [f"k{i % 40},{'ab'[i % 2]}" for i in range(400)]
    app = uploaded("\n".join(["kind,y", *rows]), "view=rules")
    for text in (" ".join(tables(app)[0]["if"]), app.download("All rules (text)")):
        assert len(set(re.findall(r"k\d+", text))) == 40


@pytest.mark.parametrize("columns", [(0, 2), (2, 0), (0, 1)])
def test_lines_are_the_splits_whose_whole_path_is_on_the_map(columns):
    grown = grown_on(2, algorithm="cart", gaps=0)
    tree = grown.tree
    exact = [n for n in range(tree.nodes) if np.isin(tree.feature[tree.path_to(n)], columns).all()]
    expected = set(tree.threshold[[n for n in exact if tree.feature[n] < 2]])
    marks = split_lines(tree, Plane(grown.problem, columns))
    drawn = {each for m in marks for each in np.where(m.x == m.x1, m.x, m.y)}
    assert drawn - {0.5, 1.5, 2.5, 3.5} == expected and bool(marks) == bool(exact)


@pytest.mark.parametrize(
    ("page", "view"), [("tree", "row"), *(("forest", v) for v in ("vote", "gallery", "flip"))]
)
def test_every_map_of_many_features_says_what_it_shows(page, view):
    for picture in open_page(page, f"data=iris&view={view}" + "&trees=5" * (page == "forest")).all(
        Picture
    ):
        for chart in picture.scene.panels:
            if any(type(mark).__name__ == "Regions" for mark in getattr(chart, "marks", ())):
                assert "rows nearby" in f"{chart.note} {picture.scene.caption}"
