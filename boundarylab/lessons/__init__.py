"""Courses. The lesson files in this folder are the default one."""

from dataclasses import replace
from pathlib import Path

from .folders import read_course

_read = read_course(Path(__file__).parent)
LESSONS = {name: replace(each, is_built_in=True) for name, each in _read.lessons.items()}
BUILT_IN = replace(_read, lessons=LESSONS)
