"""A node's worksheet in words: who wins, and why the others do not."""

from dataclasses import dataclass

import numpy as np

from boundarylab.figures.tree_words import amount, row_count
from boundarylab.locale import N_, _
from boundarylab.locale.formats import fixed, listed, number, quoted, sentences, shorten
from engine.arrays import Floats
from engine.trees import Candidate, Worksheet, entropy, gini, worksheet

from .stages import Stages

MOST_COLUMNS = 40
MOST_TERMS = 6
NO_GAIN = 1e-6  # less is rounding error
SCORE_NAMES = {"gain": N_("gain"), "gain_ratio": N_("gain ratio"), "gini_gain": N_("Gini gain")}
STOPS = {
    "pure": N_("It is a leaf because its rows are all of one class."),
    "max_depth": N_("It is a leaf because it lies at the maximum depth."),
    "too_few_rows": N_("It is a leaf because it has too few rows to fill two branches."),
    "no_candidate": N_("It is a leaf because every candidate is ruled out."),
    "cut_back": N_("It is a leaf because the tree has as many leaves as are allowed."),
}
OBJECTIONS = {
    "one_value": N_("It has only one value here."),
    "too_few_rows": N_("Each branch needs {rows}."),
    "too_few_branches": N_("Two branches must hold {rows} each."),
    "min_gain": N_("It gains less than the minimum, {minimum}."),
    "threshold_penalty": N_("The penalty leaves nothing of its gain: {gain}."),
    "no_gain": N_("It gains nothing."),
    "many_categories": N_("It has too many categories."),
    "below_mean_gain": N_("Its gain, {gain}, is below the mean, {mean}."),
}


@dataclass(frozen=True, eq=False)
class NodeWorksheet:
    stages: Stages
    work: Worksheet
    own: Candidate | None = None  # the split that was made here by hand

    @property
    def score_name(self) -> str:
        return _(SCORE_NAMES[self.work.score])

    @property
    def best(self) -> Candidate | None:
        return None if self.work.winner is None else self.work.candidates[self.work.winner]

    @property
    def made(self) -> Candidate | None:
        return self.own or self.best

    @property
    def breaks_a_tie(self) -> bool:
        """Whether the split made by hand is as good as the winner, on another column."""
        own, best = self.own, self.best
        if own is None or best is None or own.feature == best.feature:
            return False
        is_even = abs(self.score(own) - self.score(best)) < 1e-9
        return is_even and self.work.candidates[own.feature].tied

    def score(self, candidate: Candidate) -> float:
        return float(getattr(candidate, self.work.score))

    def name(self, candidate: Candidate) -> str:
        return self.stages.problem.dataset.names[candidate.feature]

    def branch_names(self, candidate: Candidate) -> list[str]:
        """Of the first few branches."""
        words, feature = self.stages.words, candidate.feature
        if candidate.categories is not None:
            groups = candidate.categories[:MOST_TERMS]
            return [shorten(words.categories(feature, group), 36) for group in groups]
        if candidate.threshold is None:
            return [_("all")]
        threshold = words.threshold(feature, candidate.threshold)
        return [f"≤ {threshold}", f"> {threshold}"]

    def objection(self, candidate: Candidate) -> str:
        rules, reason = self.work.settings, candidate.ruled_out or ""
        least: float = rules.min_leaf
        if rules.algorithm == "c45" and candidate.categories is None:
            rows = candidate.sizes.sum(keepdims=True)
            least = np.max(rules.least_side(rows, len(self.work.counts)))
        elif reason == "too_few_rows" and rules.least_branch > rules.min_leaf:
            reason, least = "too_few_branches", rules.least_branch
        mean, minimum = score_text(self.work.mean_gain or 0), number(rules.min_gain)
        return _(
            OBJECTIONS[reason],
            rows=row_count(least),
            minimum=minimum,
            gain=_net_gain(candidate),
            mean=mean,
        )


def worksheet_at(stages: Stages, node: int) -> NodeWorksheet:
    problem, own = stages.problem, stages.grown.own.get(node)
    work = worksheet(stages.tree, problem.X_train, problem.y_train, node)
    tried = work.try_split(own.feature, own.threshold, own.left) if own else None
    return NodeWorksheet(stages, work, tried)


def score_text(value: float) -> str:
    """To three places, unless that would print a small gain as none."""
    return number(value, 2) if NO_GAIN <= value < 0.0005 else fixed(value)


def _net_gain(candidate: Candidate) -> str:
    if not candidate.penalty:
        return score_text(candidate.gain)
    net = score_text(candidate.penalised_gain)
    return f"{score_text(candidate.gain)} − {fixed(candidate.penalty)} = {net}"


def mix(counts: Floats) -> str:
    return ":".join(map(amount, counts[:MOST_TERMS].tolist())) + ":…" * (len(counts) > MOST_TERMS)


def introduction(sheet: NodeWorksheet) -> str:
    work, whole, classes = sheet.work, sheet.work.counts, sheet.stages.problem.dataset.classes
    held = [
        # Translators: so many rows of a class.
        _("{count} {name}", count=amount(whole[code]), name=quoted(classes[code]))
        for code in np.flatnonzero(whole)
    ]
    opening = _("Node 1, the root, holds {rows}: entropy {entropy}, Gini {gini}.")
    if work.node:
        opening = _("Node {node}, where {rule}, holds {rows}: entropy {entropy}, Gini {gini}.")
    opening = opening.format(
        node=f"{work.node + 1:,}",
        rule=shorten(sheet.stages.words.rule(work.node), 600),
        rows=listed(held, quote=False, most=len(held)),
        entropy=fixed(float(entropy(whole))),
        gini=fixed(float(gini(whole))),
    )
    if sheet.own:
        return sentences(opening, _own_choice(sheet, sheet.own), _gaps(sheet.own))
    if work.stop or (best := sheet.best) is None:
        return sentences(opening, _(STOPS[work.stop or "no_candidate"]))
    name, value = quoted(sheet.name(best)), score_text(sheet.score(best))
    wins = _(
        "{name} wins, with a {score} of {value}.", name=name, score=sheet.score_name, value=value
    )
    ties = ""
    if tied := [sheet.name(each) for each in work.candidates if each.tied]:
        ties = _("It ties with {names}; a tie goes to the leftmost column.", names=listed(tied[1:]))
    return sentences(opening, wins, ties, _gaps(best))


def _gaps(split: Candidate) -> str:
    if not split.missing.any():
        return ""
    return _(
        "Its column is missing in {rows}, so the split is scored on the others. The diagram's "
        "impurities differ, because there each branch also gets a share of those rows.",
        rows=row_count(split.missing.sum()),
    )


def _own_choice(sheet: NodeWorksheet, own: Candidate) -> str:
    said = _(
        "You chose {question}, with a {score} of {value}.",
        question=quoted(sheet.stages.words.question(sheet.work.node)),
        score=sheet.score_name,
        value=score_text(sheet.score(own)),
    )
    if (best := sheet.best) is None:
        return sentences(said, _("The algorithm's rules allow no split here."))
    if sheet.breaks_a_tie:
        rival = _("That ties with {name}, which the algorithm takes as the leftmost column.")
    else:
        rival = _("The algorithm's best is {value}, on {name}.")
    value = score_text(sheet.score(best))
    return sentences(said, rival.format(name=quoted(sheet.name(best)), value=value))


def mean_gain_note(sheet: NodeWorksheet) -> str:
    """Which columns make C4.5's mean gain."""
    counted = [each for each in sheet.work.candidates if each.in_mean]
    if not counted:
        return ""
    gains = [f"{quoted(sheet.name(each))} ({_net_gain(each)})" for each in counted]
    return _(
        "C4.5 takes a penalty, log₂(thresholds) / rows, off the gain of a number column, and rules "
        "out gains below the mean. Here the mean, {mean}, is that of {gains}.",
        mean=score_text(sheet.work.mean_gain or 0),
        gains=listed(gains, False, MOST_COLUMNS),
    )
