"""Messages. Each is a whole sentence or label with named places, so that it can be translated.

_("{name} has no rows.", name=quoted(name))
ngettext("Skipped {count} row.", "Skipped {count} rows.", len(rows))
LABEL = N_("Seed")  # a constant; `_(LABEL)` translates it when it is shown
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from gettext import NullTranslations
from typing import TypeVar

T = TypeVar("T")
ENGLISH = NullTranslations()
_catalogue: ContextVar[NullTranslations] = ContextVar("catalogue", default=ENGLISH)


@contextmanager
def translating(catalogue: NullTranslations) -> Iterator[None]:
    """Use a catalogue in this thread or task alone, so that visitors' languages may differ."""
    token = _catalogue.set(catalogue)
    try:
        yield
    finally:
        _catalogue.reset(token)


def catalogue() -> NullTranslations:
    """The one in use. Whatever keeps text for later must keep it apart for each."""
    return _catalogue.get()


def cache_by_language(function: Callable[..., T]) -> Callable[..., T]:
    cached = cache(lambda language, *arguments: function(*arguments))
    return wraps(function)(lambda *arguments: cached(catalogue(), *arguments))


def _(message: str, /, **places: object) -> str:
    """Whole numbers in places get their thousands separated."""
    text = message and _catalogue.get().gettext(message)  # for "" gettext gives its own header
    return _filled(text, places) if places else text


def ngettext(one: str, many: str, count: int, /, **places: object) -> str:
    """The form that suits `count`, which fills the place {count} unless that is given."""
    text = _catalogue.get().ngettext(one, many, int(count))  # it takes no integer of numpy's
    return _filled(text, {"count": count} | places)


def _filled(text: str, places: dict[str, object]) -> str:
    for name, each in places.items():
        if hasattr(each, "__index__"):  # a whole number, Python's or numpy's
            places[name] = f"{each:,}"
    return text.format_map(places)


def N_(message: str) -> str:
    """Marks a constant for the catalogue, and leaves it in English."""
    return message
