"""Numbers and names as they are printed, the same everywhere."""

import math
from collections.abc import Collection, Iterable
from functools import reduce
from itertools import islice

from . import _

QUOTED_LENGTH = 40
UNDEFINED = "–"


def number(value: float, digits: int = 4) -> str:
    """To `digits` significant figures, with a true minus sign."""
    if math.isnan(value):
        return UNDEFINED
    if 10**digits - 0.5 <= abs(value) < 1e7:
        text = f"{value:,.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}".replace("e+0", "e").replace("e+", "e")
    return text.replace("e-0", "e-").replace("-", "−").replace("inf", "∞")


def fixed(value: float, places: int = 3) -> str:
    """To `places` decimal places, unless the number is huge."""
    return f"{value:z.{places}f}".replace("-", "−") if abs(value) < 1e5 else number(value, 3)


def percent(share: float, places: int = 1) -> str:
    return UNDEFINED if math.isnan(share) else f"{share:.{places}%}"


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def quoted(text: object) -> str:
    words = " ".join(str(text).split())
    return f"“{shorten(words, QUOTED_LENGTH + 1)}”"


def listed(items: Collection[object], quote: bool = True, most: int = 5) -> str:
    """The first few items, as in "“a”, “b” and 7 more"."""
    words = [quoted(item) if quote else str(item) for item in islice(items, most)]
    if len(items) > most:
        return _("{items} and {count} more", items=joined(words), count=len(items) - most)
    if len(words) == 1:
        return words[0]
    return _("{items} and {last}", items=joined(words[:-1]), last=words[-1])


def joined(items: Iterable[str]) -> str:
    return reduce(lambda head, item: _("{items}, {last}", items=head, last=item), items)


def sentences(*parts: str) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    first, *others = [*filter(None, parts)] or [""]
    # Translators: two whole sentences in a row.
    return reduce(lambda head, each: _("{first} {second}", first=head, second=each), others, first)
