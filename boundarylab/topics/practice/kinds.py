"""The kinds of exercise, and each numbered one as the plain data that `web/exercise.js` shows."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, NamedTuple

from boundarylab.locale import N_, _, ngettext
from boundarylab.views.blocks import Block, Paragraph
from boundarylab.views.markup import html_of

from .exercise import Exercise, Step
from .gradient import gradient_exercise
from .pruning import pruning_exercise
from .scaling import scaling_exercise
from .splits import gain_exercise, gini_exercise
from .threshold import threshold_exercise


class Kind(NamedTuple):
    title: str
    draw: Callable[[Random], Exercise]


KINDS = {
    "entropy": Kind(N_("Entropy, gain and gain ratio"), gain_exercise),
    "gini": Kind(N_("Gini impurity"), gini_exercise),
    "gradient": Kind(N_("One gradient step"), gradient_exercise),
    "scaling": Kind(N_("Scaling a column"), scaling_exercise),
    "threshold": Kind(N_("Precision, recall and cost"), threshold_exercise),
    "pruning": Kind(N_("Whether to prune"), pruning_exercise),
}


def numbered(kind: str, number: int) -> Exercise:
    """The first draw from this seed in which every slip shows. Printed sheets rely on it."""
    rng = Random(f"{kind} {number}")
    while True:
        exercise = KINDS[kind].draw(rng)
        if all(step.is_clear for step in exercise.steps):
            return exercise


def heading(kind: str, number: int) -> str:
    return _("{kind}: exercise {number}", kind=_(KINDS[kind].title), number=str(number))


def digits_asked(step: Step) -> str:
    if not step.places:
        return "" if step.choices else _("(a whole number)")
    return ngettext("(to {count} decimal place)", "(to {count} decimal places)", step.places)


def html(blocks: Iterable[Block]) -> str:
    return "".join(map(html_of, blocks))


def variant(kind: str, number: int) -> dict[str, Any]:
    exercise = numbered(kind, number)
    rounding = _("All digits are kept between steps, so a last digit may differ from yours.")
    return {
        "number": number,
        "heading": heading(kind, number),
        "question": html(exercise.question),
        "steps": [_step_data(step) for step in exercise.steps],
        "solution": html([*exercise.solution(), Paragraph(rounding, "small")]),
    }


def _step_data(step: Step) -> dict[str, Any]:
    return {
        "label": step.label,
        "digits": digits_asked(step),
        "places": step.places,
        "choices": list(step.choices),
        "answer": step.answer,
        "accepted": step.accepted,
        "margin": step.margin,
        "slips": [{"values": values, "words": words} for words, values in step.slip_values.items()],
    }


def words() -> dict[str, str]:
    """The browser fills the places."""
    return {
        "how": _("Type each step and press Enter. A fraction such as 3/8 will do."),
        "right": _("Right."),
        "carried": _("Right, from rounded steps. With all digits kept it is {answer}."),
        "short": _("Right so far, but give more decimal places."),
        "close": _("Close. Keep more digits as you work, and round at the end."),
        "wrong": _("Not right yet."),
        "unread": _("Type one number, such as 0.375, 3/8 or 37.5%."),
        "reveal": _("Show the answer"),
        "revealed": _("The answer is {answer}."),
        "progress": _("{right} of {steps} steps are right."),
        "done": _("Every step is right."),
        "solution": _("Show the solution"),
        "kind": _("Exercise"),
        "number": _("Exercise number"),
        "another": _("Another one"),
    }
