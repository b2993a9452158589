"""The tabs under the comparison."""

from typing import Any

import numpy as np

from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import fixed, listed, number, quoted
from boundarylab.models.forest import ROWS_PER_TREE
from boundarylab.models.logistic import STRENGTHS
from boundarylab.models.model import INNER_FOLDS, MANY_ROWS, Learner
from boundarylab.topics.report.document import report_offer
from boundarylab.views.blocks import Block, Blocks, Columns, Paragraph, TextTable
from boundarylab.views.context import Context
from boundarylab.views.data import Data

from .measures import MEASURES
from .results import Result
from .verdict import SIGNIFICANCE, Standings, verdict


def _score_tables(standings: Standings) -> list[TextTable]:
    rounds, strong = standings.rounds, [standings.rows.index(standings.leader)]
    header = [_("model"), *(_(measure.name) for measure in MEASURES.values())]
    pooled = [
        [_(result.name), *(each.spell(result.score(code)) for code, each in MEASURES.items())]
        for result in standings.rows
    ]
    caption = _(
        "{rows} training rows, each predicted by the one of {folds} folds that held it out",
        rows=rounds.rows,
        folds=len(rounds.folds),
    )
    if rounds.is_sample:
        caption = _(
            "A random sample of {rows} of the {total} training rows, each predicted by the one of "
            "{folds} folds that held it out",
            rows=rounds.rows,
            total=len(rounds.whole.train),
            folds=len(rounds.folds),
        )
    tables = [TextTable(header, pooled, caption=caption, strong=strong)]
    if tested := len(rounds.final.test):
        final = [
            [_(result.name), *(m.spell(result.by_round[code][-1]) for code, m in MEASURES.items())]
            for result in standings.rows
        ]
        caption = ngettext(
            "The final fits on {count} test row, which no fold or choice has used",
            "The final fits on {count} test rows, which no fold or choice has used",
            tested,
        )
        tables.append(TextTable(header, final, caption=caption, strong=strong))
    return tables


def scores(standings: Standings) -> Blocks:
    tables = _score_tables(standings)
    yield Columns([1] * len(tables), tables)
    yield Paragraph(
        _(
            "The baseline guesses the commonest training class, and gives the class shares as its "
            "probabilities. With more than two classes, AUC is the mean of each class against the "
            "rest. A pure leaf or a unanimous vote is not certainty, so for the log loss the tree "
            "gets one more row in its average leaf, and the forest one more vote, shared out as "
            "the classes are. Boosting's probabilities stay far from 0 and 1, so its log loss is "
            "poor even where its answers are good. A score is left blank where its rows lack a "
            "class."
        ),
        "small",
    )


def summary(standings: Standings) -> list[Block]:
    """For reports: the verdict, and the scores behind it."""
    scope = _(
        "The Compare page fitted and tuned its own models, by cross-validation on the same "
        "training rows."
    )
    return [Paragraph(scope), Paragraph(verdict(standings), "info"), _score_tables(standings)[0]]


def takeaway(
    standings: Standings, values: dict[Learner, tuple[Any, ...]], data: Data, ctx: Context
) -> Blocks:
    if standings.unfinished:
        yield Paragraph(verdict(standings))
        return
    leader, whole = standings.leader, standings.rounds.whole
    about = _(
        "The report is on {model}, which scores best in the folds, fitted to all the training "
        "rows. It gives the verdict on all the models.",
        model=quoted(_(leader.name)),
    )
    yield Paragraph(about)
    model = leader.models[-1]
    if standings.rounds.is_sample:
        learner = next(each for each in values if each.name == leader.name)
        ctx.need(ctx.remember(learner.size, whole, *values[learner]))
        model = ctx.remember(learner.fit, whole, *values[learner])
    yield from report_offer(model, data, ctx)


def noise(standings: Standings) -> Blocks:
    leader, measure, rows = standings.leader, standings.measure, []
    for other in standings.rows:
        if other is not leader and (lead := standings.lead(leader, other)):
            rows.append(
                [
                    _(other.name),
                    measure.spell_gap(lead.difference),
                    measure.spell_gap(lead.standard_error),
                    fixed(lead.z, 2),
                    "< 0.0001" if lead.p_value < 0.0001 else fixed(lead.p_value, 4),
                    _finding(standings, other),
                ]
            )
    header = [_("against"), _("lead"), _("standard error"), "z", "p", _("verdict")]
    caption = _(
        "The lead of {model} in {measure}", model=quoted(_(leader.name)), measure=_(measure.name)
    )
    yield TextTable(header, rows, caption=caption, text_columns=(0, 5))
    yield Paragraph(
        _(
            "All models predict the same {rows} held-out rows, so they are compared row by row. "
            "With d for one row's part in the lead, the standard error is √Σd², and z is the lead "
            "divided by that. For accuracy this is McNemar's test. A lead is more than noise if p "
            "is below {usual} / {models} = {level}, because each model gets a chance "
            "to lead by luck (Bonferroni's correction). Within noise does not mean equal: it "
            "means that these rows cannot tell the two apart.",
            rows=standings.rounds.rows,
            usual=number(SIGNIFICANCE),
            models=len(standings.fitted),
            level=number(standings.level, 3),
        ),
        "small",
    )


def _finding(standings: Standings, other: Result) -> str:
    if standings.beats(standings.leader, other):
        return _("more than noise")
    return _("clearly worse") if standings.beats(other, standings.leader) else _("within noise")


def inside_folds(standings: Standings) -> Blocks:
    rounds, measure, fitted = standings.rounds, standings.measure, standings.fitted
    names = [_("Fold {fold}", fold=fold + 1) for fold in range(len(rounds.folds))]
    by_round = np.array([result.by_round[standings.by] for result in fitted])
    rows = [
        [
            name,
            f"{len(problem.train):,}",
            f"{len(problem.test):,}",
            *(
                f"{result.models[k].tuning} → {measure.spell(score)}"
                for result, score in zip(fitted, by_round[:, k], strict=True)
            ),
        ]
        for k, (name, problem) in enumerate(
            zip([*names, _("Final fit")], rounds.problems, strict=True)
        )
    ]
    header = ["", _("fitted on"), _("scored on"), *(_(result.name) for result in fitted)]
    caption = _("What each fold chose → its held-out {measure}", measure=_(measure.name))
    yield TextTable(header, rows, caption=caption)
    yield Paragraph(
        _(
            "Held-out rows take no part in any choice. Each fold fills gaps, encodes categories, "
            "makes polynomial features and standardises from its own training rows. It divides "
            "those {inner} ways again to tune. The L2 strength λ goes down through {strengths} "
            "until the log loss stops falling, and a CART tree is pruned at the most accurate α. "
            "With more than {many} rows, one of those divisions is used. The tuned model is then "
            "fitted on all the fold's training rows. The forest and boosting are not tuned, and "
            "each of the forest's trees draws at most {drawn} rows.",
            inner=INNER_FOLDS,
            strengths=listed([number(strength) for strength in STRENGTHS], quote=False),
            many=MANY_ROWS,
            drawn=ROWS_PER_TREE,
        ),
        "small",
    )
