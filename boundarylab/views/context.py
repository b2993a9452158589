"""What a view is given besides its data: the settings, and a memory for its results."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from boundarylab.figures.packing import pack_scene
from boundarylab.figures.scene import Scene, only

from .blocks import Block, Control, Picture, Tabs, Toolbar, guarded
from .memory import Memory, Name, Runner
from .settings import Choice, Playhead, Setting
from .work import Change, Work

T = TypeVar("T")
OnPick = Callable[..., Change]


@dataclass
class Context:
    """Lasts for one call of a view. It reads `work` and never changes it."""

    work: Work
    memory: Memory = field(default_factory=Memory)
    runner: Runner = field(default_factory=Runner)
    panels: tuple[str, ...] = ()  # the only ones that a lesson shows
    skips_tabs: bool = False  # while a slider is held, and they are out of sight
    shown: Sequence[Block] = ()  # the screen's blocks so far, nested ones too
    # What the view has used.
    address: dict[str, str] = field(default_factory=dict)
    ignored: dict[str, Setting[Any]] = field(default_factory=dict)  # their values do not fit
    stories: dict[str, str] = field(default_factory=dict)  # by playhead
    remembered: set[Name] = field(default_factory=set)
    has_advanced: bool = False  # by a result of `remember_soon`
    unfinished: bool = False

    def is_set(self, setting: Setting[Any]) -> bool:
        return self.work.store.text(setting) is not None and setting.name not in self.ignored

    def get(self, setting: Setting[T]) -> T:
        """A setting's value, whether or not its control is shown. It goes into the address."""
        value = setting.default
        if self.is_set(setting):
            try:
                value = setting.parse(self.work.store.text(setting) or "")
            except ValueError:
                self.ignored[setting.name] = setting
        wanted = {"always": True, "once set": self.is_set(setting), "never": False}
        if value is not None and wanted[setting.in_links]:
            self.address[setting.name] = setting.spell(value)
        return value

    def remember(self, work: Callable[..., T], *arguments: Any, slot: str = "") -> T:
        """`work(*arguments)`, or its last result if the arguments are equal to the last ones.

        Arguments are small values, or objects that compare by identity; never bare arrays. Only
        the latest result is kept for each function and `slot`. If `work` takes `progress`, it is
        given a callback, which abandons it as soon as a control moves. If it takes `executor`, it
        is given one when the job is large, and `spare_core` when it is small and one is idle.
        """
        name = (work.__module__, work.__qualname__, slot)
        self.remembered.add(name)
        return self.memory.recall(name, work, arguments, self.runner)

    def remember_soon(self, work: Callable[..., T], *arguments: Any, slot: str = "") -> T | None:
        """The same, or None if the visitor should first see what is ready. The view is then called
        again, and gets further."""
        name = (work.__module__, work.__qualname__, slot)
        if not self.memory.holds(name, arguments):
            self.unfinished = self.has_advanced and self.runner.is_overdue
            if self.unfinished:
                return None
            self.has_advanced = True
        return self.remember(work, *arguments, slot=slot)

    def need(self, size: float) -> None:
        """Say how many more bytes the results from here on will take, before computing them."""
        self.runner.need(int(size))

    def control(self, setting: Setting[Any], **options: Any) -> Control:
        return Control(setting, self.get(setting), **options)

    def toolbar(
        self, *shown: Setting[Any] | Block, more: Sequence[Setting[Any]] = (), key: str = "main"
    ) -> Toolbar:
        blocks = [each if isinstance(each, Block) else self.control(each) for each in shown]
        return Toolbar(blocks, [self.control(each) for each in more], key)

    def tabs(self, setting: Choice, **contents: Iterable[Block]) -> Tabs:
        """Each option's content is a generator, so only the open tab is computed."""
        control = self.control(setting)
        inside = () if self.skips_tabs else contents[control.value]
        return Tabs(control, list(guarded(inside, "warning")))

    def show(self, scene: Scene, name: str, on_pick: OnPick | None = None) -> Picture:
        """A scene that stands still."""
        scene = self._narrowed(scene, name)
        return Picture(name, scene, *self.remember(_packed, scene, slot=name), on_pick=on_pick)

    def play(self, scene: Scene, playhead: Playhead, on_pick: OnPick | None = None) -> Picture:
        name, store = playhead.name, self.work.store
        scene = self._narrowed(scene, name)
        packed, digest = self.remember(_packed, scene, slot=name)
        story = self.stories[name] = scene.story or digest
        is_stale = not playhead.sticky and store.stories.get((store.page, name), story) != story
        value = None if is_stale else self.get(playhead)
        frame = scene.axis.frame_at(value)
        return Picture(name, scene, packed, digest, frame, playhead, value is not None, on_pick)

    def _narrowed(self, scene: Scene, name: str) -> Scene:
        return self.remember(only, scene, self.panels, slot=name) if self.panels else scene


def _packed(scene: Scene) -> tuple[bytes, str]:
    packed = pack_scene(scene)
    return packed, hashlib.sha256(packed).hexdigest()[:16]
