"""Measure Boundary Lab beside its peers, and print the figures as Markdown."""

import argparse
from collections.abc import Callable, Iterable

from . import browser, classroom, linear, publishing, reading, scaling, trees
from .harness import markdown_table

PARTS: dict[str, Callable[[bool], Iterable[str]]] = {
    "linear": lambda quick: [markdown_table(linear.measure(quick))],
    "trees": lambda quick: [markdown_table(trees.measure(quick))],
    "reading": lambda quick: [markdown_table(reading.measure(quick))],
    "browser": browser.report,
    "uploads": browser.report_uploads,
    "publishing": publishing.report,
    "scaling": scaling.report,
    "classroom": classroom.report,
    "memory": classroom.report_memory,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--quick", action="store_true", help="leave out the largest and longest cases")
arguments = parser.parse_args()
for part in arguments.only:
    print(f"\n## {part}\n")
    for line in PARTS[part](arguments.quick):
        print(line, flush=True)
