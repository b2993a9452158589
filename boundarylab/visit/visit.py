"""A visit: the visitor's work, the page or lesson that they are on, and what it shows."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from boundarylab.figures.messages import language
from boundarylab.lessons import BUILT_IN
from boundarylab.lessons.focus import focused, offered_controls
from boundarylab.locale import _, catalogue
from boundarylab.locale.formats import joined, quoted, shorten
from boundarylab.locale.languages import LANGUAGES, language_of, speaking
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
    SaveAsLesson,
    Share,
    Tabs,
    Title,
    guarded,
    key_of,
)
from boundarylab.views.context import Context
from boundarylab.views.course import Course, Lesson
from boundarylab.views.data import Data, choose_data
from boundarylab.views.data_settings import DATA, PANEL, PRESENT
from boundarylab.views.memory import Memory, Runner
from boundarylab.views.page import Page
from boundarylab.views.sidebar import sidebar, source_control
from boundarylab.views.store import Store
from boundarylab.views.work import Work, assign

from .screen import Screen

LANGUAGE = "lang"  # in links


def new_work(page: str = FIRST_PAGE, course: Course = BUILT_IN) -> Work:
    return Work(Store(page), DATA_BOUND, course=course)


@dataclass(eq=False)
class Visit:
    work: Work = field(default_factory=new_work)
    lesson: Lesson | None = None
    memory: Memory = field(default_factory=Memory)
    notices: list[str] = field(default_factory=list)  # for the next screen
    operable: dict[str, Block] = field(default_factory=dict)  # of the latest screen, by key
    shown: tuple[str, str] = ("", "")  # the page and the dataset that `memory` is for
    link: tuple[str, Mapping[str, str]] = (FIRST_PAGE, {})  # the latest that was opened
    browser_language: str = ""
    spoken: object = field(default_factory=catalogue)  # the language that `memory` is in

    @property
    def page(self) -> Page:
        return PAGES[self.work.store.page]

    @property
    def path(self) -> str:
        return "/" if self.page.name == FIRST_PAGE else f"/{self.page.name}"

    @property
    def language(self) -> str:
        return self.work.language or self.browser_language

    def speaking(self) -> AbstractContextManager[None]:
        """Whoever shows or operates the visit does so within this."""
        return speaking(self.language)

    def course_of(self, lesson: str) -> Course:
        """Links to built-in lessons also work on a server that has its own course."""
        courses = (self.work.preview, self.work.draft, self.work.course)
        return next((each for each in courses if lesson in each.lessons), BUILT_IN)

    def beside(self, lesson: Lesson, course: Course) -> "Visit":
        """Another visit, in which to try a lesson without disturbing this one."""
        work = new_work(course=self.work.course)
        if course is not work.course:
            work.draft = course  # so that its tables count as the visitor's own
        work.open_link(lesson.page, lesson.settings)
        return Visit(work, lesson)

    def open(self, link: str) -> None:
        parts = urlsplit(link)
        if (page := parts.path.rstrip("/").rpartition("/")[2] or FIRST_PAGE) not in PAGES:
            raise ValueError(f"There is no page {parts.path!r}. The pages are {', '.join(PAGES)}.")
        self.go_to(page, dict(parse_qsl(parts.query, keep_blank_values=True)))

    def go_to(self, page: str, parameters: Mapping[str, str]) -> None:
        """Open a link. Without parameters, the page has the settings that it was left with."""
        parameters = {name.lower(): value for name, value in parameters.items()}
        self.link, self.work.store.page = (page, dict(parameters)), page
        if LANGUAGE in parameters:
            self._fix_language(parameters.pop(LANGUAGE))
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
        parameters = {name: text for name, text in parameters.items() if name != LANGUAGE}
        if "lesson" in parameters:
            if self.lesson is None or self.lesson.name != parameters["lesson"]:
                self.go_to(page, parameters)
        elif self.lesson and parameters:
            self.return_to(page)
        else:
            self.go_to(page, {})

    def return_to(self, page: str) -> None:
        """With the data and the settings that the visitor had before any lesson."""
        if self.lesson:
            self.work.store.texts, self.work.before_lesson = self.work.before_lesson, {}
        self.go_to(page, {})

    def _fix_language(self, tag: str) -> None:
        self.work.language = language_of(tag) or self.work.language
        if not language_of(tag):
            with self.speaking():
                accepted = _("one of {codes}", codes=joined(LANGUAGES))
                self.notices.append(_ignored(LANGUAGE, tag, accepted))

    def begin_lesson(self, name: str, parameters: Mapping[str, str]) -> None:
        """Open a lesson on its own page; `parameters` override its prepared state."""
        if self.lesson is None:
            self.work.before_lesson = self.work.store.copy().texts
        name = name.strip().lower()
        self.lesson = lesson = self.course_of(name).lessons.get(name)
        if lesson is None:
            with self.speaking():
                notice = _(
                    "There is no lesson called {name}. The Lessons page lists them all.",
                    name=quoted(name),
                )
            self.notices.append(notice)
            return
        projector = {PRESENT.name: PRESENT.spell(self.work.store.get(PRESENT))}
        self.work.open_link(lesson.page, projector | lesson.settings | dict(parameters))

    def take_up(self, work: Work, lesson: str = "") -> None:
        """Carry on with other work. Players start afresh, as they do for a link."""
        work.store.links_opened = self.work.store.links_opened + 1
        work.course = self.work.course
        self.work, self.memory, self.operable = work, Memory(), {}
        self.lesson = self.course_of(lesson).lessons.get(lesson)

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

    def show(self, runner: Runner | None = None, skips_tabs: bool = False) -> Screen:
        page, screen, runner = self.page, Screen(), runner or Runner()
        data, side = Data(""), []
        if self.spoken is not catalogue():
            self.forget_results()
            self.memory.notes.clear()
            self.spoken = catalogue()
        if page.dataset:
            self.work.settle(page.dataset, runner)
        # The live channel may change a setting meanwhile, so the view gets a copy.
        ctx = Context(replace(self.work, store=self.work.store.copy()), self.memory, runner)
        ctx.panels = tuple(self.lesson.panels) if self.lesson else ()
        ctx.shown, ctx.skips_tabs = screen.shown, skips_tabs
        screen.switches = [*_language_buttons(), Share(), ctx.control(PRESENT)]
        ctx.get(PANEL)
        if page.dataset:
            source = source_control(page.dataset, ctx)
            if source.value != self.shown[1]:
                self.memory.results.clear()
            data = choose_data(source.value, page.map_columns, ctx)
            side = sidebar(page, source, data, ctx)
            screen.origin, screen.credit = data.origin(page.name), data.credit

        def add(block: Block) -> Block:
            self.operable |= {key: each for each in block.walk() if (key := key_of(each))}
            return screen.add(block)

        def blocks() -> Blocks:
            body = guarded(page.view(data, ctx), "error")
            if lesson := self.lesson:
                everything = [*side, *body]
                screen.lesson_controls = offered_controls(lesson, everything)
                for control in (*screen.lesson_controls, *screen.switches):
                    add(control)
                yield from map(add, focused(lesson, everything[len(side) :]))
            else:
                yield add(_header(page, data, screen.switches))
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
                text = store.text(setting) or ""
                screen.notices.append(_ignored(setting.name, text, setting.accepts))
            store.write(setting, None)
        own = store.texts.setdefault(store.page, {})
        for playhead, story in ctx.stories.items():
            store.stories[store.page, playhead] = story
            if playhead not in ctx.address:
                own.pop(playhead, None)
        screen.address = ({"lesson": self.lesson.name} if self.lesson else {}) | ctx.address
        if self.work.language:
            screen.address[LANGUAGE] = self.work.language
        if data.error:  # few settings were read, but a reload must not lose the link's others
            for name in sorted(store.linked & own.keys()):
                screen.address.setdefault(name, own[name])
        if self.shown[0] != store.page:
            self.memory.keep_only(ctx.remembered)
        self.shown = store.page, data.code or self.shown[1]


def _header(page: Page, data: Data, switches: list[Block]) -> Row:
    blocks: list[Block] = [Title(_(page.title), _(page.question))]
    if page.suggests_dataset and page.dataset and data.code != page.dataset:
        label = _("Best seen on: {dataset}", dataset=_(DATA.options[page.dataset]))
        blocks.append(Button(label, assign((DATA, page.dataset)), icon="lightbulb", quiet=True))
    blocks += [SaveAsLesson()] * bool(data.mapped)
    return Row([*blocks, *switches], key="header")


def _language_buttons() -> Blocks:
    """One for each of the other languages."""
    for code, name in LANGUAGES.items():
        if code != language_of(language()):
            yield Button(name, partial(_speak, code), icon="translate", key=code, quiet=True)


def _speak(code: str, work: Work) -> None:
    work.language = code
    work.store.stories.clear()  # the scenes change only in their words, so playheads stay


def _ignored(name: str, value: str, accepted: str) -> str:
    return _(
        "The link says {name}={value}, but {name} takes {accepted}. The default is used instead.",
        name=name,
        value=shorten(value, 40),
        accepted=accepted,
    )
