"""The practice page's exercises, for a course that is published as plain files."""

from typing import Any

from boundarylab.locale import _
from boundarylab.topics.practice.kinds import KINDS, variant, words


def published(count: int) -> list[dict[str, Any]]:
    """Exercises 1 to `count` of every kind, as JSON for `mountPractice` in `web/exercise.js`."""
    return [
        {
            "name": name,
            "title": _(kind.title),
            "words": words(),
            "variants": [variant(name, number) for number in range(1, count + 1)],
        }
        for name, kind in KINDS.items()
    ]
