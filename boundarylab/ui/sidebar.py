"""The sidebar of every page: from the chosen data to a split problem and its map."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from boundarylab.choices.building import build_dataset
from boundarylab.choices.labelled import Labelled, giveaway, with_roles
from boundarylab.columns.values import NO_CODE
from boundarylab.datasets.builtin import GENERATED, SAMPLES
from boundarylab.datasets.dataset import Dataset
from boundarylab.datasets.drawing import Drawing
from boundarylab.datasets.problem import Problem, keep_columns, split
from boundarylab.errors import DataError
from boundarylab.figures.plane import Plane
from boundarylab.locale.formats import counted, quoted
from boundarylab.tables import Table
from engine.slicing import telling_columns

from . import data_settings as settings
from . import navigation, tailoring, text
from .memory import remember
from .overrides import unlinked
from .tailoring import Roles, fold
from .upload import Shelf, own_data
from .visit import visit

TINY_TABLE = 19  # rows; textbook tables train on all of theirs, so the numbers match the book
ENOUGH_ILL = 50  # a rarer illness starts with more rows, so that some ill are left to test on
DATA_PAGE = "data"


@dataclass
class Chosen:
    """As far as the visitor's choices lead: to a map or, short of it, to `error`."""

    code: str
    labelled: Labelled | None = None  # for tables only, like `roles`
    roles: Roles | None = None
    test: Table | None = None
    problem: Problem | None = None  # with all its features, even if the map keeps two
    plane: Plane | None = None
    error: str = ""


MapColumns = Callable[[Problem], list[int]]


def usual_map(problem: Problem) -> list[int]:
    return telling_columns(problem.X_train, problem.y_train, problem.dataset.categorical)


def choose_data(default: str, map_columns: MapColumns = usual_map) -> Plane:
    """Show the sidebar. The arguments are the page's dataset and axes until the visitor chooses."""
    chosen = follow_choices(default, map_columns)
    if chosen.plane is None:
        raise DataError(chosen.error)
    return chosen.plane


def follow_choices(default: str, map_columns: MapColumns = usual_map) -> Chosen:
    """Show the sidebar, for a page that can go on when the choices give no dataset."""
    in_lesson = visit().lesson is not None
    with nullcontext() if in_lesson else st.sidebar:
        chosen = Chosen(_choose_source(default))
        remarks = None if in_lesson else _offer_upload()
        try:
            chosen.problem = _choose_problem(chosen)
            chosen.plane = _choose_map(chosen.problem, map_columns)
        except DataError as error:
            chosen.error = str(error)
            _keep_link()
        st.session_state["table"] = chosen.labelled.table if chosen.labelled else None
        if remarks:
            _summarise(chosen)
            if visit().page != DATA_PAGE:
                with remarks:
                    _point_to_data_page(chosen)
    return chosen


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
    own, source = own_data(), settings.DATA.but(default=default)
    own.admit_new_file()
    tailored = (settings.ROWS, settings.TEST_SHARE, *settings.BY_COLUMN)
    if not source.is_set and any(setting.is_set for setting in tailored):
        source.but(after_change=None).set(default)  # a tailored default counts as chosen
    if upload := own.main.in_use:
        source = source.but(options={**source.options, settings.UPLOAD: f"Yours: {upload.name}"})
    code = source.control()
    if code != settings.UPLOAD:
        own.look_away()
    return code


def _offer_upload() -> DeltaGenerator:
    """Gives the place under the box, for remarks on the file."""
    own_data().main.uploader("Upload a table", "sidebar")
    return st.container(key="remarks")


def _choose_problem(chosen: Chosen) -> Problem:
    if chosen.code in GENERATED:
        source = GENERATED[chosen.code]
        shape = [settings.PREVALENCE.control()] if chosen.code == "screening" else []
        wanted = max([source.rows, *(ENOUGH_ILL / share for share in shape)])
        usual = next(rung for rung in settings.ROWS.rungs if rung >= round(wanted))
        rows, noise = settings.ROWS.but(default=usual).control(), settings.NOISE.control()
        share, seed = _choose_split(rows > TINY_TABLE)
        dataset = remember(source.dataset, rows, noise, seed, *shape, slot=chosen.code)
    elif chosen.code == settings.DRAWN:
        share, seed = _choose_split(False)  # a point that was added to matter must be learnt from
        dataset = _drawn_dataset()
    else:
        return _from_table(chosen)
    return remember(split, dataset, share, seed)


def _choose_split(has_rows_to_spare: bool) -> tuple[float, int]:
    usual = settings.TEST_SHARE.default * has_rows_to_spare
    return settings.TEST_SHARE.but(default=usual).control() / 100, settings.SEED.control()


def _drawn_dataset() -> Dataset:
    if (drawing := own_data().drawing) is None:
        raise DataError(
            "There is no drawing yet: make one under Draw on the Data page. A link never holds "
            "its drawing. To bring it along, download it there as CSV, open the link, and upload "
            "that file in the sidebar."
        )
    dataset = remember(Drawing.dataset, drawing)
    if len(dataset.classes) == 2:  # so that the link treats the drawing's CSV alike
        position = sorted(dataset.classes).index(dataset.classes[1])
        visit().run.address[settings.POSITIVE.name] = settings.POSITIVE.spell(position)
    return dataset


def _from_table(chosen: Chosen) -> Problem:
    own, is_upload = own_data(), chosen.code == settings.UPLOAD
    table = own.table() if is_upload else SAMPLES[chosen.code].table()
    if is_upload and own.test.can_admit(like=table):
        own.test.admit()
        settings.TEST_FILE.set(True)
    chosen.labelled = labelled = tailoring.choose_target(table)
    if separate := is_upload and unlinked(settings.TEST_FILE):
        share, seed = 0.0, settings.SEED.control()
    else:
        share, seed = _choose_split(bool((labelled.y != NO_CODE).sum() > TINY_TABLE))
    chosen.roles = tailoring.choose_roles(labelled)
    if is_upload and not visit().lesson:
        fold("Test file", "test", _offer_test_file, expanded=separate and not own.test.in_use)
    chosen.test = test = own.test_table(like=table) if separate else None
    choices = with_roles(labelled, chosen.roles.of)
    with tailoring.working_on(table):
        return remember(split, remember(build_dataset, table, choices, test), share, seed)


def _offer_test_file() -> None:
    shelf = own_data().test
    shelf.uploader("Upload test rows", "sidebar-test")
    if shelf.in_use or unlinked(settings.TEST_FILE):
        settings.TEST_FILE.control()


def _choose_map(problem: Problem, map_columns: MapColumns) -> Plane:
    columns = remember(map_columns, problem)
    if len(problem.dataset.features) > 2:
        names = dict(enumerate(problem.dataset.names))
        across = settings.MAP_X.but(names=names, default=columns[0])
        others = {j: name for j, name in names.items() if j != across.get()}
        usual = next(j for j in reversed(columns) if j in others)
        up = settings.MAP_Y.but(names=others, default=usual)
        columns = [across.get(), up.get()]
        fold("Map", "map", lambda: [each.control() for each in (across, up, settings.PAIR_ONLY)])
        if settings.PAIR_ONLY.get():
            problem, columns = remember(keep_columns, problem, columns), [0, 1]
    return remember(Plane, problem, tuple(columns))


def _keep_link() -> None:
    """A page that stops early reads few settings, but a reload must not lose the link's others."""
    current = visit()
    stored = current.stored.get(current.page or "", {})
    for name in sorted(current.linked & stored.keys()):
        current.run.address.setdefault(name, stored[name])


def _summarise(chosen: Chosen) -> None:
    if chosen.plane is None:
        return
    problem = chosen.plane.problem
    dataset = problem.dataset
    tested = "test" if dataset.is_test is None else "from the test file"
    summary = (
        f"{counted(len(problem.train), 'training row')}, {len(problem.test):,} {tested}; "
        f"{counted(len(dataset.features), 'feature')}."
    )
    credit = [f"Data: {SAMPLES[chosen.code].credit}"] if chosen.code in SAMPLES else []
    text.say_all([summary, *dataset.notes, *problem.notes, *credit])


def _point_to_data_page(chosen: Chosen) -> None:
    own, found, notes = own_data(), None, 0
    refused = own.refused(chosen.code)
    for shelf in refused:
        _show_refusal(shelf)
    if chosen.code == settings.UPLOAD and chosen.labelled and chosen.roles:
        if found := remember(giveaway, chosen.labelled, chosen.roles.of):
            text.say(f"{quoted(found.name)} alone predicts the target almost perfectly.", "warning")
        tables = [chosen.labelled.table, *filter(None, [chosen.test])]
        if notes := sum(len(table.notes) for table in tables):
            files = "files were" if chosen.test else "file was"
            text.say(f"{counted(notes, 'note')} on how the {files} read.", "small")
    stuck = chosen.error and chosen.code == settings.UPLOAD and own.main.in_use
    if chosen.code == settings.DRAWN:
        st.page_link(
            navigation.page(DATA_PAGE), label="Draw on the Data page", icon=":material/draw:"
        )
    elif refused or found or notes or stuck:
        st.page_link(navigation.page(DATA_PAGE), label="See the Data page", icon=":material/table:")


def _show_refusal(shelf: Shelf) -> None:
    text.say(shelf.refusal, "error")
    st.button(
        "Dismiss",
        key=f"dismiss-{shelf.trial.prefix}",
        type="tertiary",
        on_click=shelf.discard_waiting,
    )
