"""The arithmetic of one split, written out as a student would."""

import numpy as np

from boundarylab.figures.tree_words import amount
from boundarylab.locale import _
from boundarylab.locale.formats import fixed
from engine.arrays import Floats
from engine.trees import Candidate, entropy, gini

from .worksheet import MOST_TERMS, NodeWorksheet, score_text


def working(sheet: NodeWorksheet, candidate: Candidate) -> list[tuple[str, str]]:
    """The arithmetic of a candidate's score, as lines of a name and what it equals."""
    by_gini, known = sheet.work.score == "gini_gain", candidate.counts.sum(axis=0)
    impurity, spelt = (gini, _gini_sum) if by_gini else (entropy, _entropy_sum)
    after = candidate.gini if by_gini else candidate.conditional_entropy
    gain = candidate.gini_gain if by_gini else candidate.gain
    has_gaps = candidate.missing.any()
    rows, whole = amount(known.sum()), amount(sheet.work.counts.sum())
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
