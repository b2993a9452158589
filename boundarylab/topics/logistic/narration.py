"""The run in words. Each frame is about the one update that led to it."""

from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import fixed, listed, quoted, sentences
from engine.linear import Separation

from .training import TrainingRun


def captions(run: TrainingRun) -> list[str]:
    history, settings = run.fit.history, run.settings
    before = history.previous_losses + history.previous_penalties
    after = history.losses + history.penalties
    lines = [_("Before the first update, the training loss is {loss}.", loss=fixed(after[0]))]
    restarts, skipped = history.restarts, history.skipped.tolist()
    for frame in range(1, len(history) - 1):
        old, new, reason = fixed(before[frame]), fixed(after[frame]), ""
        if old == new:
            change = _("Step {step} leaves the training loss at about {new}.")
        elif after[frame] < before[frame]:
            change = _("Step {step} lowers the training loss from {old} to {new}.")
        else:
            change = _("Step {step} raises the training loss from {old} to {new}.")
            if settings.is_stochastic:
                reason = _("What suits a few rows need not suit them all.")
            elif settings.multiclass == "softmax":  # one-vs-rest descends each class's own loss
                reason = _("The step is too large.")
        if restarts[frame]:
            reason = _("Newton's method found no useful step, so it starts again from zero.")
        change = change.format(step=f"{history.steps[frame]:,}", old=old, new=new)
        skips = skipped_note(skipped[frame])
        lines.append(sentences(skips, change, _rows_used(run, frame), reason))
    lines.append(_why_it_stopped(run, fixed(after[-1])))
    penalty = _("The loss here includes the penalty.") if settings.l1 or settings.l2 else ""
    return [sentences(line, penalty) for line in lines]


def skipped_note(count: int) -> str:
    note = ngettext("The picture skips {count} step.", "The picture skips {count} steps.", count)
    return note if count else ""


def _rows_used(run: TrainingRun, frame: int) -> str:
    dataset = run.problem.dataset
    rows = run.problem.train[run.fit.history.rows[frame]]
    if len(rows) == 1:
        name = quoted(dataset.classes[dataset.y[rows[0]]])
        return _("This step uses row {row}, of class {name}.", row=rows[0] + 1, name=name)
    return _("This step uses {rows}.", rows=quantities.rows(len(rows))) if len(rows) else ""


def _why_it_stopped(run: TrainingRun, loss: str) -> str:
    fit, settings, separation = run.fit, run.settings, run.fit.separation
    ignores_rate = settings.schedule == "harrington"
    advice = []
    if fit.stop == "diverged":
        verdict = _("Diverged: after {steps} the training loss is {loss}, and has not settled.")
        if ignores_rate:
            advice.append(_("Harrington's schedule takes steps too large here: choose another."))
        else:
            advice.append(_("The steps are too large: lower the learning rate."))
        if run.prepared.design.scaling == "none":
            advice.append(_("Or scale the features."))
    elif run.is_separated and fit.has_separated:
        verdict = _(
            "Separated: after {steps} every training row is classified correctly, at a loss of "
            "{loss}. The weights would grow for ever. Add a penalty to get a finite optimum."
        )
    elif fit.converged:
        verdict = _("Converged after {steps}, at a training loss of {loss}.")
        if not run.is_optimum(len(fit.history) - 1):
            advice.append(_("So loose a tolerance stops it short of the optimum."))
        elif separation:
            advice.append(separation_note(run, separation))
    else:
        verdict = _("Stopped after {steps}, at a training loss of {loss}: not yet converged.")
        if settings.solver == "newton":
            advice.append(_("Allow more steps."))
        elif settings.is_stochastic or ignores_rate:
            advice.append(_("Let it run longer, or try Newton's method."))
        else:
            advice.append(_("It is too slow: try more steps, a larger rate or Newton's method."))
        if settings.is_stochastic and settings.schedule == "constant":
            advice.append(_("At a constant rate, updates from a few rows keep jittering."))
    return sentences(verdict.format(steps=quantities.steps(fit.steps), loss=loss), *advice)


def separation_note(run: TrainingRun, separation: Separation) -> str:
    if separation.complete:
        return _("The training rows can be separated perfectly, so no finite weights are best.")
    # A category is named, or its column where several of its categories take part.
    design, names = run.prepared.design, run.problem.dataset.names
    sources = [design.terms[j].columns[0] for j in separation.columns]
    involved = dict.fromkeys(
        names[source] if sources.count(source) > 1 else run.terms[j]
        for j, source in zip(separation.columns, sources, strict=True)
    )
    return _(
        "Separated in part: {terms} can rule out a class for {rows}, so some weights would grow "
        "for ever.",
        terms=listed(involved or [_("intercept")], most=4),
        rows=quantities.training_rows(len(separation.rows)),
    )
