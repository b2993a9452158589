"""Watch trees join a forest, and vote."""

from boundarylab.datasets import sizes
from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _
from boundarylab.models.forest import RandomForest
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.topics.tree.selection import chosen_diagram, clicked
from boundarylab.views.blocks import Blocks, Button, Paragraph
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import Change, assign
from engine.trees import Forest

from . import settings
from .flipping import flip_scene, run_trials
from .gallery import SIDE_BY_SIDE, gallery, opened
from .importances import importance_scene
from .timeline import timeline
from .training import ScoredForest, forest_at, grow
from .vote import closest_vote, vote_scene


def view(data: Data, ctx: Context) -> Blocks:
    plane = data.plane
    options = yield from settings.choose_options(plane.problem, ctx)
    ctx.need(
        sizes.trees(plane.problem, options.trees, options.rows, options.min_leaf, options.max_depth)
    )
    grown = ctx.remember(grow, plane.problem, options)
    yield (picture := ctx.play(ctx.remember(timeline, grown, plane), settings.JOINED, _pick))
    forest = ctx.remember(forest_at, grown, picture.frame)
    yield ctx.tabs(
        settings.VIEW,
        vote=_vote(grown, forest, plane, ctx),
        gallery=_gallery(grown, forest, plane, ctx),
        flip=_flips(grown, forest, plane, ctx),
        importances=_importances(forest, plane, ctx),
        takeaway=takeaway(ctx.remember(RandomForest, plane.problem, forest), data, ctx),
    )


def _pick(panel: str, mark: int) -> Change:
    """A click on a row opens its vote, and one on a vote opens its tree."""
    setting, tab = (settings.TREE, "gallery") if panel == "trees" else (settings.ROW, "vote")
    return assign((setting, mark + 1), (settings.VIEW, tab))


def _vote(grown: ScoredForest, forest: Forest, plane: Plane, ctx: Context) -> Blocks:
    closest = ctx.remember(closest_vote, grown.forest, plane) + 1
    row = settings.ROW.but(default=closest, high=len(plane.problem.dataset.y))
    yield ctx.toolbar(row, key="row")
    yield ctx.show(ctx.remember(vote_scene, forest, plane, ctx.get(row) - 1), "vote", _pick)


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

    def picked(panel: str, mark: int) -> Change:
        return assign(*clicked(diagram, mark, settings.NODE))

    yield ctx.show(ctx.remember(opened, grown, plane, index, diagram), "opened", picked)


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


def _importances(forest: Forest, plane: Plane, ctx: Context) -> Blocks:
    yield ctx.show(ctx.remember(importance_scene, forest, plane.problem), "importances")


PAGE = Page(
    "forest",
    N_("Forest"),
    N_("Random forest"),
    N_("Why do many rough trees beat one?"),
    view,
    settings=declared_in(settings, takeaway_settings),
    dataset="overlap",
    suggests_dataset=True,
)
