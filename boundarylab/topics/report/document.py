"""Puts the report together from what the page shows, when its button is pressed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlencode

from boundarylab.choices.labelled import giveaway
from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted
from boundarylab.models.model import Model
from boundarylab.topics.data.findings import giveaway_sentence, pooled_categories
from boundarylab.views import data_settings as shared
from boundarylab.views.blocks import (
    Block,
    Blocks,
    Control,
    Download,
    Heading,
    Paragraph,
    Picture,
    Row,
    TextTable,
    Title,
    is_slider,
    notes,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.markup import page_of
from boundarylab.views.settings import Choice, Pick, Switch
from boundarylab.views.sliders import slider_spec

from .about_data import about_data
from .about_model import Scorecard, what_drives
from .verdicts import Verdict, fingerprint, kept_verdict

FEW_TEST_ROWS = 100
# The part on the data covers a table's settings, and the rest only change the picture.
OF_THE_DATA = {
    each.name
    for each in (shared.ROWS, shared.NOISE, shared.PREVALENCE, shared.SEED, shared.TEST_SHARE)
}


def report_offer(model: Model, data: Data, ctx: Context) -> Blocks:
    page = ctx.work.store.page
    report = Report(model, data, page, tuple(ctx.shown), ctx.address, kept_verdict(ctx))
    yield Heading(_("Report"))
    about = _(
        "One page to print or hand on: the data, the model, its scores and its caveats. The file "
        "contains the plotted rows."
    )
    name = f"{data.origin(page).name}-report.html"
    yield Row([Download(_("Report (HTML)"), name, report.html), Paragraph(about, "small")])


@dataclass(frozen=True, eq=False)
class Report:
    model: Model
    data: Data
    page: str
    shown: Sequence[Block]  # the sidebar, and the page above its tabs
    address: dict[str, str]
    verdict: Verdict | None

    def html(self) -> str:
        origin = self.data.origin(self.page)
        title = _("Report · {subject}", subject=origin.subject)
        return page_of(title, self.blocks(), origin, "report.css")

    def blocks(self) -> Blocks:
        model, scorecard = self.model, Scorecard(self.model)
        title = _("Predicting {target}", target=quoted(model.problem.dataset.target))
        yield Title(title, f"{self.data.name} · {date.today().isoformat()}")
        yield Paragraph(_("The model: {model}.", model=model.description))
        yield Paragraph(scorecard.summary(), "info")
        yield from scorecard.blocks()
        yield Heading(_("Caveats"))
        yield from map(Paragraph, dict.fromkeys(self._caveats()))
        for picture in [each for each in self.shown if isinstance(each, Picture)][:1]:
            yield Heading(_("The picture"))
            yield Picture(picture.name, picture.scene, b"", "", picture.frame)
        yield from what_drives(model)
        if self.verdict and self.verdict.fingerprint == fingerprint(model.problem):
            yield Heading(_("Compared with other models"))
            yield from self.verdict.blocks
        yield from about_data(model.problem, self.data)
        yield from self._settings()

    def _caveats(self) -> Iterable[str]:
        problem, labelled, roles = self.model.problem, self.data.labelled, self.data.roles
        found = giveaway(labelled, roles.of) if labelled and roles else None
        if found and found.name in problem.dataset.names:
            yield giveaway_sentence(found)
        yield from self.model.caveats
        yield from problem.notes
        if self.model.pools_categories:
            yield from pooled_categories(problem).values()
        original = self.data.plane.problem.dataset
        if made_up := [name for name in problem.dataset.names if name not in original.names]:
            yield _("The page added {names}, which the data does not have.", names=listed(made_up))
        if len(problem.dataset.y) > len(original.y):
            yield _("The page added an outlier to the training rows, which the data does not have.")
        if not len(problem.test):
            yield _(
                "No rows were held out for testing, so the scores are from the training rows. "
                "Expect worse on new rows."
            )
            return
        if len(problem.test) < FEW_TEST_ROWS:
            text = _("With only {rows}, the scores could be quite different on other rows.")
            yield text.format(rows=problem.scored_rows)
        yield _(
            "The scores hold only for new rows that resemble the test rows. If settings were "
            "chosen by watching the test scores, expect a little worse."
        )

    def _settings(self) -> Blocks:
        rows = [
            [_(each.setting.label), _as_shown(each)]
            for each in self.shown
            if isinstance(each, Control)
            and (not each.setting.shared or each.setting.name in OF_THE_DATA)
        ]
        yield Heading(_("Settings"))
        yield TextTable([_("setting"), _("value")], rows, text_columns=(0, 1))
        again = _("Made with Boundary Lab. With the same data, this link there repeats it:")
        yield notes([again, f"/{self.page}?{urlencode(self.address)}"])


def _as_shown(control: Control) -> str:
    """As the control shows it."""
    match control.setting:
        case Choice(options=options):
            return _(options[control.value])
        case Pick(names=names):
            return names[control.value]
        case Switch():
            return _("on") if control.value else _("off")
        case _ if is_slider(control):
            spec = slider_spec(control)
            return spec["labels"][spec["at"]]
    return control.setting.spell(control.value)
