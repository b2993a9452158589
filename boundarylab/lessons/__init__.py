"""The lessons, which are data: see `lessons.toml` beside this file."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Lesson:
    name: str  # stored in people's links, so it never changes
    title: str
    page: str
    link: str  # the prepared state, as a link's query
    controls: list[str]  # the settings that get a control
    predict: str
    attempt: str
    explanation: str

    @property
    def settings(self) -> dict[str, str]:
        return dict(parse_qsl(self.link))

    @property
    def view(self) -> str | None:
        """The view that takes the main picture's place, if any."""
        return self.settings.get("view")


_ENTRIES = tomllib.loads((files(__name__) / "lessons.toml").read_text(encoding="utf-8"))
LESSONS = {name: Lesson(name, **entry) for name, entry in _ENTRIES.items()}
