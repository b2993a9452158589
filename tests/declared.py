"""Every page's settings, found where they are declared. Run it to rewrite docs/links.md."""

from importlib import import_module

from boundarylab.paths import HOME
from boundarylab.ui import data_settings, page_settings
from boundarylab.ui.navigation import FIRST_PAGE, TITLES
from boundarylab.ui.settings import Playhead, Setting

LINKS_DOC = HOME / "docs" / "links.md"
MARKER = "## Parameters\n"


def _declared_in(*holders):
    values = [value for holder in holders for value in vars(holder).values()]
    return list({each.name: each for each in values if isinstance(each, Setting)}.values())


def shared_settings():
    return _declared_in(data_settings, page_settings)


def settings_of(page):
    if not (HOME / "boundarylab" / "topics" / page / "settings.py").exists():
        return []
    found = _declared_in(import_module(f"boundarylab.topics.{page}.settings"))
    return [each for each in found if not each.shared]


def reference():
    sections = {"Every page": shared_settings()}
    sections |= {f"`/{page}`".replace(FIRST_PAGE, ""): settings_of(page) for page in TITLES}
    lines = [MARKER]
    for title, settings in sections.items():
        if settings:
            lines += [f"### {title}\n", "| Name | Sets | Takes |", "|---|---|---|"]
            for each in settings:
                label = f"Playhead: {each.help}" if isinstance(each, Playhead) else each.label
                lines.append(f"| `{each.name}` | {label} | {each.accepts} |")
            lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    introduction = LINKS_DOC.read_text(encoding="utf-8").partition(MARKER)[0]
    LINKS_DOC.write_text(introduction + reference(), encoding="utf-8")
