"""From the score to the update in six lines, each worked through with this run's numbers."""

from dataclasses import dataclass

from boundarylab.locale.formats import fixed, quoted
from engine.linear import scores

from .training import Training

TERMS_WRITTEN = 3


@dataclass(frozen=True)
class Line:
    name: str
    formula: str  # LaTeX, and never users' text
    worked: str


def derivation(training: Training, frame: int) -> list[Line]:
    """For the first training row, and the weights at this frame."""
    prepared, history = training.prepared, training.fit.history
    problem, model = prepared.problem, training.fit.at(frame)
    x, y = prepared.X_train[:1], int(problem.y_train[0])
    two = problem.classes == 2
    output = 0 if two else y
    b, *w = model.coefficients[output].tolist()
    products = [
        f"({fixed(each)})({fixed(value)})"
        for each, value in zip(w[:TERMS_WRITTEN], x[0], strict=False)
    ]
    written = " + ".join([fixed(b), *products, *["…"] * (len(w) > TERMS_WRITTEN)])
    z, p = float(scores(model.coefficients, x)[0, output]), model.predict_proba(x)[0]
    modelled = problem.dataset.classes[1 if two else y]
    step = min(frame + 1, len(history) - 1)
    old, new = history.previous[step, output, 0], history.coefficients[step, output, 0]
    rate, direction = history.rates[step], history.directions[step, output, 0]
    if two or training.plan.multiclass == "ovr":
        link = r"p = \sigma(z) = \frac{1}{1 + e^{-z}}"
    else:
        link = r"p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}"
    if not two and training.plan.multiclass == "ovr":
        link += r",\ \text{divided by the classes' sum}"
    update = r"H^{-1}\nabla J" if training.plan.solver == "newton" else r"\nabla J"
    return [
        Line(
            "Score",
            r"z = b + w_1 x_1 + \dots + w_d x_d",
            f"Row {problem.train[0] + 1}, as the model sees it: z = {written} = {fixed(z)}.",
        ),
        Line(
            "Sigmoid" if two or training.plan.multiclass == "ovr" else "Softmax",
            link,
            f"That gives {quoted(modelled)} the probability {fixed(p[1 if two else y])}.",
        ),
        Line(
            "Likelihood",
            r"L = \prod_i p_i^{\,y_i} (1 - p_i)^{1 - y_i}" if two else r"L = \prod_i p_{i,\,y_i}",
            f"The row is really {quoted(problem.dataset.classes[y])}, so its factor in the product "
            f"is {fixed(p[y])}.",
        ),
        Line(
            "Loss",
            r"J = -\frac{1}{m} \ln L",
            f"The logarithm turns the product into a sum. Over m = {len(problem.train):,} training "
            f"rows J = {fixed(training.on_training[0][frame])}, before any penalty.",
        ),
        Line(
            "Gradient",
            r"\nabla J = \frac{1}{m} \sum_i (p_i - y_i)\, x_i",
            "Each row pulls by its error times its features; for the intercept, x is 1. At step "
            f"{history.steps[step]:,} the intercept's gradient, over the rows used, is "
            f"{fixed(history.gradients[step, output, 0], 4)}.",
        ),
        Line(
            "Update",
            rf"w \leftarrow w - \text{{rate}} \cdot {update}",
            f"The intercept goes from {fixed(old, 4)} to {fixed(old, 4)} − {fixed(rate, 4)} × "
            f"({fixed(direction, 4)}) = {fixed(new, 4)}.",
        ),
    ]
