"""The reference of link parameters. Run it to rewrite docs/links.md."""

from boundarylab.paths import HOME
from boundarylab.topics import FIRST_PAGE, PAGES, SHARED_SETTINGS
from boundarylab.views.settings import Playhead

LINKS_DOC = HOME / "docs" / "links.md"
MARKER = "## Parameters\n"


def settings_of(page):
    return [each for each in PAGES[page].settings if each.in_links != "never"]


def reference():
    sections = {"Every page": SHARED_SETTINGS}
    sections |= {f"`/{page}`".replace(FIRST_PAGE, ""): settings_of(page) for page in PAGES}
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
