"""The report's parts on the model: its scores beside the baseline, and what drives it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundarylab.columns.values import label
from boundarylab.figures.charts import bars
from boundarylab.figures.scene import Scene
from boundarylab.figures.scores import confusion_rows, guess_label
from boundarylab.locale import _
from boundarylab.locale.formats import UNDEFINED, fixed, percent, quoted, sentences
from boundarylab.models.drivers import Drivers
from boundarylab.models.model import Model
from boundarylab.views.blocks import Blocks, Heading, Paragraph, Picture, TextTable
from engine import metrics
from engine.arrays import Floats, Ints

SIGNIFICANCE = 0.05
MOST_CLASSES, MOST_DRIVERS = 10, 8
NOTICEABLE = 0.0005  # a smaller share prints as 0.0 points


@dataclass(frozen=True, eq=False)
class Scorecard:
    """A model and the baseline, on the scored rows."""

    model: Model

    @cached_property
    def proba(self) -> Floats:
        return self.model.predict_proba(self.model.problem.X_scored)

    @cached_property
    def predicted(self) -> Ints:
        return self.model.decide(self.proba)

    @property
    def guessed(self) -> Ints:
        return np.full(len(self.predicted), self.model.problem.majority)

    def summary(self) -> str:
        problem, y = self.model.problem, self.model.problem.y_scored
        own, base = (metrics.accuracy_by_row(y, each) for each in (self.predicted, self.guessed))
        scores = _(
            "The model is right on {accuracy} of {rows}. Always guessing {name} is right on "
            "{baseline}.",
            accuracy=percent(own.value),
            rows=problem.scored_rows,
            name=quoted(problem.dataset.classes[problem.majority]),
            baseline=percent(base.value),
        )
        lead = metrics.compare_rows(own, base)
        if lead.z <= 0:
            return sentences(scores, _("By accuracy, the model does not beat guessing."))
        if not len(problem.test):
            return sentences(scores, _("These are the rows that it learnt from."))
        if lead.p_value < SIGNIFICANCE:
            return sentences(scores, _("The lead is more than noise (McNemar's test, p < 0.05)."))
        return sentences(scores, _("The lead is within noise (McNemar's test, p ≥ 0.05)."))

    def blocks(self) -> Blocks:
        problem = self.model.problem
        guess = metrics.baseline_proba(problem.y_train, len(self.proba), problem.classes)
        own, base = self._scores(self.predicted, self.proba), self._scores(self.guessed, guess)
        rows = [[name, own[name, means], base[name, means], means] for name, means in own]
        header = [_("measure"), _("model"), guess_label(problem), _("meaning")]
        caption = _("Scores on {rows}", rows=problem.scored_rows)
        yield Heading(_("How well it does"))
        yield TextTable(header, rows, caption=caption, text_columns=(0, 3))
        if problem.classes <= MOST_CLASSES:
            matrix = metrics.confusion_matrix(problem.y_scored, self.predicted, problem.classes)
            caption = _("The same rows, by their true and predicted class")
            yield TextTable(*confusion_rows(matrix, problem.dataset.classes), caption=caption)

    def _scores(self, predicted: Ints, proba: Floats) -> dict[tuple[str, str], str]:
        """By each score's name and meaning."""
        problem, y = self.model.problem, self.model.problem.y_scored
        has_rivals = len(np.unique(y)) > 1
        balanced = metrics.balanced_accuracy_by_row(y, predicted).value if has_rivals else np.nan
        auc = fixed(metrics.auc_by_row(y, proba).value) if has_rivals else UNDEFINED
        scores = {
            (_("accuracy"), _("the share of rows predicted rightly")): _share(predicted == y),
            (_("balanced accuracy"), _("the same, each class counting equally")): percent(balanced),
            (_("AUC"), _("how well rows are ranked: 0.5 is guessing, 1 perfect")): auc,
        }
        if problem.classes == 2:
            name = quoted(problem.dataset.classes[1])
            found = _("the share of true {name} rows that are found", name=name)
            right = _("the share of {name} predictions that are right", name=name)
            scores[_("recall"), found] = _share(predicted[y == 1] == 1)
            scores[_("precision"), right] = _share(y[predicted == 1] == 1)
        return scores


def _share(hits: np.ndarray) -> str:
    return percent(hits.mean()) if len(hits) else UNDEFINED


def what_drives(model: Model) -> Blocks:
    yield Heading(_("What drives it"))
    drivers, names = Drivers.of(model), model.problem.dataset.names
    moved = drivers.importances()
    leaders = [j for j in np.argsort(-moved, kind="stable") if moved[j] >= NOTICEABLE]
    if not (leaders := leaders[:MOST_DRIVERS]):
        yield Paragraph(_("No single feature noticeably moves this model's probabilities."))
        return
    method = _(
        "The model relies most on {name}. Each feature was shuffled among training rows, to see "
        "how far the predicted probabilities move. That shows what the model uses, and not what "
        "causes the outcome.",
        name=quoted(names[leaders[0]]),
    )
    shown, total = len(leaders), len(names)
    some = _("The leading {shown} of {total} features are shown.", shown=shown, total=total)
    yield Paragraph(sentences(method, some if shown < total else ""))
    points = 100 * moved[leaders]
    title = _("Average move in probability, in percentage points")
    texts = [fixed(each, 1) for each in points]
    chart = bars(title, [names[j] for j in leaders], points, texts, span=12, tall=1)
    yield Picture("drivers", Scene([chart]), b"", "")
    yield from _directions(drivers, leaders)


def _directions(drivers: Drivers, features: list[int]) -> Blocks:
    dataset, rows = drivers.model.problem.dataset, []
    for j in features:
        feature, (values, proba) = dataset.features[j], drivers.partial_dependence(j)
        code = 1 if len(dataset.classes) == 2 else int(np.ptp(proba, axis=0).argmax())
        shares, cells = proba[:, code], [feature.name, dataset.classes[code]]
        for k in (int(shares.argmin()), int(shares.argmax())):
            value = float(f"{values[k]:.6g}") if values[k] % 1 else float(values[k])
            names = feature.categories
            cells.append(names[int(value)] if names else label(value).replace("-", "−"))
            cells += [percent(shares[k]), _share(drivers.classes_near(j, values, k) == code)]
        rows.append(cells)
    shares_of = [_("model"), _("actual")]
    header = [_("feature"), _("class"), _("least likely at"), *shares_of]
    header += [_("most likely at"), *shares_of]
    caption = _("Which way each one pushes, among a few of its usual values")
    yield TextTable(header, rows, caption=caption, text_columns=(0, 1, 2, 5))
    how = _(
        "“Model” is the class's average probability if every row had that value and nothing else "
        "changed. “Actual” is the class's share of the training rows at or near that value. "
        "Where the two run opposite ways, the feature goes together with others, and its own "
        "direction should not be acted on."
    )
    yield Paragraph(how, "small")
