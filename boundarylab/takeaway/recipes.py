"""The whole script for any model."""

from dataclasses import dataclass

from engine.arrays import Progress

from .logistic_recipe import logistic_recipe
from .models import Shown, ShownLogistic, ShownTree
from .predictions import answers
from .script import assemble
from .tree_recipes import forest_recipe, tree_recipe


@dataclass(frozen=True)
class Script:
    code: str
    differences: tuple[str, ...]


def write_script(model: Shown, progress: Progress | None = None) -> Script:
    if isinstance(model, ShownLogistic):
        recipe = logistic_recipe(model)
    else:
        recipe = tree_recipe(model) if isinstance(model, ShownTree) else forest_recipe(model)
    problem = model.problem
    predicted = answers(model, problem.X_judged, progress).iloc[:, 0].cat.codes
    accuracy = float((predicted == problem.y_judged).mean())
    return Script(assemble(problem, recipe, accuracy), tuple(recipe.differences))
