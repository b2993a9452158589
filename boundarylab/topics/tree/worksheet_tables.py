"""A node's worksheet as tables: every column's best split, and the working of one."""

from collections.abc import Sequence
from typing import Any

from boundarylab.figures.scene import TablePanel
from boundarylab.locale import N_, _
from boundarylab.locale.formats import quoted, sentences, shorten
from boundarylab.views.blocks import TextTable
from engine.trees import Candidate

from .arithmetic import working
from .worksheet import MOST_COLUMNS, MOST_TERMS, STOPS, NodeWorksheet, introduction, mix, score_text

MOST_LISTED = 200  # rows of a table
FEW_COLUMNS = 4  # leave room beside the diagram for more of the arithmetic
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


def listing(
    header: Sequence[str], rows: list[list[str]], total: int, caption: str = "", **style: Any
) -> TextTable:
    """A table that says so if it holds only some of `total` rows."""
    is_partial = len(rows) < total
    part = _("{shown} of {total} are listed.", shown=len(rows), total=total) * is_partial
    return TextTable(header, rows, caption=sentences(caption, part), is_partial=is_partial, **style)


def _listed_candidates(sheet: NodeWorksheet) -> list[Candidate]:
    """A split made by hand, the winner, the others by score, and those that are ruled out."""
    candidates = list(sheet.work.candidates)
    if own := sheet.own:
        its = candidates[own.feature]
        is_same = (its.threshold, its.categories) == (own.threshold, own.categories)
        candidates = [own, *(each for each in candidates if not (is_same and each is its))]
    candidates.sort(key=lambda each: (bool(each.ruled_out), -round(sheet.score(each), 9)))
    candidates.sort(key=lambda each: (each is not sheet.own, each is not sheet.best))
    return candidates[:MOST_COLUMNS]


def _verdict(sheet: NodeWorksheet, candidate: Candidate) -> str:
    if candidate is sheet.own:
        return _("yours")
    if candidate.ruled_out:
        return _("ruled out")
    if candidate is not sheet.best:
        return _("ties") if candidate.tied else ""
    if sheet.work.stop or sheet.own:
        return _("would win")
    return _("wins the tie") if candidate.tied else _("wins")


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
        if candidate.ruled_out and candidate is not sheet.own:
            verdict = sentences(_("Ruled out."), sheet.objection(candidate))
        split = " | ".join(each.replace(" ", "\xa0") for each in branches)
        values = [score_text(getattr(candidate, name)) for name in columns]
        return [shorten(sheet.name(candidate), 40), split, *values, verdict]

    order = ":".join(shorten(name, 12) for name in classes[:MOST_TERMS])
    header = [_("column"), _("its best branches ({classes})", classes=order)]
    header += [*(_(HEADINGS[name]) for name in columns), _("verdict")]
    rule = _(
        "Each column's best split. Of those allowed, the highest {score} wins.",
        score=sheet.score_name,
    )
    gaps = _(
        "Where values are missing, impurities are of the known rows, and gains are scaled by "
        "their share."
    )
    caption = sentences(rule, gaps * any(each.missing.any() for each in candidates))
    won = [i for i, each in enumerate(candidates) if each is sheet.made]
    rows, texts = [row(each) for each in candidates], (0, 1, len(header) - 1)
    return listing(
        header, rows, len(sheet.work.candidates), caption, text_columns=texts, strong=won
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
    if sheet.made and not work.stop:
        lines = working(sheet, sheet.made)[-2 if len(rows) <= FEW_COLUMNS else -1 :]
        note = "\n".join(map(" ".join, lines))
    strongest = max(work.candidates, key=sheet.score)
    if strongest.ruled_out and not work.stop and not sheet.own:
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
