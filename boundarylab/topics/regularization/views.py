"""The tabs under the timeline."""

import streamlit as st

from boundarylab import takeaway
from boundarylab.errors import DataError
from boundarylab.figures.plane import Plane
from boundarylab.locale.formats import number
from boundarylab.ui import layout, text
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from boundarylab.ui.visit import visit

from . import results, settings
from .geometry import geometry, two_class_task
from .sharpen import sharpen
from .study import Study, Terms


def show_results(studies: tuple[Study, ...], frame: int) -> None:
    study = _choose_one(studies)
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        with st.container(width="content"):
            text.table(*results.choices(study, frame), strong=[0])
        if study.validation and visit().lesson is None:
            targets = study.path.strengths[[study.home, study.validation.one_standard_error]]
            best, simplest = targets.tolist()
            with st.container(width="content"):
                # Left unset, λ follows the first model's best as other controls change.
                if study is studies[0]:
                    st.button("Go to the best λ", on_click=settings.STRENGTH.clear)
                else:
                    st.button("Go to the best λ", on_click=settings.STRENGTH.set, args=(best,))
                st.button("Go to the 1 SE λ", on_click=settings.STRENGTH.set, args=(simplest,))
    text.say(results.objective(study, frame))
    header, rows = results.survivors(study, frame)
    caption = results.survivors_caption(study, frame)
    text.table(header, rows, caption=caption, text_columns=range(len(header) - 2))
    text.say_all(results.method(study))


def show_geometry(terms: Terms) -> None:
    task = remember(two_class_task, terms)
    names = dict(enumerate(task.names))
    first = settings.FIRST.but(names=names, default=task.usual[0])
    across = first.get()
    second = settings.SECOND.but(
        names={j: name for j, name in names.items() if j != across},
        default=next(j for j in reversed(task.usual) if j != across),
    )
    layout.controls(first, second, key="geometry")
    play(remember(geometry, task, across, second.get()), settings.PAIR_STRENGTH)


def show_sharpen(studies: tuple[Study, ...], frame: int, plane: Plane) -> None:
    play(remember(sharpen, _choose_one(studies), frame, plane), settings.FACTOR)


def show_takeaway(studies: tuple[Study, ...], frame: int) -> None:
    study = _choose_one(studies)
    if study.terms.noise.size:
        raise DataError("New rows have no noise columns. Set them to 0 to take this model away.")
    strength, ratio = float(study.path.strengths[frame]), study.path.l1_ratio
    model = takeaway.ShownLogistic(
        study.terms.prepared,
        study.path.coefficients[frame],
        l1=strength * ratio,
        l2=strength * (1 - ratio),
        about=f"with the {study.name} penalty at λ = {number(strength, 3)}",
    )
    takeaway.show_takeaway(model)


def _choose_one(studies: tuple[Study, ...]) -> Study:
    if len(studies) == 1:
        return studies[0]
    layout.controls(settings.TAKEN, key="model")
    return studies[list(settings.TAKEN.options).index(settings.TAKEN.get())]
