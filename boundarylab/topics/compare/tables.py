"""The comparison's numbers, as rows of text."""

import numpy as np

from boundarylab.locale.formats import UNDEFINED, fixed

from .trials import MEASURES, Measure, Trial
from .verdict import BASELINE, NAMES, Standings

Sheet = tuple[list[str], list[list[str]]]
HEADER = ["model", *(measure.name for measure in MEASURES.values())]


def cross_validated(standings: Standings) -> Sheet:
    return HEADER, [
        [NAMES[name], *(_with_spread(trial, code, measure) for code, measure in MEASURES.items())]
        for name, trial in standings.entered.items()
    ]


def _with_spread(trial: Trial, code: str, measure: Measure) -> str:
    mean, deviation = measure.spell(trial.mean(code)), trial.deviation(code)
    return mean if np.isnan(deviation) else f"{mean} ± {measure.spell(deviation)}"


def tested(standings: Standings) -> Sheet:
    return HEADER, [
        [NAMES[name], *(each.spell(trial.scores[code][-1]) for code, each in MEASURES.items())]
        for name, trial in standings.entered.items()
    ]


def leads(standings: Standings) -> Sheet:
    """The leader against each other model, fold by fold."""
    leader, measure, rows = standings.leader, standings.measure, []
    for name, trial in standings.entered.items():
        if name == leader or (result := standings.against(leader, name)) is None:
            continue
        gaps = standings.trials[leader].by_fold(standings.judged_by) - trial.by_fold(
            standings.judged_by
        )
        gaps = gaps.round(12) * (1 if measure.higher_is_better else -1)
        error = result.standard_error
        rows.append(
            [
                NAMES[name],
                measure.spell_gap(result.difference),
                UNDEFINED if error is None else measure.spell_gap(error),
                f"{np.sum(gaps > 0)} – {np.sum(gaps == 0)} – {np.sum(gaps < 0)}",
                "< 0.001" if result.p_value < 0.001 else fixed(result.p_value),
                _finding(standings, name),
            ]
        )
    return [
        "against",
        "mean lead",
        "standard error",
        "folds won – tied – lost",
        "p",
        "verdict",
    ], rows


def _finding(standings: Standings, name: str) -> str:
    if standings.beats(standings.leader, name):
        return "more than noise"
    return "clearly worse" if standings.beats(name, standings.leader) else "within noise"


def inside_folds(standings: Standings) -> Sheet:
    models = {name: trial for name, trial in standings.entered.items() if name != BASELINE}
    rounds, rows = standings.rounds, []
    for index, problem in enumerate(rounds.problems):
        cells = [
            f"{trial.fits[index].chosen} → "
            + standings.measure.spell(trial.scores[standings.judged_by][index])
            for trial in models.values()
        ]
        name = f"Fold {index + 1}" if index < rounds.folds else "Final fit"
        rows.append([name, f"{len(problem.train):,}", f"{len(problem.test):,}", *cells])
    return ["", "fitted on", "scored on", *(NAMES[name] for name in models)], rows
