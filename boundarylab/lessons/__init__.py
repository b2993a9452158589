"""The lessons, which are data: one file `<place>-<name>.toml` each, in this folder."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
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
    panels: list[str] = field(default_factory=list)  # the names of those to show; by default all

    @property
    def settings(self) -> dict[str, str]:
        return dict(parse_qsl(self.link))

    @property
    def view(self) -> str | None:
        """The view that takes the main picture's place, if any."""
        return self.settings.get("view")


def _read(path: Path) -> Lesson:
    return Lesson(path.stem.partition("-")[2], **tomllib.loads(path.read_text(encoding="utf-8")))


LESSONS = {each.name: each for each in map(_read, sorted(Path(__file__).parent.glob("*.toml")))}
