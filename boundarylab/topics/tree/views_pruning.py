"""The Pruning tab: the steps of each kind of pruning, as a table."""

from functools import partial

import numpy as np

from boundarylab.figures.tree_words import MEASURES, amount
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, listed, number, percent, quoted, sentences
from boundarylab.views.blocks import Blocks, Button, Download, Paragraph, Row, TextTable
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import DATA, POSITIVE
from boundarylab.views.work import assign

from . import decisions, narration, settings
from .stages import AlphaPruning, PessimisticPruning, Stages, ValidatedPruning, alpha_pruning
from .worksheet_tables import MOST_LISTED, listing

LIMITS = settings.DEPTH, settings.LEAVES, settings.MIN_LEAF, settings.MIN_GAIN
OPEN_EXAMPLE = assign(
    (DATA, "roads"),
    *((each, None) for each in LIMITS),
    (settings.WITH_ID, False),
    (settings.ALGORITHM, "id3"),
    (settings.PRUNING, "alpha"),
    (settings.COST, "gini"),
)


def pruning_tab(stages: Stages, frame: int, data: Data, ctx: Context) -> Blocks:
    grown, method = stages.grown, ctx.get(settings.PRUNING)
    ways = {"alpha": _("Prune along α"), "pessimistic": _("Prune as C4.5 does")}
    ways |= {"pre": _("Pre-prune"), "post": _("Post-prune")}
    buttons = [
        Button(ways[code], assign((settings.PRUNING, code))) for code in ways if code != method
    ]
    yield Row([*buttons, Button(_("Open a nine-row example to check by hand"), OPEN_EXAMPLE)])
    if isinstance(stages, ValidatedPruning):
        yield from _decisions(stages, frame, data, ctx)
        return
    if isinstance(stages, PessimisticPruning):
        yield Paragraph(
            _(
                "For a leaf of n rows, C4.5 expects n × the upper confidence limit of its error "
                ""
                "rate, at confidence 0.25. A split is cut unless its branches expect over 0.1 "
                "fewer errors."
            )
        )
        yield _pessimistic_table(stages)
        return
    pruning = ctx.remember(alpha_pruning, grown, settings.cost_of(grown.tree, ctx))
    yield Paragraph(
        _(
            "Each leaf costs its {measure} × its rows, plus α. As α rises, the subtree that saves "
            "least per extra leaf is cut first.",
            measure=_(MEASURES[pruning.path.criterion]),
        )
    )
    yield ctx.remember(_alpha_table, pruning, frame if method == "alpha" else pruning.best_frame)
    note = _(
        "scikit-learn's ccp_alpha is α / {rows}, the training rows.", rows=len(grown.problem.train)
    )
    if validation := pruning.validation:
        best = _(
            "The best α is {alpha}, from {count} folds of the training rows that each grow a tree "
            "of their own. The test rows play no part in it.",
            alpha=number(validation.best_alpha),
            count=len(validation.losses),
        )
        note = sentences(note, best)
    elif grown.own:
        why = _("No α is cross-validated, since a fold cannot repeat the splits that you made.")
        note = sentences(note, why)
    yield Paragraph(note, "small")


def _decisions(stages: ValidatedPruning, frame: int, data: Data, ctx: Context) -> Blocks:
    problem, classes = stages.problem, stages.problem.dataset.classes
    rows = _(
        "The training rows are divided: {learnt} to learn from, and {held} to validate on.",
        learnt=len(problem.train),
        held=len(problem.validation),
    )
    apart = _("The test rows play no part.") if len(problem.test) else ""
    yield Paragraph(sentences(decisions.rule(stages), rows, apart))
    if not stages.review.decisions:
        return
    yield (table := ctx.remember(decisions.decision_table, stages, frame))
    if table.is_partial:
        build = partial(decisions.every_decision, stages)
        yield Download(_("All decisions (CSV)"), "boundary-lab-decisions.csv", build)
    if data.table and len(classes) == 2 and stages.is_tied.any():
        # A tie goes to the first class, which is the one that is not positive.
        swap = assign((POSITIVE, sorted(classes).index(classes[0])))
        tie = _(
            "A leaf whose training rows tie answers {name}, which is not the positive class. "
            "The button makes it the positive one.",
            name=quoted(classes[0]),
        )
        yield Row([Button(_("Give ties to the other class"), swap), Paragraph(tie, "small")])


def _alpha_table(stages: AlphaPruning, frame: int) -> TextTable:
    path, validation, rows = stages.path, stages.validation, []
    for step in stages.steps.tolist():
        cuts = path.cuts(step)
        names = listed([stages.words.split(cut.node) for cut in cuts], False, 3) if cuts else ""
        balance = " = ".join(narration.costs(stages, cuts[0], step)) if cuts and step else ""
        accuracy = percent(validation.accuracy[step] if validation else np.nan)
        size = f"{path.leaves[step]:,}", fixed(path.costs[step])
        alpha = narration.alpha_text(path.alphas[step]).replace(" ", "\xa0")
        rows.append([alpha, names, balance, *size, accuracy])
    header = [_("from α"), _("cut"), _("cost as one leaf = cost if kept"), _("leaves")]
    header += [_("cost without α"), _("cross-validated")]
    return listing(header, rows, len(path.alphas), text_columns=(0, 1, 2), strong=[frame])


def _pessimistic_table(stages: PessimisticPruning) -> TextTable:
    review, rows = stages.review, []
    for node in stages.order[-MOST_LISTED:].tolist():
        said = stages.words.split(node), narration.pessimistic_verdict(stages, node)
        seen = amount(stages.tree.size[node]), amount(review.errors[node])
        rows.append([*said, *seen, fixed(review.as_leaf[node]), fixed(review.as_subtree[node])])
    header = [_("split"), _("verdict"), _("rows"), _("wrong as a leaf")]
    header += [_("expected as a leaf"), _("expected of its branches")]
    return listing(header, rows, len(stages.order), text_columns=(0, 1))
