"""A visit: the visitor's work, the page or lesson that they are on, and what it shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from boundarylab.lessons import LESSONS, Lesson
from boundarylab.lessons.focus import focused, offered_controls
from boundarylab.locale import _
from boundarylab.locale.formats import quoted, shorten
from boundarylab.topics import DATA_BOUND, FIRST_PAGE, PAGES
from boundarylab.views.blocks import (
    Block,
    Blocks,
    Button,
    Control,
    DrawingPad,
    PasteBox,
    Picture,
    Row,
    Share,
    Tabs,
    Title,
    guarded,
    key_of,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data, choose_data
from boundarylab.views.data_settings import DATA, PANEL, PRESENT
from boundarylab.views.memory import Memory, Runner
from boundarylab.views.page import Page
from boundarylab.views.sidebar import sidebar, source_control
from boundarylab.views.store import Store
from boundarylab.views.work import Work, assign

from .screen import Screen


def new_work(page: str = FIRST_PAGE) -> Work:
    return Work(Store(page), DATA_BOUND)


@dataclass(eq=False)
class Visit:
    work: Work = field(default_factory=new_work)
    lesson: Lesson | None = None
    memory: Memory = field(default_factory=Memory)
    notices: list[str] = field(default_factory=list)  # for the next screen
    operable: dict[str, Block] = field(default_factory=dict)  # of the latest screen, by key
    shown: tuple[str, str] = ("", "")  # the page and the dataset that `memory` is for
    link: tuple[str, Mapping[str, str]] = (FIRST_PAGE, {})  # the latest that was opened

    @property
    def page(self) -> Page:
        return PAGES[self.work.store.page]

    @property
    def path(self) -> str:
        return "/" if self.page.name == FIRST_PAGE else f"/{self.page.name}"

    def open(self, link: str) -> None:
        parts = urlsplit(link)
        if (page := parts.path.rstrip("/").rpartition("/")[2] or FIRST_PAGE) not in PAGES:
            raise ValueError(f"There is no page {parts.path!r}. The pages are {', '.join(PAGES)}.")
        self.go_to(page, dict(parse_qsl(parts.query, keep_blank_values=True)))

    def go_to(self, page: str, parameters: Mapping[str, str]) -> None:
        """Open a link. Without parameters, the page has the settings that it was left with."""
        parameters = {name.lower(): value for name, value in parameters.items()}
        self.link, self.work.store.page = (page, dict(parameters)), page
        if "lesson" in parameters:
            self.begin_lesson(parameters.pop("lesson"), parameters)
            return
        self.lesson = None
        if parameters:
            self.work.open_link(page, parameters)

    def move_to(self, page: str, parameters: Mapping[str, str]) -> None:
        """Follow the menu, Back or Forward, which change the page or the lesson and nothing else.

        Back and Forward bring an old address. Its settings are out of date, except in a lesson.
        """
        if "lesson" in parameters:
            if self.lesson is None or self.lesson.name != parameters["lesson"]:
                self.go_to(page, parameters)
            return
        if self.lesson and parameters:
            self.work.store.texts, self.work.before_lesson = self.work.before_lesson, {}
        self.go_to(page, {})

    def begin_lesson(self, name: str, parameters: Mapping[str, str]) -> None:
        """Open a lesson on its own page; `parameters` override its prepared state."""
        if self.lesson is None:
            self.work.before_lesson = self.work.store.copy().texts
        self.lesson = lesson = LESSONS.get(name.strip().lower())
        if lesson is None:
            notice = _(
                "There is no lesson called {name}. The Lessons page lists them all.",
                name=quoted(name),
            )
            self.notices.append(notice)
            return
        projector = {PRESENT.name: PRESENT.spell(self.work.store.get(PRESENT))}
        self.work.open_link(lesson.page, projector | lesson.settings | dict(parameters))

    def take_up(self, work: Work, lesson: Lesson | None = None) -> None:
        """Carry on with other work. Players start afresh, as they do for a link."""
        work.store.links_opened = self.work.store.links_opened + 1
        self.work, self.lesson, self.memory, self.operable = work, lesson, Memory(), {}

    def operate(self, block: Block, *given: Any) -> None:
        """Use a block. `given` is a control's new value, or the place of a click."""
        match block:
            case Tabs(control):
                self.operate(control, *given)
            case Control(setting, on_change=None):
                self.work.set(setting, *given)
            case Button(change=change):
                change(self.work)
            case (
                Control(on_change=action)
                | Picture(on_pick=action)
                | PasteBox(on_submit=action)
                | DrawingPad(on_draw=action)
            ) if action:
                action(*given)(self.work)

    def forget_results(self) -> None:
        self.memory.results, self.operable = {}, {}
        for upload in self.work.uploads:
            upload.forget_table()

    def rest(self, picture: Picture, frame: int) -> None:
        """The player has come to rest."""
        if picture.playhead and 0 <= frame < len(picture.scene.axis.values):
            value = float(picture.scene.axis.values[frame])
            self.work.store.write(picture.playhead, picture.playhead.spell(value))

    def show(self, runner: Runner | None = None) -> Screen:
        page, screen, runner = self.page, Screen(), runner or Runner()
        data, side = Data(""), []
        if page.dataset:
            self.work.settle(page.dataset, runner)
        # The live channel may change a setting meanwhile, so the view gets a copy.
        ctx = Context(replace(self.work, store=self.work.store.copy()), self.memory, runner)
        ctx.panels = tuple(self.lesson.panels) if self.lesson else ()
        ctx.shown = screen.shown
        projector = ctx.control(PRESENT)
        ctx.get(PANEL)
        if page.dataset:
            source = source_control(page.dataset, ctx)
            if source.value != self.shown[1]:
                self.memory.results.clear()
            data = choose_data(source.value, page.map_columns, ctx)
            side = sidebar(source, data, ctx)
            screen.origin = data.origin(page.name)

        def add(block: Block) -> Block:
            self.operable |= {key: each for each in block.walk() if (key := key_of(each))}
            return screen.add(block)

        def blocks() -> Blocks:
            body = guarded(page.view(data, ctx), "error")
            if lesson := self.lesson:
                everything = [*side, *body]
                screen.lesson_controls = [*offered_controls(lesson, everything), projector]
                for control in screen.lesson_controls:
                    add(control)
                yield from map(add, focused(lesson, everything[len(side) :]))
            else:
                yield add(_header(page, data, projector))
                yield from map(add, body)
            self._conclude(screen, data, ctx)

        screen.sidebar, screen.blocks = [] if self.lesson else list(map(add, side)), blocks()
        return screen

    def _conclude(self, screen: Screen, data: Data, ctx: Context) -> None:
        """Drop the values that the view had no use for, and write the address."""
        # A value that was set while the view ran has not been tried, so it must not be dropped.
        store = self.work.store if self.work.store.texts == ctx.work.store.texts else ctx.work.store
        self.operable = {key: each for each in screen.shown if (key := key_of(each))}
        screen.unfinished = ctx.unfinished
        screen.notices, self.notices = self.notices, []
        for setting in ctx.ignored.values():
            if setting.name in store.linked:
                screen.notices.append(
                    _(
                        "The link says {name}={value}, but {name} takes {accepted}. "
                        "The default is used instead.",
                        name=setting.name,
                        value=shorten(store.text(setting) or "", 40),
                        accepted=setting.accepts,
                    )
                )
            store.write(setting, None)
        own = store.texts.setdefault(store.page, {})
        for playhead, story in ctx.stories.items():
            store.stories[store.page, playhead] = story
            if playhead not in ctx.address:
                own.pop(playhead, None)
        screen.address = ({"lesson": self.lesson.name} if self.lesson else {}) | ctx.address
        if data.error:  # few settings were read, but a reload must not lose the link's others
            for name in sorted(store.linked & own.keys()):
                screen.address.setdefault(name, own[name])
        if self.shown[0] != store.page:
            self.memory.keep_only(ctx.remembered)
        self.shown = store.page, data.code or self.shown[1]


def _header(page: Page, data: Data, projector: Control) -> Row:
    blocks: list[Block] = [Title(_(page.title), _(page.question))]
    if page.suggests_dataset and page.dataset and data.code != page.dataset:
        label = _("Best seen on: {dataset}", dataset=_(DATA.options[page.dataset]))
        blocks.append(Button(label, assign((DATA, page.dataset)), icon="lightbulb", quiet=True))
    return Row([*blocks, Share(), projector], key="header")
