"""The weights in the data's own units, with what can be inferred from them."""

from dataclasses import dataclass, replace

import numpy as np

from boundarylab.figures.linear import TERMS_IN_SIGHT, by_influence
from boundarylab.locale import _
from boundarylab.locale.formats import number
from engine.arrays import Bools, Floats
from engine.linear import fit_logistic, uncertainty, wald_interval
from engine.prepare import round_amount

from .training import TrainingRun

MOST_WITH_ERRORS = 500  # coefficients; the covariance grows with their square
MOST_CELLS_AS_GLM = 5_000_000  # retracing R's steps takes a Hessian for each


@dataclass(frozen=True, eq=False)
class Estimates:
    """Arrays are (outputs, 1 + terms)."""

    run: TrainingRun
    scaled: Floats  # as the model has them, less the reference class's
    weights: Floats
    infinite: Bools  # which have no finite optimum
    amounts: Floats  # (1 + terms,): the rise that an odds ratio is for; NaN where there is none
    errors: Floats | None = None  # NaN for a term that repeats others
    rank: int = 0  # an output's free coefficients, where there are errors

    def order(self, output: int) -> list[int]:
        """The table's own order if all the terms are in sight, or else by influence."""
        if len(self.run.terms) <= TERMS_IN_SIGHT:
            return list(range(len(self.amounts)))
        return by_influence(self.scaled[output], self.run.prepared.X_train)

    def log_odds_ratios(self, output: int) -> Floats:
        """(3, 1 + terms): each one, then the ends of its 95% interval or NaN."""
        weights = self.weights[output]
        errors = np.nan * weights if self.errors is None else self.errors[output]
        ratios = self.amounts * np.array([weights, *wald_interval(weights, errors)])
        return np.where(self.infinite[output], np.nan, ratios)

    def with_odds_ratio(self, output: int) -> list[int]:
        """In order. A term that repeats others has none of its own."""
        ratio, low, _high = self.log_odds_ratios(output)
        known = np.isfinite(ratio) & (self.errors is None or ~np.isnan(low))
        return [j for j in self.order(output) if known[j]]

    def per(self, j: int) -> str:
        """Empty for a category, which is compared with its reference."""
        is_number = j and self.run.prepared.design.terms[j - 1].kind == "number"
        return number(self.amounts[j]) if is_number and self.amounts[j] > 0 else ""


def reference_class(run: TrainingRun) -> int | None:
    """Softmax fixes only differences between classes. A separated class has no finite ones."""
    fit = run.fit
    if fit.classes == 2 or fit.multiclass == "ovr":
        return None
    if fit.separation and fit.coefficients.size <= MOST_WITH_ERRORS:
        return int(fit.separation.saturated.sum(axis=1).argmin())
    return 0


def why_no_errors(run: TrainingRun, frame: int) -> str:
    """Empty where there are standard errors."""
    if run.settings.l1 or run.settings.l2:
        return _("No p-values or intervals: a penalty pulls the weights towards 0 on purpose.")
    if run.is_separated:
        return _("No p-values or intervals: they need a finite optimum.")
    if not run.is_optimum(frame):
        return _("No p-values or intervals: their formulas hold only at the optimum.")
    if run.fit.coefficients.size > MOST_WITH_ERRORS:
        return _("No p-values or intervals above {count} weights.", count=MOST_WITH_ERRORS)
    return ""


def estimates(run: TrainingRun, frame: int) -> Estimates:
    fit, design, reference = run.fit, run.prepared.design, reference_class(run)
    X, y = run.prepared.X_train, run.problem.y_train
    scaled, separation = fit.history.coefficients[frame], fit.separation
    has_errors = not why_no_errors(run, frame)
    if has_errors and not separation and run.settings.solver != "newton":
        # Descent's tolerance can leave the last printed digit unsettled.
        fit = fit_logistic(X, y, start=scaled, multiclass=fit.multiclass, classes=fit.classes)
        scaled = fit.coefficients
    scaled = scaled - (0 if reference is None else scaled[reference])
    weights, infinite = design.coefficients_in_own_units(scaled), np.zeros(scaled.shape, dtype=bool)
    errors, rank = None, 0
    if has_errors:
        spread = uncertainty(
            fit, X, y, reference=reference or 0, as_glm=X.size <= MOST_CELLS_AS_GLM
        )
        variances = design.covariance_in_own_units(spread.covariance).diagonal(axis1=-2, axis2=-1)
        errors = np.where(spread.identified, np.sqrt(np.abs(variances)), np.nan)
        infinite, rank = spread.infinite.copy(), spread.rank
    if separation and not separation.complete and run.is_optimum(frame):
        infinite = infinite if has_errors else separation.infinite.copy()
        # In the data's own units, the intercept is the score of the row whose terms are all 0.
        ways = separation.directions
        relative = ways if reference is None else ways - ways[:, [reference]]
        origin = -design.centre * design.factor
        infinite[:, 0] = replace(separation, directions=relative).infinite_at(origin)
    return Estimates(run, scaled, weights, infinite, _amounts(run), errors, rank)


def _amounts(run: TrainingRun) -> Floats:
    """A number has no one odds ratio once its powers and products are terms too."""
    design, X = run.prepared.design, run.problem.X_train
    amounts = np.append(np.nan, np.ones(design.width))
    for j, term in enumerate(design.terms, 1):
        if term.kind == "number":
            amounts[j] = round_amount(X[:, term.columns[0]]) if design.degree == 1 else np.nan
    return amounts
