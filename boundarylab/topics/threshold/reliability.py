"""Calibration: whether rows given a probability of 0.8 turn out positive 80% of the time."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import HOLLOW
from boundarylab.figures.palette import CIRCLE, MUTED, TEST, TRAINING
from boundarylab.figures.scene import Chart, Key, Scene, TablePanel
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, number, quoted, sentences, shorten
from engine.arrays import Bools, Ints
from engine.decisions import wilson_interval
from engine.metrics import Calibration, calibration

from .evaluation import Evaluation
from .narration import share, too_few


def reliability(result: Evaluation, equal_rows: bool) -> Scene:
    problem, name = result.problem, result.problem.dataset.classes[1]
    groups = calibration(problem.y_scored, result.proba, equal_rows=equal_rows)
    hits = np.rint(groups.observed * groups.rows).astype(np.intp)
    low, high = wilson_interval(hits, groups.rows)
    line = {"color": MUTED, "width": 1, "dash": "dash"}
    traces = [axes.trace("lines", [0, 1], [0, 1], line=line)]
    legend = [Key(problem.scored_rows, TEST, CIRCLE, HOLLOW), Key(_("perfect"), MUTED, dashed=True)]
    reach = max(groups.predicted.max(), high.max())
    if held := result.held_out:
        validated = calibration(held.y, held.proba, equal_rows=equal_rows)
        traces.append(_curve(validated, _("cross-validated"), TRAINING, "circle"))
        legend.insert(1, Key(_("cross-validated"), TRAINING, CIRCLE))
        reach = max(reach, validated.predicted.max(), validated.observed.max())
    spans = {"array": high - groups.observed, "arrayminus": groups.observed - low}
    error_bars = {"error_y": spans | {"color": TEST, "thickness": 1, "width": 0}}
    traces.append(_curve(groups, problem.scored_rows, TEST, "circle-open") | error_bars)
    reach = axes.round_up(reach)
    limits = (-0.03 * reach, 1.03 * reach)
    across = axes.axis(_("mean probability in the group"), limits)
    up = axes.axis(_("share that is {name}", name=shorten(name, 20)), limits)
    chart = Chart(
        _("Expected against observed"),
        axes.figure(across, up, traces),
        [],
        _("The share of positive rows in each group, against the group's mean probability."),
        legend=legend,
        note=_("Bars are 95% intervals: a group of few rows says little."),
        span=7,
        name="calibration",
    )
    agrees = (low <= groups.predicted) & (groups.predicted <= high)
    return Scene([chart, _table(result, groups, hits)], caption=_verdict(result, agrees))


def _curve(groups: Calibration, name: str, color: int, symbol: str) -> axes.Spec:
    said = _("{name}, a group of {rows}: mean probability {mean}, observed {share}")
    texts = [
        said.format(name=name, rows=f"{rows:,}", mean=number(p, 3), share=share(found))
        for rows, p, found in zip(groups.rows, groups.predicted, groups.observed, strict=True)
    ]
    marker = {"symbol": symbol, "size": 9, "line": {"color": color, "width": 2}}
    style = {"line": {"color": color, "width": 1.5}, "marker": marker}
    return axes.trace("lines+markers", groups.predicted, groups.observed, texts) | style


def _table(result: Evaluation, groups: Calibration, hits: Ints) -> TablePanel:
    rows = [
        [number(p, 3), f"{size:,}", fixed(p * size, 2), f"{found:,}", share(found / size)]
        for p, size, found in zip(groups.predicted, groups.rows, hits, strict=True)
    ]
    return TablePanel(
        _("{rows}, in groups", rows=result.problem.scored_rows),
        [[_("mean probability"), _("rows"), _("expected"), _("observed"), _("share")], *rows],
        note=_("Expected positives = mean probability × rows."),
        span=5,
        name="groups",
    )


def _verdict(result: Evaluation, agrees: Bools) -> str:
    problem = result.problem
    text = _(
        "The model expects {expected} {name} among {rows}, and the true number is {found}. Groups "
        "whose mean probability is inside the 95% interval: {inside} of {groups}.",
        expected=number(result.proba.sum(), 3),
        name=quoted(problem.dataset.classes[1]),
        rows=problem.scored_rows,
        found=problem.y_scored.sum(),
        inside=agrees.sum(),
        groups=len(agrees),
    )
    return sentences(text, too_few(problem))
