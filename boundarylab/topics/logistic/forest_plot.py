"""The Odds ratios tab: each term's odds ratio and its interval, on a logarithmic axis."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.linear import selection_note
from boundarylab.figures.palette import ACCENT, INK, MUTED
from boundarylab.figures.scene import Chart, Scene
from boundarylab.locale import _
from boundarylab.locale.formats import listed, number, sentences, shorten
from boundarylab.views.blocks import Blocks, Paragraph, notes
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import PRESENT

from .columns import reference_note
from .estimates import Estimates, estimates, why_no_errors
from .results import choose_output, ratio_texts, status
from .training import TrainingRun

TERMS, PROJECTED_TERMS = 10, 8  # as many as fit
FURTHEST = 14.0  # log-odds; about a million times either way


def odds_ratios(run: TrainingRun, frame: int, data: Data, ctx: Context) -> Blocks:
    found = ctx.remember(estimates, run, frame)
    yield from status(run, frame)
    if run.is_separated:
        return
    output, subject, controls = choose_output(found, data, ctx)
    yield from controls
    if found.with_odds_ratio(output):
        most = PROJECTED_TERMS if ctx.get(PRESENT) else TERMS
        yield ctx.show(ctx.remember(forest_plot, found, output, subject, most), "odds")
    else:
        yield Paragraph(_("No term has an odds ratio of its own. Results says why."), "info")
    yield notes([why_no_errors(run, frame), reference_note(run.prepared)])


def forest_plot(found: Estimates, output: int, subject: str, most: int) -> Scene:
    logs, having = found.log_odds_ratios(output), found.with_odds_ratio(output)
    shown, names = having[:most], []
    for j in shown:
        name, per = shorten(found.run.terms[j - 1], 24), found.per(j)
        names.append(_("{name}, per {amount}", name=name, amount=per) if per else name)
    texts = [ratio_texts(*logs[:, j]) for j in shown]
    said = [ratio if found.errors is None else f"{ratio} ({ends})" for ratio, ends in texts]
    drawn, places = logs[:, shown].clip(-FURTHEST, FURTHEST), np.arange(len(shown))
    ratio, low, high = np.exp(drawn)
    is_clear = (low > 1) | (high < 1)
    left, right = axes.padded(np.append(drawn, [-0.2, 0.2]), 0.25)
    (start, end), is_near_edge = np.exp([left, right]), drawn[0] > (left + 2 * right) / 3
    dots = axes.trace("markers+text", ratio, places, list(map("{}\n{}".format, names, said))) | {
        "text": said,
        "textposition": ["top left" if each else "top center" for each in is_near_edge],
        "textfont": {"color": INK},
        "cliponaxis": False,
        "marker": {"size": 11, "symbol": "square", "color": np.where(is_clear, ACCENT, MUTED)},
        "error_x": {"array": high - ratio, "arrayminus": ratio - low, "color": MUTED, "width": 5},
    }
    no_effect = {"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1}
    dotted = {"layer": "below", "line": {"color": MUTED, "dash": "dot", "width": 1}}
    decades = np.log10(end / start)
    steps = [1, 1.25, 1.5, 2, 3, 5, 8] if decades < 0.7 else [1, 2, 5] if decades < 3 else [1]
    ticks = np.outer(10.0 ** (np.arange(-9, 10) * np.ceil(decades / 5)), steps).ravel()
    across = axes.axis(_("odds ratio"), (start, end), log=True)
    figure = axes.figure(
        across | {"tickmode": "array", "tickvals": ticks, "ticktext": list(map(number, ticks))},
        axes.named_axis("", names, longest=40, range=[len(names) - 0.5, -0.9], fixedrange=True),
        [dots],
        shapes=[no_effect | dotted],
    )
    note = _("The other terms are held fixed. At 1, a term makes no difference.")
    note = sentences(note, selection_note(len(shown), len(having)))
    title = _("Odds ratios") if found.errors is None else _("Odds ratios, with 95% intervals")
    verdicts = {
        _("Higher odds: {terms}."): low > 1,
        _("Lower odds: {terms}."): high < 1,
        _("The interval includes 1, so it could go either way: {terms}."): (low <= 1) & (high >= 1),
    }
    terms = np.array([found.run.terms[j - 1] for j in shown], dtype=object)
    caption = [text.format(terms=listed(terms[at])) for text, at in verdicts.items() if at.any()]
    alt = _("A forest plot of the odds ratios.")
    chart = Chart(title, figure, [], alt, span=12, note=note, name="odds")
    return Scene([chart], caption=sentences(subject, *caption))
