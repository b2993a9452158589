"""Which training rows were copied or dropped, and what that does to the probabilities."""

from dataclasses import replace

import numpy as np

from boundarylab.figures import axes, linear
from boundarylab.figures.marks import RING, Mark, Points, Segments
from boundarylab.figures.palette import ACCENT, CIRCLE, CROSS, GOLD, INK, MUTED, ROSE, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Scene
from boundarylab.locale.formats import counted, number, quoted, shorten
from engine.arrays import Floats
from engine.decisions import logit

from .charts import odds_axis, odds_limits
from .imbalance import bars
from .maps import PartPlane, part_of
from .narration import share
from .remedies import Remedies, Remedy

COLORS = (TEAL, GOLD, ROSE)
ROWS_COMPARED = 150


def resampling(remedies: Remedies, whole: Plane) -> Scene:
    problem = remedies.model.problem
    models = [remedies.plain, *remedies.rebalanced]
    means = [float(problem.y_scored.mean()), *(float(remedy.proba.mean()) for remedy in models)]
    panels = [
        _copies(remedies, whole),
        _drops(remedies, whole),
        _shift(remedies),
        bars(
            f"Mean P({shorten(problem.dataset.classes[1], 14)}) of the {problem.judged_on} rows",
            ["True share", *(remedy.name for remedy in models)],
            means,
            [share(mean) for mean in means],
            [MUTED, ACCENT, *COLORS],
        ),
    ]
    return Scene(panels, caption=_verdict(remedies, means))


def _copies(remedies: Remedies, whole: Plane) -> Chart:
    problem, uses = remedies.model.problem, remedies.over.uses
    plane = part_of(whole, remedies.model.question, problem.train)
    drawn = uses[np.searchsorted(problem.train, plane.rows)]
    sizes = plane.marker_size + 2 * np.ceil(8 * np.sqrt(drawn / uses.max()))
    rings = plane.rings((drawn > 1) * 0.55, color=TEAL, size=sizes.astype(np.intp))
    copies = round(uses.sum()) - len(uses)
    title = f"Oversampling adds {copies:,} {'copy' if copies == 1 else 'copies'}"
    note = f"Wider rings mean more copies; the most is {uses.max() - 1:,.0f}. {plane.note}"
    key = Key("copied", TEAL, CIRCLE, RING)
    return _map(remedies, remedies.over, plane, title, [rings], plane.dots(), key, note)


def _drops(remedies: Remedies, whole: Plane) -> Chart:
    problem, question = remedies.model.problem, remedies.model.question
    kept = remedies.under.uses > 0
    # Drawn apart, so that thinning the many dropped rows hides none of the few kept ones.
    survivors = part_of(whole, question, problem.train[kept])
    dropped = part_of(whole, question, problem.train[~kept])
    plane = part_of(whole, question, problem.train)
    crosses = Points(*dropped.positions, color=MUTED, shape=CROSS, size=6, opacity=0.5)
    title = f"Undersampling drops {counted(len(dropped.among), 'row')}"
    note = f"It keeps {len(survivors.among) // 2:,} of each class."
    note += f" {plane.describe(len(survivors.rows) + len(dropped.rows))}"
    dots, key = survivors.dots(size=plane.marker_size), Key("dropped", MUTED, CROSS)
    return _map(remedies, remedies.under, plane, title, [crosses], dots, key, note)


def _map(
    remedies: Remedies,
    remedy: Remedy,
    plane: PartPlane,
    title: str,
    under: list[Mark],
    dots: Points,
    key: Key,
    note: str,
) -> Chart:
    design = remedies.model.prepared.design
    boundaries = [
        replace(
            linear.linear_map(plane, design, each.coefficients), ramp=(0.0,), color=color, width=2
        )
        for each, color in ((remedies.plain, ACCENT), (remedy, INK))
    ]
    legend = [*plane.keys, key, Key("before", ACCENT), Key("after", INK)]
    return plane.chart(title, under, None, boundaries, dots=dots, legend=legend, note=note, span=4)


def _shift(remedies: Remedies) -> Chart:
    low, high = limits = odds_limits(remedies.model)
    order = np.argsort(remedies.plain.proba)
    rows = order[np.unique(np.linspace(0, len(order) - 1, ROWS_COMPARED).astype(np.intp))]

    def placed(remedy: Remedy) -> Floats:
        return logit(remedy.proba[rows])

    marks: list[Mark] = [Segments(low, low, high, high, color=MUTED, width=1, dashed=True)]
    legend = []
    for shape, (remedy, color) in enumerate(zip(remedies.rebalanced, COLORS, strict=True)):
        marks.append(
            Points(placed(remedies.plain), placed(remedy), color=color, shape=shape, size=4)
        )
        legend.append(Key(("over", "under", "weights")[shape], color, shape))
    figure = axes.figure(
        odds_axis("plain model's probability", limits, 4),
        odds_axis("after", limits, 4) | {"automargin": True},
    )
    alt = "Each row's probability after a remedy, against its probability under the plain model."
    return Chart("Row by row", figure, marks, alt, legend=legend, span=4, tall=1)


def _verdict(remedies: Remedies, means: list[float]) -> str:
    problem = remedies.model.problem
    sizes = np.bincount(problem.y_train)
    if sizes[0] == sizes[1]:
        return "The training rows are balanced already, so nothing is copied, dropped or weighted."
    rare = int(sizes.argmin())
    ratio = f"{sizes.max():,} / {sizes.min():,} = {number(sizes.max() / sizes.min(), 3)}"
    return (
        f"Each remedy makes {quoted(problem.dataset.classes[rare])} count {ratio} times as much, "
        f"and the probabilities follow: {share(means[0])} of the {problem.judged_on} rows are "
        f"{quoted(problem.dataset.classes[1])}; the plain model expects {share(means[1])}, and the "
        f"remedies {share(min(means[2:]))} to {share(max(means[2:]))}. Moving the threshold "
        "leaves the probabilities alone."
    )
