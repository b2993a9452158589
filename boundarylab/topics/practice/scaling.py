"""An exercise on scaling a column, and a test row after it."""

from random import Random

import numpy as np

from boundarylab.locale import _
from boundarylab.locale.formats import fixed, number
from boundarylab.views.blocks import Block, Paragraph, TextTable
from engine.arrays import Floats
from engine.prepare.scaling import learn_scaling

from .exercise import Exercise, Step, worked_table

ROWS = 5


def _centre_and_spread(column: Floats, scaling: str) -> tuple[float, float]:
    [centre], [factor] = learn_scaling(column[None], scaling)
    return float(centre), float(1 / factor)


def _draw_column(rng: Random) -> Floats:
    """Different whole numbers with a whole mean. The first is neither an end nor the mean."""
    while True:
        column = np.array(rng.sample(range(2, 21), ROWS), float)
        if column.sum() % ROWS == 0 and column[0] not in (min(column), max(column), column.mean()):
            return column


def scaling_exercise(rng: Random) -> Exercise:
    column = _draw_column(rng)
    x, new = float(column[0]), float(column.max() + rng.randint(1, 6))
    centre, spread = _centre_and_spread(column, "standard")
    low, extent = _centre_and_spread(column, "minmax")
    sample_spread = float(column.std(ddof=1))
    mean_slips = {
        _("That is a sum for a mean. Divide by the rows."): float(column.sum()),
        _("That is the median. For the mean, add up and divide."): float(np.median(column)),
    }
    mean = Step(_("Mean"), centre, 0, slips=mean_slips)
    deviation = Step(
        _("Standard deviation"),
        spread,
        slips={
            _("That divides by n − 1. For scaling, divide by n."): sample_spread,
            _("That is the variance. Take its square root."): spread**2,
            _("That is a sum for a mean. Divide by n before the root."): spread * ROWS**0.5,
        },
    )

    def standardised(label: str, value: float, slips: dict[str, float]) -> Step:
        offset = value - centre
        slips = slips | {
            _("The sign is wrong. Take the mean from the value: x − mean."): -offset / spread,
            _("That divides by the variance. Divide by its square root."): offset / spread**2,
            _("That deviation divides by n − 1. For scaling, divide by n."): offset / sample_spread,
            _("That is not centred. Subtract the mean first."): value / spread,
        }
        return Step(
            label, offset / spread, inputs=[deviation], formula=lambda s: offset / s, slips=slips
        )

    def min_max(label: str, value: float, slips: dict[str, float]) -> Step:
        slips = slips | {
            _("That divides by the maximum. Divide by max − min."): (value - low) / (low + extent),
            _("Subtract the minimum before dividing."): value / extent,
        }
        return Step(label, (value - low) / extent, slips=slips)

    refitted = _("That lets the test row change the scaling. Learn it from the training rows only.")
    new_centre, new_spread = _centre_and_spread(np.append(column, new), "standard")
    steps = [
        mean,
        deviation,
        standardised(_("Row 1, standardised"), x, {}),
        standardised(_("Test row, standardised"), new, {refitted: (new - new_centre) / new_spread}),
        min_max(_("Row 1, by min-max"), x, {}),
        min_max(_("Test row, by min-max"), new, {refitted: 1.0}),
    ]

    def solution() -> list[Block]:
        squares = " + ".join(f"{number(abs(each - centre))}²" for each in column)
        least, most = number(low), number(low + extent)
        worked = [
            f"({' + '.join(map(number, column))}) / {ROWS}",
            f"√(({squares}) / {ROWS}) = √{number(spread**2)}",
            *(f"({number(each)} − {mean.answer}) / {fixed(spread)}" for each in (x, new)),
            *(f"({number(each)} − {least}) / ({most} − {least})" for each in (x, new)),
        ]
        return [worked_table(zip(steps, worked, strict=True))]

    question = _(
        "Scale this column in two ways: standardise it, and use min-max. Then scale a test row "
        "whose value is {value}. The standard deviation divides by n, the number of rows.",
        value=number(new),
    )
    rows = [[str(row), number(value)] for row, value in enumerate(column, start=1)]
    table = TextTable([_("training row"), "x"], rows)
    return Exercise([Paragraph(question), table], steps, solution)
