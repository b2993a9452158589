"""Starting weights of the visitor's own, in the data's units, and the boxes to type them in."""

from functools import partial

import numpy as np

from boundarylab.datasets.problem import Prepared
from boundarylab.figures.linear import term_names
from boundarylab.locale import _
from boundarylab.locale.formats import listed, shorten
from boundarylab.views.blocks import Blocks, Control, Paragraph, Toolbar
from boundarylab.views.context import Context
from boundarylab.views.settings import Entry
from boundarylab.views.work import Change, assign
from engine.arrays import Floats

from .settings import START, WEIGHTS, read_weight
from .training import Hyperparameters

BOXES_IN_SIGHT, MOST_BOXES = 4, 18
SCORE_ROUNDING = 0.01  # the most that shortening the weights may change a row's score


def weight_texts(own: Floats, prepared: Prepared) -> dict[int, str]:
    """The weights that are not 0, by position, to as few digits as leave the model the same."""
    convert = prepared.design.coefficients_from_own_units
    largest = np.append(1, np.maximum(prepared.X_train.max(axis=0), -prepared.X_train.min(axis=0)))
    for digits in range(4, 18):
        texts = [f"{weight:.{digits}g}" for weight in own.ravel().tolist()]
        rounded = np.array(texts, dtype=float).reshape(own.shape)
        if (np.abs(convert(rounded - own)) @ largest < SCORE_ROUNDING).all():
            break
    return {j: text for j, text in enumerate(texts) if float(text)}


def starting_from(texts: dict[int, str]) -> Change:
    return assign((START, "own"), (WEIGHTS, texts))


def weight_boxes(prepared: Prepared, settings: Hyperparameters, ctx: Context) -> Blocks:
    problem = prepared.problem
    if settings.start == "own":
        texts = ctx.get(WEIGHTS)
    else:
        start = settings.starting_coefficients(prepared)
        texts = weight_texts(prepared.design.coefficients_in_own_units(start), prepared)
    names = [_("intercept"), *term_names(problem.dataset, prepared.design)]
    if problem.classes > 2:
        names = [f"{shorten(of, 12)} · {name}" for of in problem.dataset.classes for name in names]

    def store(j: int, text: str) -> Change:
        return starting_from(texts | {j: text.strip() or "0"})

    boxes = []
    for j, name in enumerate(names[:MOST_BOXES]):
        box, title = Entry(f"{WEIGHTS.name}-{j + 1}", "", "", ""), shorten(name, 36)
        boxes.append(Control(box, texts.get(j, "0"), title=title, on_change=partial(store, j)))
    lead = _("Starting weights, in the data's own units:")
    if len(names) > MOST_BOXES:
        lead = _("The first {count} starting weights, in the data's own units:", count=MOST_BOXES)
    yield Toolbar(
        [Paragraph(lead, "small"), *boxes[:BOXES_IN_SIGHT]], boxes[BOXES_IN_SIGHT:], "weights"
    )
    if faults := [text for text in texts.values() if read_weight(text) is None]:
        text = _("Counted as 0: {texts}. Write a weight as in -1.5 or 2e-3.", texts=listed(faults))
        yield Paragraph(text, "warning")
