"""Watch trees join and vote: by bagging, in a random forest, or by boosting."""

from boundarylab.datasets import sizes
from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _
from boundarylab.models.boosting import BoostedTrees
from boundarylab.models.forest import RandomForest
from boundarylab.models.model import Model
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.topics.tree.selection import chosen_diagram, on_click
from boundarylab.views.blocks import Blocks, Button, Paragraph
from boundarylab.views.context import Context, OnPick
from boundarylab.views.data import Data
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import Change, assign
from engine.trees import Boosting, Ensemble, Forest

from . import settings
from .flipping import flip_scene, run_trials
from .gallery import SIDE_BY_SIDE, gallery, opened
from .importances import importance_scene
from .methods import METHODS, methods_scene
from .rounds import rounds
from .settings import Controls
from .timeline import timeline
from .training import ScoredBoosting, ScoredForest, boost, grow
from .vote import closest_vote, vote_scene
from .worksheet import round_diagram, worksheet


def view(data: Data, ctx: Context) -> Blocks:
    controls, method = Controls.of(data.plane.problem), ctx.get(settings.METHOD)
    more = [] if method == "boosting" else [settings.SAMPLE, settings.MIN_LEAF]
    yield ctx.toolbar(settings.METHOD, *controls.shown(method), more=more)
    plane, grown = data.plane, _grown(method, controls, ctx)
    trees: Ensemble
    if isinstance(grown, ScoredBoosting):
        on_pick, whole = _pick_round, grown.boosting
        yield (picture := ctx.play(ctx.remember(rounds, grown, plane), settings.JOINED, on_pick))
        trees = ctx.remember(Boosting.first, whole, int(grown.sizes[picture.frame]))
        model: Model = ctx.remember(BoostedTrees, plane.problem, trees)
        own = {"round": _round(grown, trees, ctx), "vote": _vote(whole, trees, plane, on_pick, ctx)}
    else:
        yield (picture := ctx.play(ctx.remember(timeline, grown, plane), settings.JOINED, _pick))
        trees = ctx.remember(Forest.first, grown.forest, int(grown.sizes[picture.frame]))
        model = ctx.remember(RandomForest, plane.problem, trees)
        own = {
            "vote": _vote(grown.forest, trees, plane, _pick, ctx),
            "gallery": _gallery(grown, trees, plane, ctx),
            "flip": _flips(grown, trees, plane, ctx),
        }
    yield ctx.tabs(
        settings.tabs_of(method),
        **own,
        methods=_methods(method, grown, controls, ctx),
        importances=_importances(trees, plane, ctx),
        takeaway=takeaway(model, data, ctx),
    )


def _grown(method: str, controls: Controls, ctx: Context) -> ScoredForest | ScoredBoosting:
    problem = controls.problem
    if method == "boosting":
        count, depth = ctx.get(settings.ROUNDS), ctx.get(controls.boosted_depth)
        ctx.need(sizes.boosting(problem, count, depth))
        return ctx.remember(boost, problem, count, depth)
    options = controls.options(method, ctx)
    ctx.need(sizes.trees(problem, options.trees, options.rows, options.min_leaf, options.max_depth))
    return ctx.remember(grow, problem, options, slot=method)


def _pick(panel: str, mark: int) -> Change:
    """A click on a row opens its vote, and one on a vote opens its tree."""
    setting, tab = (settings.TREE, "gallery") if panel == "trees" else (settings.ROW, "vote")
    return assign((setting, mark + 1), (settings.VIEW, tab))


def _pick_round(panel: str, mark: int) -> Change:
    if panel == "trees":
        return assign((settings.JOINED, mark + 1.0), (settings.VIEW, "round"))
    return _pick(panel, mark)


def _vote(whole: Ensemble, so_far: Ensemble, plane: Plane, on_pick: OnPick, ctx: Context) -> Blocks:
    closest = ctx.remember(closest_vote, whole, plane) + 1
    row = settings.ROW.but(default=closest, high=len(plane.problem.dataset.y))
    yield ctx.toolbar(row, key="row")
    yield ctx.show(ctx.remember(vote_scene, so_far, plane, ctx.get(row) - 1), "vote", on_pick)


def _round(grown: ScoredBoosting, so_far: Boosting, ctx: Context) -> Blocks:
    yield from ctx.remember(worksheet, grown, so_far)
    tree = ctx.remember(Boosting.tree, grown.boosting, so_far.trees - 1)
    diagram = chosen_diagram(tree, grown.problem.dataset, settings.NODE, ctx)
    scene = ctx.remember(round_diagram, diagram, so_far.trees)
    yield ctx.show(scene, "opened", on_click(diagram, settings.NODE))


def _methods(
    method: str, grown: ScoredForest | ScoredBoosting, controls: Controls, ctx: Context
) -> Blocks:
    """The other two are grown only while this tab is open, so they slow no other scene."""
    above = controls.shown(method)
    others = [*controls.shown("forest"), *controls.shown("boosting")]
    yield ctx.toolbar(*(each for each in others if each not in above), key="methods")
    three = [grown if each == method else _grown(each, controls, ctx) for each in METHODS]
    yield ctx.show(ctx.remember(methods_scene, *three), "methods")


def _gallery(grown: ScoredForest, forest: Forest, plane: Plane, ctx: Context) -> Blocks:
    chosen = settings.TREE.but(high=forest.trees)
    index = ctx.get(chosen) - 1
    first = index - index % SIDE_BY_SIDE
    turns = {_("Earlier trees"): first - SIDE_BY_SIDE, _("Later trees"): first + SIDE_BY_SIDE}
    buttons = [
        Button(label, assign((chosen, start + 1)), disabled=not 0 <= start < forest.trees)
        for label, start in turns.items()
    ]
    yield ctx.toolbar(chosen, *buttons, key="gallery")
    scene = ctx.remember(gallery, grown, forest, plane, index)
    yield ctx.show(scene, "gallery", lambda panel, mark: assign((chosen, mark + 1)))

    tree = ctx.remember(Forest.tree, grown.forest, index)
    diagram = chosen_diagram(tree, plane.problem.dataset, settings.NODE, ctx)
    scene = ctx.remember(opened, grown, plane, index, diagram)
    yield ctx.show(scene, "opened", on_click(diagram, settings.NODE))


def _flips(grown: ScoredForest, forest: Forest, plane: Plane, ctx: Context) -> Blocks:
    yield ctx.toolbar(settings.FLIPPED, key="flip")
    trials = ctx.remember(run_trials, grown, forest, plane, ctx.get(settings.FLIPPED))
    yield ctx.play(ctx.remember(flip_scene, trials, plane, forest.trees), settings.TRIAL)
    if not len(plane.problem.test):
        yield Paragraph(
            _(
                "Both models are scored on rows that they learnt, flipped labels included. "
                "Set some test rows aside in the sidebar for a fair comparison."
            ),
            "small",
        )


def _importances(forest: Ensemble, plane: Plane, ctx: Context) -> Blocks:
    yield ctx.show(ctx.remember(importance_scene, forest, plane.problem), "importances")


PAGE = Page(
    "forest",
    N_("Forest"),
    N_("Forests and boosting"),
    N_("Why do many rough trees beat one?"),
    view,
    settings=declared_in(settings, takeaway_settings),
    dataset="overlap",
    suggests_dataset=True,
)
