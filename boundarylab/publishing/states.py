"""Every state that a lesson's controls can reach, each computed by the page's own view."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from boundarylab.errors import DataError
from boundarylab.limits import MAX_PUBLISHED_STATES
from boundarylab.locale import _
from boundarylab.locale.formats import joined, quoted
from boundarylab.views.blocks import Control, Picture, is_slider
from boundarylab.views.course import Lesson
from boundarylab.views.data_settings import DRAWN, UPLOAD
from boundarylab.views.settings import Choice, Number, Pick, Slider, Switch
from boundarylab.views.sliders import notches, slider_label
from boundarylab.views.store import EVERY_PAGE, Texts
from boundarylab.visit.screen import Screen
from boundarylab.visit.stages import Start, finished
from boundarylab.visit.visit import Visit


@dataclass(frozen=True)
class Move:
    control: Control
    options: dict[str, str]  # each value's label, by the text that links give it
    leads_to: list[int]  # a state for each option


def options_of(control: Control, lesson: Lesson) -> dict[str, str]:
    """Those that the lesson's `values` allow, and the one that it opens with."""
    setting: Any = control.setting
    narrowed = [
        setting.parse(t) for t in lesson.values.get(setting.name, ()) if setting.can_parse(t)
    ]
    opening = lesson.settings.get(setting.name, "")
    needed = [control.value, *([setting.parse(opening)] if setting.can_parse(opening) else [])]
    labels: Mapping[Any, str]
    match setting:
        case Number() | Slider() if narrowed or is_slider(control):
            values = sorted({*(narrowed or notches(setting)), *needed})
            labels = {each: slider_label(setting, each) for each in values}
        case Choice(options=options):
            labels = {code: _(options[code]) for code in options if code not in (UPLOAD, DRAWN)}
        case Pick(names=names):
            labels = {**names}
        case Switch():
            labels = {False: _("Off"), True: _("On")}
        case _ if narrowed:
            return {text: text for text in map(setting.spell, [*narrowed, *needed])}
        case _:
            raise DataError(
                _(
                    "In the lesson {title}, “{label}” can take any value. List those to publish, "
                    "under Edit or as values.{name} in its file.",
                    title=quoted(lesson.wording.title),
                    label=control.title or _(setting.label),
                    name=setting.name,
                )
            )
    wanted = [*narrowed, *needed] if narrowed else labels
    return {setting.spell(value): label for value, label in labels.items() if value in wanted}


def count_states(lesson: Lesson, controls: Sequence[Control], found: int = 0) -> int:
    """Raises DataError past the limit, saying which control to narrow."""
    counts = {each.setting.name: len(options_of(each, lesson)) for each in controls}
    if (count := max(math.prod(counts.values()), found)) <= MAX_PUBLISHED_STATES:
        return count
    labels = {each.setting.name: quoted(each.title or _(each.setting.label)) for each in controls}
    widest = max(counts, key=counts.__getitem__)
    raise DataError(
        _(
            "The controls of the lesson {title} reach {count} states, and {limit} can be "
            "published. Their values multiply: {counts}. Narrow {label}, under Edit or as "
            "values.{name} in its file, or drop a control.",
            title=quoted(lesson.wording.title),
            count=count,
            limit=MAX_PUBLISHED_STATES,
            counts=joined(
                _("{count} of {label}", count=counts[n], label=labels[n]) for n in counts
            ),
            label=labels[widest],
            name=widest,
        )
    )


def reachable(lesson: Lesson, visit: Visit, start: Start) -> Iterator[tuple[Screen, list[Move]]]:
    """In the order in which they are numbered, from the one that the lesson opens in."""
    opening = finished(visit, start)
    # A playhead starts afresh when a control moves.
    playheads = {b.name for b in opening.shown if isinstance(b, Picture) and not b.is_sticky}
    prepared = {name: text for name, text in lesson.settings.items() if name not in playheads}
    waiting = [_with_controls(prepared, opening)]
    numbers = {frozenset(waiting[0].items()): 0}
    for state, parameters in enumerate(waiting):  # it grows as states are found
        visit.work.open_link(lesson.page, parameters)
        screen = finished(visit, start) if state else opening
        here = _with_controls(parameters, screen)
        numbers.setdefault(frozenset(here.items()), state)
        moves = []
        for control in screen.lesson_controls:
            moves.append(move := Move(control, options_of(control, lesson), []))
            for text in move.options:
                is_same = text == control.setting.spell(control.value)
                there = here if is_same else _after(control, text, here, visit)
                move.leads_to.append(numbers.setdefault(frozenset(there.items()), len(waiting)))
                if move.leads_to[-1] == len(waiting):
                    waiting.append(there)
        count_states(lesson, screen.lesson_controls, len(waiting))
        yield screen, moves


def _after(control: Control, text: str, parameters: Texts, visit: Visit) -> Texts:
    """The parameters once the control has been used, which may change others than its own."""
    visit.work.open_link(visit.page.name, parameters)
    visit.operate(control, control.setting.parse(text))
    after = dict(parameters)
    for scope in (visit.work.store.texts[each] for each in (visit.page.name, EVERY_PAGE)):
        after = {
            name: each for name, each in after.items() if name in scope or name not in parameters
        }
        after |= scope.items() - parameters.items()
    return after


def _with_controls(parameters: Texts, screen: Screen) -> Texts:
    """Spelt out, so that a control that returns to its default returns to the same state."""
    plain = (each for each in screen.lesson_controls if not each.on_change)
    return parameters | {each.setting.name: each.setting.spell(each.value) for each in plain}
