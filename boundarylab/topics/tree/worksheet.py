"""A node's worksheet in words and tables: every candidate, and the arithmetic of one."""

from dataclasses import dataclass

import numpy as np

from boundarylab.figures.scene import TablePanel
from boundarylab.figures.tree_words import amount, row_count
from boundarylab.locale import N_, _
from boundarylab.locale.formats import fixed, listed, number, quoted, sentences, shorten
from boundarylab.views.blocks import TextTable
from engine.arrays import Floats
from engine.trees import Candidate, Worksheet, entropy, gini, worksheet

from .stages import Stages

MOST_COLUMNS = 40
FEW_COLUMNS = 4  # leave room beside the diagram for more of the arithmetic
MOST_TERMS = 6
NO_GAIN = 1e-6  # less is rounding error
SCORE_NAMES = {"gain": N_("gain"), "gain_ratio": N_("gain ratio"), "gini_gain": N_("Gini gain")}
HEADINGS = {
    "entropy": N_("entropy"),
    "conditional_entropy": N_("conditional\nentropy"),
    "gain": N_("gain"),
    "penalty": N_("C4.5's\npenalty"),
    "split_information": N_("split\ninformation"),
    "gain_ratio": N_("gain\nratio"),
    "gini": N_("Gini\nafter"),
    "gini_gain": N_("Gini\ngain"),
}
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

    @property
    def score_name(self) -> str:
        return _(SCORE_NAMES[self.work.score])

    @property
    def best(self) -> Candidate | None:
        return None if self.work.winner is None else self.work.candidates[self.work.winner]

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
            least = np.max(
                rules.least_side(candidate.sizes.sum(keepdims=True), len(self.work.counts))
            )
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
    problem = stages.problem
    return NodeWorksheet(stages, worksheet(stages.tree, problem.X_train, problem.y_train, node))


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
    held = [f"{amount(whole[code])} {quoted(classes[code])}" for code in np.flatnonzero(whole)]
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
    if work.stop or (best := sheet.best) is None:
        return sentences(opening, _(STOPS[work.stop or "no_candidate"]))
    name, value = quoted(sheet.name(best)), score_text(sheet.score(best))
    parts = [
        _("{name} wins, with a {score} of {value}.", name=name, score=sheet.score_name, value=value)
    ]
    if tied := [sheet.name(each) for each in work.candidates if each.tied]:
        parts.append(
            _("It ties with {names}; a tie goes to the leftmost column.", names=listed(tied[1:]))
        )
    if best.missing.any():
        gaps = _(
            "It is missing in {rows}, so the split is scored on the others. The diagram's "
            "impurities differ, because there each branch also gets a share of those rows.",
            rows=row_count(best.missing.sum()),
        )
        parts.append(gaps)
    return sentences(opening, *parts)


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


def _listed_candidates(sheet: NodeWorksheet) -> list[Candidate]:
    """The winner, then the others by score, then those that are ruled out."""
    return sorted(
        sheet.work.candidates,
        key=lambda each: (
            each is not sheet.best,
            bool(each.ruled_out),
            -round(sheet.score(each), 9),
        ),
    )[:MOST_COLUMNS]


def _verdict(sheet: NodeWorksheet, candidate: Candidate) -> str:
    if candidate.ruled_out:
        return _("ruled out")
    if candidate is not sheet.best:
        return _("ties") if candidate.tied else ""
    return _("would win") if sheet.work.stop else _("wins the tie") if candidate.tied else _("wins")


def candidate_table(sheet: NodeWorksheet) -> TextTable:
    candidates, classes = _listed_candidates(sheet), sheet.stages.problem.dataset.classes
    has_penalty = any(each.penalty for each in candidates)
    columns = [name for name in HEADINGS if name != "penalty" or has_penalty]

    def row(candidate: Candidate) -> list[str]:
        pairs = zip(sheet.branch_names(candidate), candidate.counts, strict=False)
        branches = [f"{name} ({mix(counts)})" for name, counts in pairs]
        if len(candidate.counts) > MOST_TERMS:
            branches.append(_("{count} more", count=len(candidate.counts) - MOST_TERMS))
        if candidate.missing.any():
            branches.append(_("missing ({counts})", counts=mix(candidate.missing)))
        verdict = _verdict(sheet, candidate)
        if candidate.ruled_out:
            verdict = sentences(_("Ruled out."), sheet.objection(candidate))
        split = ", ".join(each.replace(" ", "\xa0") for each in branches)
        values = [score_text(getattr(candidate, name)) for name in columns]
        return [shorten(sheet.name(candidate), 40), split, *values, verdict]

    order = ":".join(shorten(name, 12) for name in classes[:MOST_TERMS])
    header = [_("column"), _("its best branches ({classes})", classes=order)]
    header += [*(_(HEADINGS[name]) for name in columns), _("verdict")]
    parts = [
        _(
            "Each column's best split. Of those allowed, the highest {score} wins.",
            score=sheet.score_name,
        )
    ]
    if len(candidates) < (total := len(sheet.work.candidates)):
        parts.append(_("{shown} of {total} are listed.", shown=len(candidates), total=total))
    if any(each.missing.any() for each in candidates):
        parts.append(
            _(
                "Where values are missing, impurities are of the known rows, and gains are scaled "
                "by their share."
            )
        )
    won = [i for i, each in enumerate(candidates) if each is sheet.best]
    rows, texts = [row(each) for each in candidates], (0, 1, len(header) - 1)
    return TextTable(
        header,
        rows,
        caption=sentences(*parts),
        text_columns=texts,
        strong=won,
        is_partial=len(candidates) < total,
    )


def score_panel(sheet: NodeWorksheet) -> TablePanel:
    """The worksheet in brief, to stand beside the diagram."""
    work, words, rows = sheet.work, sheet.stages.words, []
    for each in _listed_candidates(sheet):
        question = words.brief_names[sheet.name(each)]
        if each.threshold is not None:
            question += f" ≤\xa0{words.threshold(each.feature, each.threshold)}"
        rows.append([question, score_text(sheet.score(each)), _verdict(sheet, each)])
    note = _(STOPS[work.stop]) if work.stop else ""
    if sheet.best and not work.stop:
        lines = working(sheet, sheet.best)[-2 if len(rows) <= FEW_COLUMNS else -1 :]
        note = sentences(*(f"{name} {value}." for name, value in lines))
    strongest = max(work.candidates, key=sheet.score)
    if strongest.ruled_out and not work.stop:
        barred = _("{name} is ruled out.", name=quoted(sheet.name(strongest)))
        note = sentences(barred, sheet.objection(strongest))
    title = _("Node {node}: each column's {score}", node=work.node + 1, score=sheet.score_name)
    if work.stop == "pure":
        title, rows, note = _("Node {node}", node=work.node + 1), [[introduction(sheet)]], ""
    is_partial = work.stop != "pure" and len(work.candidates) > len(rows)
    return TablePanel(
        title, rows, header=False, is_partial=is_partial, note=note, name="candidates"
    )


def working_table(sheet: NodeWorksheet, candidate: Candidate) -> TextTable:
    header = [quoted(sheet.name(candidate)), _("worked out")]
    return TextTable(header, working(sheet, candidate), text_columns=(0, 1))


def working(sheet: NodeWorksheet, candidate: Candidate) -> list[tuple[str, str]]:
    """The arithmetic of a candidate's score, as lines of a name and what it equals."""
    by_gini, known = sheet.work.score == "gini_gain", candidate.counts.sum(axis=0)
    impurity, spelt = (gini, _gini_sum) if by_gini else (entropy, _entropy_sum)
    after = candidate.gini if by_gini else candidate.conditional_entropy
    gain = candidate.gini_gain if by_gini else candidate.gain
    has_gaps, rows, whole = (
        candidate.missing.any(),
        amount(known.sum()),
        amount(sheet.work.counts.sum()),
    )
    names = [_("known rows") if has_gaps else _("node"), *sheet.branch_names(candidate)]
    counts = [known, *candidate.counts[: MOST_TERMS + 1]]
    before, *each = values = [float(impurity(part)) if part.any() else 0.0 for part in counts]
    lines = [
        (f"{sheet.stages.words.measure}({name})", _is(spelt(part) if part.any() else "", value))
        for name, part, value in zip(names, counts, values, strict=False)
    ]
    pairs = zip(candidate.sizes, each, strict=False)
    terms = _sum([f"{amount(size)}/{rows} × {fixed(value)}" for size, value in pairs], "+")
    lines.append((_("Gini after") if by_gini else _("conditional entropy"), _is(terms, after)))
    fall = f"{fixed(before)} − {fixed(after)}"
    if has_gaps:
        fall = _("{known}/{rows} known × ({fall})", known=rows, rows=whole, fall=fall)
    lines.append((_("Gini gain") if by_gini else _("gain"), _is(fall, gain)))
    if sheet.work.score == "gain_ratio":
        top, information = score_text(gain), candidate.split_information
        if candidate.penalty:
            charge = _("log₂({count} thresholds) / {rows}", count=candidate.cuts, rows=whole)
            lines.append((_("penalty"), _is(charge, candidate.penalty)))
            top = f"({top} − {fixed(candidate.penalty)})"
        sizes = np.append(candidate.sizes, candidate.missing.sum())
        lines.append((_("split information"), _is(_entropy_sum(sizes), information)))
        ratio = f"{top} / {score_text(information)}" if information else ""
        lines.append((_("gain ratio"), _is(ratio, candidate.gain_ratio)))
    return lines


def _is(expression: str, value: float) -> str:
    return f"= {expression} = {score_text(value)}" if expression else f"= {score_text(value)}"


def _sum(terms: list[str], sign: str) -> str:
    return f" {sign} ".join(terms[:MOST_TERMS] + ["…"] * (len(terms) > MOST_TERMS))


def _shares(counts: Floats) -> list[str]:
    total = amount(counts.sum())
    return [f"{amount(count)}/{total}" for count in counts[counts > 0][: MOST_TERMS + 1]]


def _entropy_sum(counts: Floats) -> str:
    return "−" + _sum([f"{share} log₂({share})" for share in _shares(counts)], "−")


def _gini_sum(counts: Floats) -> str:
    return "1 − " + _sum([f"({share})²" for share in _shares(counts)], "−")
