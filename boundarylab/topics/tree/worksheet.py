"""A node's worksheet in words and tables: every candidate, and the arithmetic of one."""

from dataclasses import dataclass

import numpy as np

from boundarylab.figures.scene import Table
from boundarylab.figures.tree_diagram_words import amount, row_count
from boundarylab.locale.formats import fixed, listed, number, quoted, shorten
from engine.arrays import Floats
from engine.trees import Candidate, Worksheet, conditions, entropy, gini, worksheet

from .training import Grown

MOST_COLUMNS = 40
MOST_TERMS = 6
SCORE_NAMES = {"gain": "gain", "gain_ratio": "gain ratio", "gini_gain": "Gini gain"}
STOPS = {
    "pure": "It is a leaf because its rows are all of one class.",
    "max_depth": "It is a leaf because it lies at the greatest depth allowed.",
    "too_few_rows": "It is a leaf because it has too few rows to fill two branches.",
    "no_candidate": "It is a leaf because every candidate is ruled out.",
    "cut_back": "It is a leaf because the tree has as many leaves as are allowed.",
}


@dataclass(frozen=True, eq=False)
class Sheet:
    grown: Grown
    work: Worksheet

    @property
    def score_name(self) -> str:
        return SCORE_NAMES[self.work.score]

    @property
    def best(self) -> Candidate | None:
        return None if self.work.winner is None else self.work.candidates[self.work.winner]

    def score(self, candidate: Candidate) -> float:
        return float(getattr(candidate, self.work.score))

    def name(self, candidate: Candidate) -> str:
        return self.grown.problem.dataset.features[candidate.feature].name

    def branch_names(self, candidate: Candidate) -> list[str]:
        """Of the first few branches."""
        words, feature = self.grown.words, candidate.feature
        if candidate.categories is not None:
            groups = candidate.categories[:MOST_TERMS]
            return [shorten(words.categories(feature, group), 36) for group in groups]
        if candidate.threshold is None:
            return ["all"]
        threshold = words.threshold(feature, candidate.threshold)
        return [f"≤ {threshold}", f"> {threshold}"]

    def objection(self, candidate: Candidate) -> str:
        rules, rows = self.work.settings, amount(self.work.counts.sum())
        too_few = f"each branch needs {row_count(rules.min_leaf)}"
        if rules.algorithm == "c45" and candidate.categories is None:
            least = rules.least_side(candidate.sizes.sum(keepdims=True), len(self.work.counts))
            too_few = f"each side needs {row_count(float(np.max(least)))}"
        elif rules.least_branch > rules.min_leaf:
            too_few = f"two branches must hold {rules.least_branch} rows each"
        return {
            "one_value": "only one value here",
            "too_few_rows": too_few,
            "min_gain": f"it gains less than the least allowed, {number(rules.min_gain)}",
            "threshold_penalty": f"its gain is within the penalty log₂({candidate.cuts})/{rows}",
            "no_gain": "it gains nothing",
            "many_categories": "too many categories",
            "below_mean_gain": f"its gain is below the mean, {fixed(self.work.mean_gain or 0)}",
        }[candidate.ruled_out or ""]


def sheet_at(grown: Grown, node: int) -> Sheet:
    return Sheet(grown, worksheet(grown.tree, grown.problem.X_train, grown.problem.y_train, node))


def node_name(grown: Grown, node: int) -> str:
    tree, words = grown.tree, grown.words
    place = shorten(words.branch(node), 44) if node else "the root"
    return f"{node + 1:,}. {place} ({row_count(tree.size[node])})"


def mix(counts: Floats) -> str:
    return ":".join(map(amount, counts[:MOST_TERMS].tolist())) + ":…" * (len(counts) > MOST_TERMS)


def introduction(sheet: Sheet) -> str:
    grown, work, whole = sheet.grown, sheet.work, sheet.work.counts
    classes = grown.problem.dataset.classes
    held = [f"{amount(whole[code])} {quoted(classes[code])}" for code in np.flatnonzero(whole)]
    where = " and ".join(map(grown.words.condition, conditions(grown.tree, work.node)))
    opening = (
        f"Node {work.node + 1:,}{f', where {where},' if where else ', the root,'} holds "
        f"{listed(held, quote=False)}: entropy {fixed(float(entropy(whole)))}, "
        f"Gini {fixed(float(gini(whole)))}."
    )
    if work.stop or sheet.best is None:
        return f"{opening} {STOPS[work.stop or 'no_candidate']}"
    verdict = (
        f"{quoted(sheet.name(sheet.best))} wins, with a {sheet.score_name} of "
        f"{fixed(sheet.score(sheet.best))}."
    )
    if tied := [sheet.name(each) for each in work.candidates if each.tied]:
        verdict += f" It ties with {listed(tied[1:])}; a tie goes to the leftmost column."
    return f"{opening} {verdict}"


def listed_candidates(sheet: Sheet) -> list[Candidate]:
    """In the columns' order; of very many, the best."""
    ranked = sorted(
        sheet.work.candidates, key=lambda each: (each is not sheet.best, -sheet.score(each))
    )
    return sorted(ranked[:MOST_COLUMNS], key=lambda each: each.feature)


def candidate_table(sheet: Sheet) -> tuple[list[str], list[list[str]], list[int]]:
    """The header, the rows, and which of them won."""
    candidates, classes = listed_candidates(sheet), sheet.grown.problem.dataset.classes
    order = ":".join(shorten(name, 12) for name in classes[:MOST_TERMS])
    columns = {
        "entropy": "entropy",
        "conditional\nentropy": "conditional_entropy",
        "gain": "gain",
        "C4.5's\npenalty": "penalty",
        "split\ninformation": "split_information",
        "gain\nratio": "gain_ratio",
        "Gini\nafter": "gini",
        "Gini\ngain": "gini_gain",
    }
    if not any(each.penalty for each in candidates):
        del columns["C4.5's\npenalty"]

    def row(candidate: Candidate) -> list[str]:
        pairs = zip(sheet.branch_names(candidate), candidate.counts, strict=False)
        branches = [f"{name} ({mix(counts)})" for name, counts in pairs]
        if len(candidate.counts) > MOST_TERMS:
            branches.append(f"{len(candidate.counts) - MOST_TERMS:,} more")
        if candidate.missing.any():
            branches.append(f"missing ({mix(candidate.missing)})")
        verdict = "ties" if candidate.tied else ""
        if candidate is sheet.best:
            verdict = "would win" if sheet.work.stop else "wins the tie" if verdict else "wins"
        if candidate.ruled_out:
            verdict = f"out: {sheet.objection(candidate)}"
        values = [fixed(getattr(candidate, name)) for name in columns.values()]
        return [
            shorten(sheet.name(candidate), 40),
            ", ".join(each.replace(" ", "\xa0") for each in branches),
            *values,
            verdict,
        ]

    header = ["column", f"its best branches ({order})", *columns, "verdict"]
    won = [i for i, each in enumerate(candidates) if each is sheet.best]
    return header, [row(each) for each in candidates], won


def score_panel(sheet: Sheet) -> Table:
    """The worksheet in brief, to stand beside the diagram."""
    rows = [["", sheet.score_name, ""]]
    for each in listed_candidates(sheet):
        verdict = "wins" if each is sheet.best and not sheet.work.stop else ""
        rows.append(
            [sheet.name(each), fixed(sheet.score(each)), "ruled out" if each.ruled_out else verdict]
        )
    place = f"node {sheet.work.node + 1:,}" if sheet.work.node else "the root"
    barred = [each for each in sheet.work.candidates if each.ruled_out]
    strongest = max(barred, key=sheet.score, default=None)
    note = (
        f"{shorten(sheet.name(strongest), 24)}: {sheet.objection(strongest)}." if strongest else ""
    )
    return Table(f"Candidates at {place}", rows, span=4, tall=1, note=note)


def working(sheet: Sheet, candidate: Candidate) -> list[tuple[str, str]]:
    """The arithmetic of a candidate's score, as lines of a name and what it equals."""
    by_gini, known = sheet.work.score == "gini_gain", candidate.counts.sum(axis=0)
    symbol, spelt = ("Gini", _gini_sum) if by_gini else ("H", _entropy_sum)
    before, each, after, gain = (
        (candidate.gini_before, candidate.branch_ginis, candidate.gini, candidate.gini_gain)
        if by_gini
        else (
            candidate.entropy,
            candidate.branch_entropies,
            candidate.conditional_entropy,
            candidate.gain,
        )
    )
    has_gaps, rows = candidate.missing.any(), amount(known.sum())
    lines = [(f"{symbol}({'known rows' if has_gaps else 'node'})", _is(spelt(known), before))]
    names = sheet.branch_names(candidate)
    for name, counts, value in zip(names, candidate.counts, each, strict=False):
        lines.append((f"{symbol}({name})", _is(spelt(counts) if counts.any() else "", value)))
    pairs = zip(candidate.sizes[: MOST_TERMS + 1], each, strict=False)
    terms = [f"{amount(size)}/{rows} × {fixed(value)}" for size, value in pairs]
    lines.append(("Gini after" if by_gini else "conditional entropy", _is(_sum(terms, "+"), after)))
    fall = f"{fixed(before)} − {fixed(after)}"
    if has_gaps:
        fall = f"{rows}/{amount(sheet.work.counts.sum())} known × ({fall})"
    lines.append(("Gini gain" if by_gini else "gain", _is(fall, gain)))
    if sheet.work.score == "gain_ratio":
        top, information = fixed(gain), candidate.split_information
        if candidate.penalty:
            charge = f"log₂({candidate.cuts:,} thresholds) / {amount(sheet.work.counts.sum())}"
            lines.append(("penalty", _is(charge, candidate.penalty)))
            top = f"({top} − {fixed(candidate.penalty)})"
        sizes = np.append(candidate.sizes, candidate.missing.sum())
        lines.append(("split information", _is(_entropy_sum(sizes), information)))
        ratio = f"{top} / {fixed(information)}" if information else ""
        lines.append(("gain ratio", _is(ratio, candidate.gain_ratio)))
    return lines


def _is(expression: str, value: float) -> str:
    return f"= {expression} = {fixed(value)}" if expression else f"= {fixed(value)}"


def _sum(terms: list[str], sign: str) -> str:
    return f" {sign} ".join(terms[:MOST_TERMS] + ["…"] * (len(terms) > MOST_TERMS))


def _shares(counts: Floats) -> list[str]:
    total = amount(counts.sum())
    return [f"{amount(count)}/{total}" for count in counts[counts > 0][: MOST_TERMS + 1]]


def _entropy_sum(counts: Floats) -> str:
    return "−" + _sum([f"{share} log₂({share})" for share in _shares(counts)], "−")


def _gini_sum(counts: Floats) -> str:
    return "1 − " + _sum([f"({share})²" for share in _shares(counts)], "−")
