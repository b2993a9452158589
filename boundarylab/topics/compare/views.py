"""The tabs under the comparison."""

from boundarylab.locale.formats import counted, listed, number
from boundarylab.ui import text
from engine.metrics.comparison import SIGNIFICANCE

from . import tables
from .entrants import INNER_FOLDS, MANY_ROWS, STRENGTHS
from .verdict import IN_PROSE, Standings


def show_scores(standings: Standings) -> None:
    rounds, leader = standings.rounds, [list(standings.entered).index(standings.leader)]
    caption = (
        f"Mean ± standard deviation over {counted(rounds.folds, 'fold')} of "
        f"{counted(len(rounds.final.train), 'training row')}"
    )
    text.table(*tables.cross_validated(standings), caption=caption, strong=leader)
    if tested := len(rounds.final.test):
        caption = (
            f"The final fits on {counted(tested, 'test row')}, which no fold or choice has used"
        )
        text.table(*tables.tested(standings), caption=caption, strong=leader)
    text.say(
        "The baseline guesses the commonest training class, and gives the class shares as its "
        "probabilities. With more than two classes, AUC is the mean of each class against the "
        "rest. A pure leaf or a unanimous vote is certain, and when it is wrong that one row has "
        "a log loss of 36.",
        "small",
    )


def show_noise(standings: Standings) -> None:
    caption = f"The lead of {IN_PROSE[standings.leader]} in {standings.measure.name}"
    text.table(*tables.leads(standings), caption=caption, text_columns=(0, 5))
    folds = standings.rounds.folds
    text.say(
        "All models meet the same folds, so they are compared fold by fold. Folds share training "
        f"rows, which makes the usual standard error too small. Here it is s·√(1/{folds} + "
        f"1/{folds - 1}), where s is the standard deviation of the leads (Nadeau and Bengio's "
        f"correction). A lead is more than noise if p is below {number(SIGNIFICANCE)}. Against "
        f"the baseline p must be below {number(SIGNIFICANCE)} / {len(standings.models)} = "
        f"{number(standings.level_for_baseline, 3)}, because each model gets a chance to beat it "
        "by luck (Bonferroni's correction). "
        "Within noise does not mean equal: it means that these rows cannot tell the two apart.",
        "small",
    )


def show_folds(standings: Standings) -> None:
    caption = f"What each fold chose → its held-out {standings.measure.name}"
    text.table(*tables.inside_folds(standings), caption=caption)
    strengths = listed([number(strength) for strength in STRENGTHS], quote=False)
    text.say(
        "Held-out rows take no part in any choice. Each fold fills gaps, encodes categories, lifts "
        f"and standardises from its own training rows. It splits those {INNER_FOLDS} ways again to "
        f"tune. The L2 strength λ goes down through {strengths} until the log loss stops falling, "
        "and a CART tree is pruned at the most accurate α. With more than "
        f"{MANY_ROWS:,} rows, one of those splits is used, and it limits the tree's depth too. "
        "The tuned model is then fitted on all the fold's training rows. The forest is not tuned.",
        "small",
    )
