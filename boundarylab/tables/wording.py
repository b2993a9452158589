"""Pieces of the sentences that report on a table."""

from collections.abc import Collection
from itertools import islice

QUOTED_LENGTH = 40


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: object) -> str:
    words = " ".join(str(text).split())
    return f"“{words[:QUOTED_LENGTH]}{'…' if len(words) > QUOTED_LENGTH else ''}”"


def listed(items: Collection[object], quote: bool = True, most: int = 5) -> str:
    """The first few items, as in "“a”, “b” and 7 more"."""
    words = [quoted(item) if quote else str(item) for item in islice(items, most)]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def rows_named(numbers: Collection[object]) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers, quote=False)}"
