"""Building a tree by hand: the controls that make a split, and the tab that compares the result."""

from boundarylab.figures.scene import Scene
from boundarylab.figures.scores import guess_label
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.limits import MAX_OWN_BRANCHES, MAX_OWN_SPLITS
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import percent, sentences, shorten
from boundarylab.views.blocks import Blocks, Button, Control, Paragraph, Row, TextTable
from boundarylab.views.context import Context
from boundarylab.views.work import Change, assign
from engine.trees import Candidate, OwnSplit, Tree, path_of

from . import narration, settings
from .stages import AlphaPruning, Growth, Stages
from .worksheet import NodeWorksheet, score_text

ITS_CHOICE = -1


def obstacle(sheet: NodeWorksheet, ctx: Context) -> str:
    """Why no split can be made by hand at this node, if so."""
    if sheet.work.stop in ("max_depth", "cut_back"):
        return _("To split this node yourself, first allow more depth or more leaves.")
    if len(ctx.get(settings.OWN)) >= MAX_OWN_SPLITS and not sheet.own:
        return _("A tree takes at most {count} splits of your own.", count=MAX_OWN_SPLITS)
    return ""


def can_be_made(sheet: NodeWorksheet, split: Candidate) -> bool:
    categories = sheet.stages.problem.dataset.features[split.feature].categories or ()
    return split.divides and (len(split.sizes) == 2 or len(categories) <= MAX_OWN_BRANCHES)


def splits_with(
    stages: Stages, node: int, split: Candidate | None, given: tuple[OwnSplit, ...]
) -> tuple[OwnSplit, ...] | None:
    """The `given` splits, with this one at a node, or with none. Those below that node go."""
    path = path_of(stages.tree, node)
    splits = [each for each in given if each.path[: len(path)] != path]
    if split:
        groups = split.categories or ()
        left = groups[0] if len(groups) == 2 else None
        splits.append(
            OwnSplit(path, stages.problem.dataset.places[split.feature], split.threshold, left)
        )
    return tuple(sorted(splits, key=lambda each: each.path)) or None


def column_choice(sheet: NodeWorksheet, ctx: Context) -> list[Control]:
    """A list of the node's columns. Choosing one makes its best split, as to break a tie."""
    offered = {each.feature: each for each in sheet.work.candidates if can_be_made(sheet, each)}
    if sheet.own:
        offered[sheet.own.feature] = sheet.own
    if not sheet.own and (sheet.work.stop == "pure" or not offered or obstacle(sheet, ctx)):
        return []
    names = {ITS_CHOICE: _("The algorithm's choice")}
    for feature, each in sorted(offered.items(), key=lambda pair: -round(sheet.score(pair[1]), 9)):
        is_tied = each.tied or (each is sheet.own and sheet.breaks_a_tie)
        label = _("{name} ({value}, ties)") if is_tied else _("{name} ({value})")
        value = score_text(sheet.score(each))
        names[feature] = label.format(name=shorten(sheet.name(each), 40), value=value)

    given = ctx.get(settings.OWN)

    def chosen(feature: int) -> Change:
        splits = splits_with(sheet.stages, sheet.work.node, offered.get(feature), given)
        return assign((settings.OWN, splits))

    asked = sheet.own.feature if sheet.own else ITS_CHOICE
    return [Control(settings.ASKS.but(names=names), asked, on_change=chosen)]


def left_out_note(count: int) -> str:
    note = ngettext(
        "{count} split of yours has no place in this tree, with these rows and settings.",
        "{count} splits of yours have no place in this tree, with these rows and settings.",
        count,
    )
    return note if count else ""


def outcome(stages: Stages) -> str:
    """How the two trees end up, whichever frame is on show."""
    state = _("Both trees are pruned to the end, in the same way.")
    if isinstance(stages, Growth | AlphaPruning):
        state = _("Both trees are fully grown.")
    return sentences(narration.against_the_algorithm(stages), state)


def hand_tab(stages: Stages, ctx: Context) -> Blocks:
    own, given = stages.grown.own, ctx.get(settings.OWN)
    if not own:
        yield Paragraph(
            _(
                "Every split in this tree is the algorithm's. Pick a node, then choose its column "
                "on the Worksheet, or any split under Try a split. The algorithm finishes the "
                "tree, and the two trees are compared here."
            )
        )
    else:
        yield Paragraph(outcome(stages))
        yield ctx.show(ctx.remember(_both_diagrams, stages), "both")
        yield ctx.remember(_comparison, stages)
    for node in sorted(own):
        splits = splits_with(stages, node, None, given)
        change = assign((settings.OWN, splits), (settings.NODE, node))
        undo = Button(_("Undo"), change, icon="undo", key=f"undo {node}", quiet=True)
        yield Row([undo, Paragraph(_("You asked {split}.", split=stages.words.split(node)))])
    if len(given) > 1 or (given and not own):
        yield Button(_("Undo all my splits"), assign((settings.OWN, None), (settings.NODE, None)))


def _both_diagrams(stages: Stages) -> Scene:
    dataset, (yours, its) = stages.problem.dataset, stages.compared
    own = [node for node, old in enumerate(yours.origin.tolist()) if old in stages.grown.own]
    marked = [[node for node in own if yours.branches[node]]]
    note = _("Your splits are outlined.") if marked[0] else _("Your splits were pruned away.")
    return Scene(
        [
            Diagram(yours, dataset, newest=marked).chart(_("Your tree"), name="yours", note=note),
            Diagram(its, dataset).chart(_("The algorithm's own tree"), name="its"),
        ]
    )


def _comparison(stages: Stages) -> TextTable:
    problem, dataset = stages.problem, stages.problem.dataset
    sides = {
        _("training accuracy"): problem.train,
        _("validation accuracy"): problem.validation,
        _("test accuracy"): problem.test,
    }
    sides = {name: rows for name, rows in sides.items() if len(rows)}

    def line(name: str, tree: Tree) -> list[str]:
        shares = (percent(1 - stages.wrong(tree, rows) / len(rows)) for rows in sides.values())
        return [name, f"{tree.leaves:,}", f"{tree.depth.max():,}", *shares]

    guessed = (percent((dataset.y[rows] == problem.majority).mean()) for rows in sides.values())
    yours, its = stages.compared
    rows = [line(_("yours"), yours), line(_("the algorithm's"), its)]
    rows.append([guess_label(problem), "1", "0", *guessed])
    caption = _("The two trees in numbers")
    return TextTable([_("tree"), _("leaves"), _("depth"), *sides], rows, caption=caption)
