"""The tabs under the race."""

from boundarylab.locale.formats import counted, number, quoted
from boundarylab.takeaway import ShownLogistic, show_takeaway
from boundarylab.ui import layout, text
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from engine.linear.scalings import TOLERANCE
from engine.prepare import SCALINGS

from . import settings, tables
from .contest import CITED, STANDARD, Contest, Outcome
from .zigzag import zigzag


def show_results(outcome: Outcome, frame: int) -> None:
    race, contest = outcome.race, outcome.contest
    after = f"After {counted(race.steps[frame], 'step')}"
    text.table(*tables.results(outcome, frame), caption=after, strong=race.order[:1])
    text.say(
        "The condition number is the loss's sharpest curvature over its gentlest, at the minimum: "
        "1 is a round bowl, and the steps needed grow in proportion to it. A run has converged "
        f"once its gradient, in standardised units, is below {number(TOLERANCE)}.",
        "small",
    )
    text.table(*tables.weights(outcome, frame), caption=tables.weights_caption(contest))
    text.say(tables.agreement(outcome, frame))


def show_formulas(contest: Contest) -> None:
    for term in contest.shown_terms:
        caption = f"Scaling {quoted(contest.names[term])}"
        text.table(*tables.formulas(contest, term), caption=caption, text_columns=(0, 1))
    text.say(
        "Each centre and spread is learnt from the training rows, and reused for the test rows. "
        "One row can set the minimum or the maximum, and pull the mean and the deviation. It can "
        "hardly move the median or the IQR, which is the width of the middle half. Where that "
        "width is 0, the range stands in for it.",
        "small",
    )


def show_zigzag(contest: Contest) -> None:
    layout.controls(settings.ZIGZAG_RATE, key="zigzag")
    play(remember(zigzag, contest, settings.ZIGZAG_RATE.get()), settings.UPDATE)


def take_away(outcome: Outcome, frame: int) -> None:
    layout.controls(settings.TAKEN, key="takeaway")
    race, contest = outcome.race, outcome.contest
    lane, step = SCALINGS.index(settings.TAKEN.get()), race.steps[frame]
    about = f"that {CITED[lane]} has reached by step {step:,}"
    prepared, coefficients = contest.scaled[lane], race.weights[frame, lane]
    if contest.scaled_loss.l2 and lane != STANDARD:
        # The penalty is on the standardised weights, so only in those can a script repeat it.
        prepared, coefficients = contest.scaled[STANDARD], race.thetas[frame, lane]
        about += ", rewritten for standardised features"
    arrived = bool(race.finished[lane] <= step)
    show_takeaway(
        ShownLogistic(
            prepared, coefficients, l2=contest.scaled_loss.l2, optimum=arrived, about=about
        )
    )
