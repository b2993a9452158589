"""The tabs under the timeline."""

from dataclasses import replace

import streamlit as st

from boundarylab.figures.plane import Plane
from boundarylab.figures.scores import confusion_rows
from boundarylab.locale.formats import counted
from boundarylab.takeaway import ShownLogistic, show_takeaway
from boundarylab.ui import layout, text
from boundarylab.ui.data_settings import DATA
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from boundarylab.ui.visit import visit

from . import results, settings
from .derivation import derivation
from .lift import fit_lift, lift_scene
from .race import race_scene, run_race
from .training import Training


def show_results(training: Training, frame: int) -> None:
    problem = training.prepared.problem
    found = remember(results.results_at, training, frame)
    step = training.fit.history.steps[frame]
    with st.container(horizontal=True, gap="large"):
        with st.container(width="content"):
            caption = (
                f"{counted(len(problem.judged), f'{problem.judged_on} row')}, at step {step:,}"
            )
            text.table(*confusion_rows(found.confusion, problem.dataset.classes), caption=caption)
        with st.container(key="weights"):
            output = 0
            if problem.classes > 2:
                first = int(results.is_relative(training))
                names = dict(list(enumerate(problem.dataset.classes))[first:])
                output = settings.WEIGHTS_OF.but(names=names, default=first).control()
            caption = results.weights_caption(training, output)
            text.table(*results.weight_rows(training, found, output), caption=caption)
            text.say_all(results.weight_notes(training, found))


def show_race(training: Training, plane: Plane) -> None:
    layout.controls(settings.RACE_RATE, settings.RACE_EPOCHS, settings.RACE_BATCH, key="race")
    plan = replace(
        training.plan,
        solver="batch",
        rate=settings.RACE_RATE.get(),
        epochs=settings.RACE_EPOCHS.get(),
        batch_size=settings.RACE_BATCH.get(),
        tolerance=0.0,
    )
    racers = remember(run_race, training.prepared, plan)
    play(remember(race_scene, racers, plane), settings.RACE_ROWS)


def show_lift(plane: Plane) -> None:
    lift = remember(fit_lift, plane)
    height = settings.HEIGHT.but(default=lift.best_height)
    with st.container(horizontal=True, vertical_alignment="bottom", key="controls-lift"):
        chosen = height.control()
        for code in ("circles", "xor") if visit().lesson is None else ():
            st.button(f"Use {DATA.options[code]}", on_click=DATA.set, args=(code,))
    play(remember(lift_scene, lift, chosen), settings.LIFT)


def show_derivation(training: Training, frame: int) -> None:
    for line in derivation(training, frame):
        name, formula, worked = st.columns([1, 3, 5], vertical_alignment="center")
        with name:
            text.heading(line.name)
        formula.latex(line.formula, width="content")
        with worked:
            text.say(line.worked)


def show_model(training: Training, frame: int) -> None:
    fit, plan = training.fit, training.plan
    show_takeaway(
        ShownLogistic(
            training.prepared,
            fit.history.coefficients[frame],
            plan.multiclass,
            plan.l1,
            plan.l2,
            # A looser tolerance stops short of where scikit-learn arrives.
            optimum=training.is_optimum(frame) and plan.tolerance <= settings.TOLERANCE.default,
            about=f"at step {fit.history.steps[frame]:,}",
        )
    )
