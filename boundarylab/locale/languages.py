"""The languages on offer: English, and one for each catalogue `<code>.po` in this folder."""

import io
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import TypeVar

from babel import Locale
from babel.messages import mofile, pofile

from . import ENGLISH, translating

T = TypeVar("T")
CATALOGUES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.po"))}
# Each under its own name, so that whoever needs it can read it.
LANGUAGES = {code: Locale.parse(code).display_name or code for code in ("en", *CATALOGUES)}


def language_of(tag: str) -> str:
    """The code for a browser's tag, such as zh-CN. Empty for a language that is not on offer."""
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return code if code in LANGUAGES else ""


def speaking(code: str) -> AbstractContextManager[None]:
    """Messages are in this language meanwhile. An empty code changes nothing."""
    return translating(_compiled(code)) if code else nullcontext()


def in_language(code: str, job: Callable[[], T]) -> T:
    with speaking(code):
        return job()


@cache
def _compiled(code: str) -> NullTranslations:
    if code not in CATALOGUES:
        return ENGLISH
    compiled = io.BytesIO()
    with CATALOGUES[code].open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
