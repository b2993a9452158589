"""From the score to the update in six lines, each worked through with this run's numbers."""

from boundarylab.locale import _
from boundarylab.locale.formats import fixed, quoted, sentences
from boundarylab.views.blocks import Blocks, Columns, Formula, Heading, Paragraph
from engine.linear import probabilities, scores

from .narration import skipped_note
from .training import TrainingRun

TERMS_WRITTEN = 3


def derivation(run: TrainingRun, frame: int) -> Blocks:
    """The update that led to this frame, for the first output and the first row that it used."""
    problem, history = run.problem, run.fit.history
    if len(history) < 2:
        return
    step, old, used = history.steps[frame], history.previous[frame], history.rows[frame]
    row, two = used[0] if len(used) else 0, problem.classes == 2
    x, y = run.prepared.X_train[[row]], problem.y_train[row]
    p = probabilities(old, x, run.settings.multiclass)[0]
    products = [f"({fixed(w)})({fixed(v)})" for w, v in zip(old[0, 1:], x[0], strict=True)]
    products[TERMS_WRITTEN:] = ["…"] * (len(products) > TERMS_WRITTEN)
    numbers = {
        "row": f"{problem.train[row] + 1:,}",
        "sum": " + ".join([fixed(old[0, 0]), *products]),
        "z": fixed(scores(old, x)[0, 0]),
        "modelled": quoted(problem.dataset.classes[int(two)]),
        "p": fixed(p[int(two)]),
        "actual": quoted(problem.dataset.classes[y]),
        "factor": fixed(p[y]),
        "rows": f"{len(problem.train):,}",
        "loss": fixed(history.previous_losses[frame]),
        "gradient": fixed(history.gradients[frame, 0, 0], 4),
        "old": fixed(old[0, 0], 4),
        "rate": fixed(history.rates[frame], 4),
        "direction": fixed(history.directions[frame, 0, 0], 4),
        "new": fixed(history.coefficients[frame, 0, 0], 4),
    }
    link = _("Sigmoid"), r"p = \sigma(z) = \frac{1}{1 + e^{-z}}"
    if not two and run.settings.multiclass == "ovr":
        link = _("Sigmoid"), r"p_k = \frac{\sigma(z_k)}{\sum_j \sigma(z_j)}"
    elif not two:
        link = _("Softmax"), r"p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}"
    inverse = "H^{-1}" if run.settings.solver == "newton" else ""
    update = _("The intercept goes from {old} to {old} − {rate} × ({direction}) = {new}.")
    if history.restarts[frame]:
        update = _("Newton's method found no useful step, so it starts again from zero.")
    likelihood = r"\prod_i p_i^{\,y_i} (1 - p_i)^{1 - y_i}" if two else r"\prod_i p_{i,\,y_i}"
    formulas = {
        _("Score"): r"z = b + w_1 x_1 + \dots + w_d x_d",
        link[0]: link[1],
        _("Likelihood"): f"L = {likelihood}",
        _("Loss"): r"J = -\frac{1}{m} \ln L",
        _("Gradient"): r"\nabla J = \frac{1}{m} \sum_i (p_i - y_i)\, x_i",
        _("Update"): rf"w \leftarrow w - \eta \, {inverse} \nabla J",
    }
    workings = [
        _("Row {row}, as the model sees it: z = {sum} = {z}."),
        _("That gives {modelled} the probability {p}."),
        _("The row is really {actual}, so its factor in the product is {factor}."),
        _("Over the m = {rows} training rows, J = {loss}, before any penalty."),
        _("For the intercept x is 1. Over the rows used, its gradient is {gradient}."),
        update,
    ]
    opening = _(
        "This works through step {step}, from the weights just before it. η is the learning rate.",
        step=step,
    )
    hessian = _("H, the Hessian, is the loss's curvature.") if inverse else ""
    yield Paragraph(sentences(skipped_note(int(history.skipped[frame])), opening, hessian))
    for (name, formula), worked in zip(formulas.items(), workings, strict=True):
        parts = [Heading(name), Formula(formula), Paragraph(worked.format_map(numbers))]
        yield Columns([1, 3, 5], parts, centred=True)
