"""The `boundarylab` command: serves the app from anywhere, or publishes a course."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from streamlit.web import cli

from boundarylab.errors import DataError
from boundarylab.locale import _
from boundarylab.locale.languages import LANGUAGES, speaking
from boundarylab.paths import HOME
from boundarylab.publishing import folder
from boundarylab.publishing.pages import FRONT
from boundarylab.publishing.site import disclosure, published
from boundarylab.visit.inspection import inspect
from boundarylab.visit.stages import in_place
from boundarylab.visit.visit import Visit, new_work

from . import options


def main() -> None:
    try:
        if sys.argv[1:2] == ["publish"]:
            _publish(sys.argv[2:])
        else:
            _serve(sys.argv[1:])
    except (DataError, OSError) as error:
        sys.exit(f"boundarylab: {error}")


def _parser(name: str, description: str, epilog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(name, None, description, epilog, allow_abbrev=False)
    parser.add_argument(
        "--course",
        type=Path,
        metavar="PATH",
        help="a folder or a zip of lessons and tables (default: the built-in lessons)",
    )
    return parser


def _serve(arguments: list[str]) -> None:
    parser = _parser(
        "boundarylab",
        "Start Boundary Lab. To make files that need no server, see: boundarylab publish --help",
        "Other flags go to Streamlit, as in --server.port 8000.",
    )
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="open the app to the network, and show its address with a QR code",
    )
    parser.add_argument(
        "--memory",
        type=float,
        default=options.memory_gigabytes(),
        metavar="GB",
        help="the whole server's memory budget (default: %(default)g)",
    )
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="a Dask scheduler for large forests and folds"
    )
    given, others = parser.parse_known_args(arguments)
    if not 1 <= given.memory < float("inf"):
        parser.error("--memory must be at least 1 GB.")
    os.environ[options.MEMORY] = str(given.memory)
    if given.cluster:
        if not find_spec("distributed"):
            parser.error('--cluster needs Dask. Install it with: pip install "dask[distributed]"')
        os.environ[options.CLUSTER] = given.cluster
    if given.course:
        course = _checked_visit(given.course).work.course
        tables = ", ".join(each.name for each in course.tables.values()) or "none"
        print(f"Lessons: {len(course.lessons)}. Tables that every visitor can read: {tables}.")
    if given.classroom:
        os.environ[options.CLASSROOM] = "1"
        others = ["--server.address=0.0.0.0", *others]
    cli.main(["run", str(HOME / "app.py"), *others], prog_name="boundarylab")


def _publish(arguments: list[str]) -> None:
    parser = _parser(
        "boundarylab publish",
        "Turn a course into plain files that work with no server and no network.",
        "Put all of OUT on a learning platform, a web host or a USB stick.",
    )
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="default: %(default)s")
    parser.add_argument("out", type=Path, metavar="OUT", help="a new, empty or published folder")
    given, told = parser.parse_args(arguments), [-1]

    def progress(share: float, lesson: str) -> None:
        if (twentieths := int(20 * share)) > told[-1]:
            told.append(twentieths)
            print(f"{5 * twentieths:3}%  {lesson}", flush=True)

    with speaking(given.lang):
        folder.our_files(given.out)
        visit = _checked_visit(given.course)
        print(disclosure(visit.work.course), flush=True)
        folder.write(published(visit.work.course, visit, in_place, progress), given.out)
        print(_("Published. Open {path} in a browser.", path=str(given.out / FRONT)))


def _checked_visit(path: Path | None) -> Visit:
    """To the course, whose mistakes are printed."""
    if path:
        os.environ[options.COURSE] = str(path.resolve())
    try:
        visit = Visit(new_work(course=(course := options.served_course())))
    except DataError as error:
        raise DataError(_("{file}: {cause}", file=str(path), cause=error)) from None
    found = (inspect(name, visit, in_place).mistakes for name in course.lessons)
    for mistake in (*course.mistakes, *(each for mistakes in found for each in mistakes)):
        print(mistake, file=sys.stderr)
    return visit
