"""The sidebar of every page: from the chosen data to a split problem and its map."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

import streamlit as st

from engine.slicing import telling_columns

from ..choices import Choices, build_dataset, default_choices, target_codes
from ..columns import Column, guess_target, profile_columns
from ..dataset import Dataset
from ..errors import DataError
from ..figures.plane import Plane
from ..pipeline import Problem, keep_columns, split
from ..sources import GENERATED, SAMPLES
from ..tables import Table
from ..wording import counted
from . import data_settings as settings
from . import text
from .memory import remember
from .upload import current_upload, uploader
from .visit import visit

FEWEST_ILL = 50  # so that the test rows hold a dozen, however rare the illness
TINY_TABLE = 19  # rows; textbook tables train on all of theirs, so the numbers match the book


def choose_data(default: str) -> Plane:
    """Show the sidebar. `default` is the page's dataset until the visitor has chosen one."""
    with st.sidebar if visit().lesson is None else nullcontext():
        code = _choose_source(default)
        table = st.session_state["table"] = None if code in GENERATED else _table(code)
        dataset = _generated(code) if table is None else _from_table(table)
        share = settings.TEST_SHARE.default * (len(dataset.y) > TINY_TABLE)
        if dataset.is_test is None:
            share = settings.TEST_SHARE.but(default=share).control()
        problem = remember(split, dataset, share / 100, settings.SEED.control())
        plane = _choose_map(problem)
        if visit().lesson is None:
            summary = f"{counted(len(problem.train), 'training row')}, {len(problem.test):,} test."
            credit = [f"Data: {SAMPLES[code].credit}"] if code in SAMPLES else []
            text.say_all([summary, *dataset.notes, *problem.notes, *credit])
    return plane


def current_table() -> Table | None:
    """The table behind the dataset that `choose_data` gave; None for generated or drawn points."""
    return st.session_state.get("table")


def suggest(code: str) -> Callable[[], None]:
    """A button for a page's header, which offers the dataset that shows its idea best."""

    def button() -> None:
        if settings.DATA.is_set and settings.DATA.get() != code:
            st.button(
                f"Best seen on: {settings.DATA.options[code]}",
                type="tertiary",
                icon=":material/lightbulb:",
                on_click=lambda: settings.DATA.set(code),
            )

    return button


def _choose_source(default: str) -> str:
    source = settings.DATA.but(default=default)
    tailored = (settings.ROWS, settings.TARGET, settings.FEATURES, settings.TEST_SHARE)
    if not source.is_set and any(setting.is_set for setting in tailored):
        source.but(after_change=None).set(default)  # a tailored default counts as chosen
    if upload := current_upload():
        source = source.but(options={**source.options, settings.UPLOAD: f"Yours: {upload.name}"})
    code = source.control()
    if visit().lesson is None:
        uploader()
    return code


def _generated(code: str) -> Dataset:
    source = GENERATED[code]
    usual = source.rows
    if code == "screening":
        needed = max(usual, round(FEWEST_ILL / settings.PREVALENCE.get()))
        usual = next(rung for rung in settings.ROWS.rungs if rung >= needed)
    rows, noise = settings.ROWS.but(default=usual).control(), settings.NOISE.control()
    shape = [settings.PREVALENCE.control()] if code == "screening" else []
    return remember(source.dataset, rows, noise, settings.SEED.get(), *shape, slot=code)


def _table(code: str) -> Table:
    if code in SAMPLES:
        return SAMPLES[code].table()
    if upload := current_upload():
        return upload.table
    raise DataError("This needs your file, which links never hold. Upload it in the sidebar.")


def _profile(table: Table) -> tuple[tuple[Column, ...], str]:
    columns = profile_columns(table.frame)
    return columns, guess_target(table.frame, columns)


def _from_table(table: Table) -> Dataset:
    columns, guess = remember(_profile, table)
    names = dict(enumerate(column.name for column in columns))
    target = settings.TARGET.but(names=names, default=list(names.values()).index(guess)).control()
    choices: Choices = remember(default_choices, table, columns, names[target])
    classes = remember(target_codes, table, choices)[1]
    if len(classes) == 2:
        ordered = dict(enumerate(sorted(classes)))
        usual = sorted(classes).index(classes[1])
        positive = settings.POSITIVE.but(names=ordered, default=usual).control()
        choices = replace(choices, positive=ordered[positive])
    others = {j: name for j, name in names.items() if j != target}
    usable = [j for j in others if columns[j].role != "ignored"]
    used = settings.FEATURES.but(names=others, default=usable).control()
    roles = tuple((names[j], _role_in_use(columns[j])) for j in used)
    return remember(build_dataset, table, replace(choices, roles=roles))


def _role_in_use(column: Column) -> str:
    if column.role != "ignored":
        return column.role
    return "category" if column.kind == "text" else "number"


def _usual_map(problem: Problem) -> list[int]:
    return telling_columns(problem.X_train, problem.y_train, problem.dataset.categorical)


def _choose_map(problem: Problem) -> Plane:
    columns = remember(_usual_map, problem)
    if len(problem.dataset.features) > 2:
        names = dict(enumerate(problem.dataset.names))
        across = settings.MAP_X.but(names=names, default=columns[0]).control()
        names = {j: name for j, name in names.items() if j != across}
        up = next(j for j in reversed(columns) if j != across)
        columns = [across, settings.MAP_Y.but(names=names, default=up).control()]
        if settings.PAIR_ONLY.control():
            problem, columns = remember(keep_columns, problem, columns), [0, 1]
    return remember(Plane, problem, tuple(columns))
