"""The practice page: one numbered exercise, and variants to print."""

from functools import partial

from boundarylab.locale import N_, _
from boundarylab.views.blocks import Blocks, Button, Download, Expander, Paragraph, Practice
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page
from boundarylab.views.settings import Choice, Number, Switch
from boundarylab.views.work import assign

from .kinds import KINDS, variant, words
from .sheet import printable

KIND = Choice(
    "exercise",
    N_("Exercise"),
    N_("What to practise."),
    "entropy",
    {name: kind.title for name, kind in KINDS.items()},
)
NUMBER = Number(
    "number",
    N_("Exercise number"),
    N_("The same number gives everyone the same exercise."),
    1,
    1,
    9999,
    1,
    typed=True,
)
VARIANTS = Number(
    "variants",
    N_("Variants"),
    N_("How many to print, counting on from the number above."),
    10,
    1,
    100,
    1,
    typed=True,
    in_links="once set",
)
EVERY_KIND = Switch(
    "every_kind",
    N_("Every kind of exercise"),
    N_("Each variant gets one exercise of every kind."),
    False,
    in_links="once set",
)


def view(data: Data, ctx: Context) -> Blocks:
    kind, number = ctx.get(KIND), ctx.get(NUMBER)
    another = Button(_("Another one"), assign((NUMBER, number % NUMBER.high + 1)), icon="refresh")
    yield ctx.toolbar(KIND, NUMBER, another, key="practice")
    yield Practice(variant(kind, number), words())

    numbers = range(number, min(number + ctx.get(VARIANTS), NUMBER.high + 1))
    build = partial(printable, list(KINDS) if ctx.get(EVERY_KIND) else [kind], numbers)
    download = Download(_("Variants and key (HTML)"), "boundary-lab-exercises.html", build)
    note = _(
        "Numbers {first} to {last}. Each starts a new page, and the key comes last. Variant N is "
        "exercise N here, so its solution can be looked up.",
        first=str(numbers[0]),
        last=str(numbers[-1]),
    )
    blocks = [ctx.toolbar(VARIANTS, EVERY_KIND, download, key="print"), Paragraph(note, "small")]
    yield Expander(_("Print variants for a class"), "print", blocks)


PAGE = Page(
    "practice",
    N_("Practice"),
    N_("Practice"),
    N_("Work it out on paper, and check each step. Your answers stay in this browser."),
    view,
    settings=(KIND, NUMBER, VARIANTS, EVERY_KIND),
)
