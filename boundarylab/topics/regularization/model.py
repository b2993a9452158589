"""One fit of a penalty path, as a model that predicts."""

from dataclasses import dataclass, replace

import numpy as np

from boundarylab.datasets.dataset import Feature
from boundarylab.locale import _
from boundarylab.locale.formats import number
from boundarylab.models.logistic import Logistic
from engine.arrays import Floats
from engine.linear import probabilities

from .paths import ValidatedPath


@dataclass(frozen=True, eq=False)
class WithNoise(Logistic):
    """Its dataset ends in the noise columns, which are terms as they stand."""

    def probabilities(self, X: Floats) -> Floats:
        real, noise = np.hsplit(X, [1 + self.design.width - self.coefficients.shape[1]])
        return probabilities(self.coefficients, np.hstack([self.design.transform(real), noise]))


def model_at(fit: ValidatedPath, frame: int) -> Logistic:
    terms, problem, kind = fit.terms, fit.terms.problem, Logistic
    if terms.noise.size:
        dataset, names = problem.dataset, terms.names[terms.real :]
        X = np.hstack([dataset.X, terms.of(np.arange(len(dataset.y)))[:, terms.real :]])
        noisy = replace(dataset, X=X, features=(*dataset.features, *map(Feature, names)))
        problem, kind = replace(problem, dataset=noisy), WithNoise
    strength, ratio = float(fit.path.strengths[frame]), fit.path.l1_ratio
    label = _("logistic regression with the {penalty} penalty at λ = {strength}")
    label = label.format(penalty=fit.name, strength=number(strength, 3))
    model = kind(problem, terms.prepared.design, fit.path.coefficients[frame], label=label)
    return replace(model, l1=strength * ratio, l2=strength * (1 - ratio))
