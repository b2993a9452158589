"""The S-curve, R's table, the worksheet and the visitor's own weights."""

import re
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit, logit

from boundarylab.figures.marks import Line, Points
from boundarylab.topics.logistic.results import as_r_prints
from boundarylab.views.blocks import Picture
from engine.prepare import learn_design, round_amount
from tests.driver import address, headline, numbers, open_page, scenes, tables, words
from tests.test_sweep import UPLOADS, check


def credit(seed=0, rows=400):
    rng = np.random.default_rng(seed)
    kind = rng.choice(["a", "b", "c"], rows, p=[0.2, 0.5, 0.3])
    debt = rng.normal(800 + 200 * (kind == "c"), 400).round(1)
    pay = rng.normal(35_000, 13_000, rows).round()
    y = rng.random(rows) < expit(-3 + debt / 300 - (kind == "c"))
    return pd.DataFrame({"y": y.astype(int), "kind": kind, "debt": debt, "pay": pay})


def uploaded(frame, link=""):
    return open_page("logistic", f"data=upload&target=1&{link}").upload(frame.to_csv(index=False))


def marks(app, kind):
    return [m for m in app.all(Picture)[0].scene.panels[0].marks if isinstance(m, kind)]


@pytest.mark.parametrize("solver", ["newton", "batch&steps=5000&rate=2"])
def test_the_table_equals_statsmodels(solver):
    frame = credit()
    app = uploaded(frame, f"solver={solver}")
    assert "Fitted to 300 of 400 rows" in words(app)
    app.press("Fit to all rows").set("reference-2", 0)
    assert address(app)["reference"] == "2:1"
    peer = smf.logit("y ~ debt + pay + kind", frame).fit(disp=0)
    order = ["Intercept", "debt", "pay", "kind[T.b]", "kind[T.c]"]
    table, fit = tables(app)[:2]
    assert table["term"] == ["intercept", "debt", "pay", "kind: b", "kind: c"]
    for name, expected in ("estimate", peer.params), ("standard error", peer.bse):
        assert numbers(table[name]) == pytest.approx(expected[order].tolist(), rel=5e-4)
    assert numbers(table["z"]) == pytest.approx(peer.tvalues[order].tolist(), abs=1e-3)
    for cell, p in zip(table["p"], peer.pvalues[order], strict=True):
        assert cell == ("< 0.0001" if p < 1e-4 else f"{p:.4f}")
    assert table["per"] == ["", "100", "10,000", "", ""]
    amounts = np.array([100, 10_000, 1, 1])
    ratios = np.exp(peer.params[order[1:]].to_numpy() * amounts)
    assert numbers(table["odds ratio"][1:]) == pytest.approx(ratios, rel=5e-4)
    ends = [numbers(cell.split(" to ")) for cell in table["95% interval"][1:]]
    expected = np.exp(peer.conf_int().loc[order[1:]].to_numpy() * amounts[:, None])
    assert np.array(ends) == pytest.approx(expected, rel=5e-4)
    assert numbers(fit["value"]) == pytest.approx(
        [-2 * peer.llnull, -2 * peer.llf, peer.aic], abs=0.005
    )
    assert fit["degrees of freedom"][:2] == ["399", "395"]

    said = headline(app.set("view", "odds").set("curve", -1)) + scenes(app)[1]["caption"]
    unclear = re.search("either way: (.*)", said)[1]
    for term, p in zip(table["term"][1:], peer.pvalues[order[1:]], strict=True):
        assert (f"“{term}”" in unclear) == (p > 0.05)


def test_softmax_has_the_deviance_and_aic_of_statsmodels():
    frame = credit()[["kind", "debt"]]
    peer = smf.mnlogit("code ~ debt", frame.assign(code=pd.factorize(frame.kind)[0])).fit(disp=0)
    shown = numbers(tables(uploaded(frame, "test=0"))[1]["value"])
    assert shown == pytest.approx([-2 * peer.llnull, -2 * peer.llf, peer.aic], abs=0.005)


def test_a_repeated_column_costs_no_degree_of_freedom():
    frame = credit()
    twice = uploaded(frame.assign(again=2 * frame.debt), "features=2-5")
    assert tables(twice)[1] == tables(uploaded(frame))[1]


@pytest.mark.parametrize(
    ("link", "why"), [("penalty=l1", "penalty"), ("steps=3", "only at the optimum")]
)
def test_a_penalised_or_unfinished_fit_has_no_p_value_and_says_why(link, why):
    app = open_page("logistic", link)
    assert not {"p", "z", "95% interval"} & set(tables(app)[0])
    assert re.search(f"No p-values or intervals: [^.]*{why}", words(app))
    assert "AIC" not in words(app)


def test_amounts_are_round():
    columns = [2.3, 3.4, 4], [0, 1, 1], [0.05, 0.08, 0.1], [200, 500, 800, np.nan], [7, 7]
    assert [round_amount(np.array(c)) for c in columns] == pytest.approx([1, 1, 0.01, 100, 1])


@pytest.mark.parametrize("seed", range(3))
def test_the_curves_shares_and_sentences_are_those_of_statsmodels(seed):
    frame = credit(seed).replace({"kind": {"a": "b"}})
    app = uploaded(frame, "test=0&curve=3")
    peer = smf.logit("y ~ debt + pay + kind", frame).fit(disp=0)
    for scale, of in ("odds", lambda p: p / (1 - p)), ("logodds", logit), ("probability", abs):
        for kind, line in zip("bc", marks(app.set("scale", scale), Line), strict=True):
            rows = pd.DataFrame({"debt": line.x, "pay": frame.pay.median(), "kind": kind})
            assert line.y[-1] == pytest.approx(of(peer.predict(rows).to_numpy()), rel=1e-5)
    for kind, dots in zip("bc", marks(app, Points)[1:], strict=True):
        own = frame[frame.kind == kind]
        edges = np.histogram_bin_edges(own.debt, min(14, int(len(own) ** 0.5 / 2)))
        means = own.groupby(np.digitize(own.debt, edges[1:-1]))[["debt", "y"]].mean()
        assert np.array([dots.x, dots.y]) == pytest.approx(means.to_numpy().T)
    said, shares = headline(app), frame.groupby("kind").y.mean()
    assert f"100 more of “debt” multiplies the odds by {np.exp(100 * peer.params.debt):.3g}" in said
    assert f"“kind: c” has {np.exp(peer.params['kind[T.c]']):.3g} times" in said
    assert f"its share is {shares.c:.1%} against {shares.b:.1%}" in said

    alone = smf.logit("y ~ debt", frame).fit(disp=0).params
    said = headline(app.press("Fit the curve's feature alone"))
    assert f"even at {-alone.Intercept / alone.debt:.4g}." in said
    assert len(tables(app.press("Use all features"))[0]["term"]) == 4


def test_one_feature_opens_on_its_curve_and_gaps_are_counted():
    frame = credit()[["y", "debt"]]
    frame.loc[:6, "debt"] = np.nan
    panel = scenes(uploaded(frame, "test=0"))[0]["panels"][0]
    assert panel["name"] == "curve" and "7 rows with a gap" in panel["note"]
    shares = credit().groupby("kind").y.mean()
    said = headline(uploaded(credit(), "test=0&features=2"))
    assert f"from {shares.min():.2%} to {shares.max():.2%}" in said


def test_many_classes_have_a_curve_each():
    lines = marks(open_page("logistic", "data=iris&curve=3"), Line)
    assert len(lines) == 3 and sum(line.y for line in lines) == pytest.approx(1)


@pytest.mark.parametrize("solver", ["batch", "stochastic", "minibatch", "newton"])
@pytest.mark.parametrize(
    "more", ["", "penalty=l2", "penalty=l1", "data=three", "data=three&multiclass=ovr", "rows=500"]
)
def test_the_worksheet_adds_up(solver, more):
    app = open_page("logistic", f"view=worksheet&solver={solver}&steps=5&epochs=1&step=2&{more}")
    rows, *hessian, update = tables(app)
    listed = sum(cell != "" for cell in rows["p"])
    y, z, p, error = (np.array(numbers(rows[k][:listed])) for k in ("y", "z", "p", "p − y"))
    x = np.array([np.ones(listed), *(numbers(rows[k][:listed]) for k in ("x₁", "x₂"))])
    sums, old, new = (np.array(numbers(update[k])) for k in ("sum", "old", "new"))
    assert z == pytest.approx(old @ x, abs=1e-3) and error == pytest.approx(p - y, abs=2e-4)
    if more != "data=three":
        assert p == pytest.approx(expit(z), abs=1e-4)
    for k, name in enumerate(("p − y", "(p − y)·x₁", "(p − y)·x₂")):
        *parts, total = numbers(rows[name])
        assert parts[:listed] == pytest.approx(error * x[k], abs=5e-4)
        assert total == sums[k] == pytest.approx(sum(parts), abs=3e-3)
    count, rate = numbers(re.search(r"uses (\d+) row.*new = old − (\S+)", words(app)).groups())
    gradient = sums / count + numbers(update.get("λ × old", "000"))
    printed = next(v for k, v in update.items() if k.startswith("gradient"))
    assert numbers(printed) == pytest.approx(gradient, abs=2e-4)
    direction = np.array(numbers(update.get("H⁻¹·gradient") or update.get("Newton step", printed)))
    for table in hessian:
        H = np.array([numbers(column) for column in list(table.values())[1:]])
        assert H @ direction == pytest.approx(gradient, abs=3e-4)
    assert new == pytest.approx(old - rate * direction - numbers(update.get("L1", "000")), abs=3e-4)


@pytest.mark.parametrize("scaling", ["none", "minmax", "std", "standard", "robust"])
def test_weights_come_back_from_their_own_units(scaling):
    rng = np.random.default_rng(0)
    design, w = learn_design(rng.normal(50, 9, (30, 2)), (), 2, scaling), rng.normal(size=(3, 6))
    assert design.coefficients_from_own_units(design.coefficients_in_own_units(w)) == pytest.approx(
        w
    )


def test_typed_weights_start_the_run_and_their_loss_stands_beside_the_best():
    frame = credit()
    app = uploaded(frame, "test=0&features=3&view=beat")
    app.set("weights-1", "−2").set("weights-2", "2e-3")
    z = -2 + 0.002 * frame.debt
    mine = np.mean(np.logaddexp(0, z) - frame.y * z)
    best = -smf.logit("y ~ debt", frame).fit(disp=0).llf / len(frame)
    assert [s["value"] for s in scenes(app)[1]["scores"]] == [f"{mine:.4f}", f"{best:.4f}"]
    assert f"training loss is {mine:.3f}" in scenes(app)[0]["caption"][0][0]
    assert "Counted as 0: “1,5”" in words(app.set("weights-2", "1,5"))


@pytest.mark.parametrize(
    "link", ["", "start=zeros", "data=habitat&scaling=none", "data=cancer&start=ones&penalty=l2"]
)
def test_a_dragged_boundary_passes_through_its_handles_and_stays_in_the_link(link):
    app, rng = open_page("logistic", f"view=beat&steps=5&{link}"), np.random.default_rng(0)
    for handle in (0, 1, 2, 0):
        picture = app.all(Picture)[1]
        plane, before = picture.on_pick.__self__.plane, picture.scene.panels[0].handles
        to = rng.uniform(plane.extent[::2], plane.extent[1::2])
        app.visit.operate(picture, "contest", handle, *to)
        guess = app.show().all(Picture)[1].on_pick.__self__
        places = np.array([(each.x, each.y) for each in before])
        places[handle] = to
        z = guess.score(guess.coefficients, (places - guess.box[0]) / guess.box[1])
        assert z[:2] == pytest.approx(0, abs=0.05)
        if handle == 2:
            assert expit(z[2]) == pytest.approx(numbers([before[2].label])[0] / 100, abs=0.01)
    assert scenes(open_page("logistic", urlencode(address(app)))) == scenes(app)


@pytest.mark.parametrize("name", UPLOADS)
def test_every_curve_and_tab_on_awkward_uploads(name):
    app = open_page("logistic", "data=upload&reveal=1").upload(UPLOADS[name])
    for column in list(app.control("curve").setting.names)[1:]:
        app.set("curve", column)
        for scale, tab in ("odds", "odds"), ("logodds", "worksheet"), ("probability", "beat"):
            check(app.set("scale", scale).set("view", tab), "logistic", expect_picture=True)
    for handle in range(3):
        app.visit.operate(app.all(Picture)[1], "contest", handle, 0.3, -0.4)
        check(app.show(), "logistic", expect_picture=True)
    check(app.set("weights-2", "1e300"), "logistic", expect_picture=True)


@pytest.mark.parametrize(
    "printed",
    ["−29.49 24.95", "−22.080 24.738 0.370 −2.738", "−3.500 2.070 2.423", "112.35 −10.01"],
)
def test_a_column_of_z_has_the_decimal_places_that_r_prints(printed):
    z = np.array(numbers(printed.split())) + 1e-4
    assert as_r_prints(z) == printed.split()


def test_the_forest_plot_leaves_out_terms_that_repeat_each_other():
    frame = credit()
    app = uploaded(frame.assign(twice=2 * frame["debt"]), "view=odds&test=0")
    names = app.all(Picture)[1].scene.panels[0].figure["layout"]["yaxis"]["ticktext"]
    assert [name.split(",")[0] for name in names] == ["pay", "kind: a", "kind: c"]


def test_the_derivation_and_the_worksheet_work_the_same_step():
    for link, step in ("", 1), ("step=3", 3):
        assert f"works through step {step}," in words(open_page(link=f"view=derivation&{link}"))
        assert f"Step {step}, from" in words(open_page(link=f"view=worksheet&{link}"))


@pytest.mark.parametrize(
    ("seed", "printed"), [(10, "−7.157 8.803 −0.009"), (22, "−5.872 8.926 −1.467")]
)
def test_z_is_what_r_printed_where_the_exact_optimum_rounds_otherwise(seed, printed):
    app = uploaded(credit(seed).drop(columns="kind"), "test=0")
    assert tables(app)[0]["z"] == printed.split()
