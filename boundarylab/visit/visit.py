"""A visit: the visitor's work, the page or lesson that they are on, and what it shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from boundarylab.lessons import LESSONS, Lesson
from boundarylab.lessons.focus import focused, offered_controls
from boundarylab.locale import _
from boundarylab.locale.formats import quoted, shorten
from boundarylab.topics import DATA_BOUND, FIRST_PAGE, PAGES
from boundarylab.views.blocks import Block, Blocks, Button, Control, Picture, Row, Title, guarded
from boundarylab.views.context import Context
from boundarylab.views.data import Data, choose_data
from boundarylab.views.data_settings import DATA, PRESENT
from boundarylab.views.memory import Memory
from boundarylab.views.page import Page
from boundarylab.views.sidebar import sidebar, source_control
from boundarylab.views.store import Store
from boundarylab.views.work import Work, assign
from engine.arrays import Progress


@dataclass
class Screen:
    """`blocks` are computed as they are asked for; the last three fields are complete after."""

    sidebar: list[Block]
    blocks: Blocks
    lesson_controls: list[Control] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    address: dict[str, str] = field(default_factory=dict)

    @property
    def query(self) -> str:
        return urlencode(self.address)


@dataclass
class Visit:
    work: Work = field(default_factory=lambda: Work(Store(FIRST_PAGE), DATA_BOUND))
    lesson: Lesson | None = None
    memory: Memory = field(default_factory=Memory)
    notices: list[str] = field(default_factory=list)  # for the next screen
    shown: tuple[str, str] = ("", "")  # the page and the dataset that `memory` is for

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
        """Without parameters, the page has the settings that it was left with."""
        self.work.store.page = page
        if parameters or (self.lesson and self.lesson.page != page):
            self.lesson = None
        parameters = {name.lower(): value for name, value in parameters.items()}
        if "lesson" in parameters:
            self.begin_lesson(parameters.pop("lesson"), parameters)
        elif parameters:
            self.work.store.open_link(page, parameters)

    def begin_lesson(self, name: str, parameters: Mapping[str, str]) -> None:
        """Open a lesson on its own page; `parameters` override its prepared state."""
        self.lesson = lesson = LESSONS.get(name.strip().lower())
        if lesson is None:
            notice = _(
                "There is no lesson called {name}. The Lessons page lists them all.",
                name=quoted(name),
            )
            self.notices.append(notice)
            return
        projector = {PRESENT.name: PRESENT.spell(self.work.store.get(PRESENT))}
        self.work.store.open_link(lesson.page, projector | lesson.settings | dict(parameters))

    def leave_lesson(self) -> None:
        self.lesson = None

    def change(self, control: Control, value: Any) -> None:
        if control.on_change:
            control.on_change(value)(self.work)
        else:
            self.work.set(control.setting, value)

    def rest(self, picture: Picture, frame: int) -> None:
        """The player has come to rest."""
        if picture.playhead and 0 <= frame < len(picture.scene.axis.values):
            value = float(picture.scene.axis.values[frame])
            self.work.store.write(picture.playhead, picture.playhead.spell(value))

    def show(self, progress: Progress = lambda share: None) -> Screen:
        page, ctx = self.page, Context(self.work, self.memory, progress)
        projector = ctx.control(PRESENT)
        data, side = Data(""), []
        if page.dataset:
            self.work.settle(page.dataset)
            source = source_control(page.dataset, ctx)
            if source.value != self.shown[1]:
                self.memory.results.clear()
            data = choose_data(source.value, page.map_columns, ctx)
            side = sidebar(source, data, ctx)

        def blocks() -> Blocks:
            body = guarded(page.view(data, ctx), "error")
            if lesson := self.lesson:
                everything = [*side, *body]
                screen.lesson_controls = offered_controls(lesson, everything)
                yield from focused(lesson, everything[len(side) :])
            else:
                yield _header(page, data, projector)
                yield from body
            self._conclude(screen, data, ctx)

        screen = Screen([] if self.lesson else side, blocks())
        return screen

    def _conclude(self, screen: Screen, data: Data, ctx: Context) -> None:
        """Drop the values that the view had no use for, and write the address."""
        store = self.work.store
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
    return Row([*blocks, projector], key="header")
