"""The tabs under the main picture."""

import streamlit as st

from boundarylab.figures.plane import Plane
from boundarylab.locale.formats import counted
from boundarylab.takeaway import ShownLogistic, show_takeaway
from boundarylab.ui import text
from boundarylab.ui.memory import remember
from boundarylab.ui.player import show

from . import narration, settings
from .imbalance import side_by_side
from .model import Costs, Model
from .reliability import reliability
from .remedies import try_remedies
from .resampling import resampling


def show_scores(model: Model, costs: Costs, frame: int) -> None:
    problem = model.problem
    rows = counted(len(problem.judged), f"{problem.judged_on} row")
    caption = f"{rows}, at threshold {narration.cut(model.thresholds[frame])}"
    text.table(*narration.rate_rows(model, frame), caption=caption, text_columns=(0, 4, 5))
    with st.container(horizontal=True, gap="large", vertical_alignment="center"):
        with st.container(width="content"):
            text.table(*narration.cost_rows(model, costs, frame), caption=f"The cost on {rows}")
        if costs.best is not None:
            st.button(
                "Go to the best threshold",
                disabled=frame == costs.best,
                on_click=settings.THRESHOLD.set,
                args=(float(model.thresholds[costs.best]),),
            )
    text.say_all([narration.theory(model, costs), narration.method(model)])


def show_calibration(model: Model) -> None:
    bins = settings.choose_bins(model.problem)
    show(remember(reliability, model, bins == "rows"), "calibration")


def show_imbalance(model: Model) -> None:
    show(remember(side_by_side, remember(try_remedies, model)), "imbalance")
    text.say(narration.method(model), "small")


def show_resampling(model: Model, plane: Plane) -> None:
    show(remember(resampling, remember(try_remedies, model), plane.columns), "resampling")


def show_model(model: Model, frame: int) -> None:
    show_takeaway(
        ShownLogistic(
            model.prepared,
            model.fit.coefficients,
            l2=model.l2,
            optimum=model.fit.stop == "converged",
            threshold=float(model.thresholds[frame]),
        )
    )
