"""Every text that the browser's own controls show, by the name under which `web/` asks for it."""

from boundarylab.locale import _


def language() -> str:
    # Translators: the tag of your language, such as zh-Hans.
    return _("en")


def player_messages() -> dict[str, str]:
    return {
        "language": language(),
        "restart": _("Restart"),
        "back": _("Step back"),
        "play": _("Play"),
        "pause": _("Pause"),
        "forward": _("Step forward"),
        "type": _("Type a value to go to"),
        "speed": _("Speed"),
        "enlarge": _("Fill the stage (keys 1 to 9)"),
        "shrink": _("Show all panels (Esc)"),
        "save": _("Save"),
        "picture": _("Picture (PNG)"),
        "animation": _("Animation (HTML)"),
        "animation_note": _("Plays offline. It contains the plotted rows."),
        "not_saved": _("The file could not be made. Check the connection and try again."),
    }


def share_messages() -> dict[str, str]:
    return {
        "share": _("Share"),
        "link": _("Link to this picture and its settings"),
        "snippet": _("Frame for a slide or a course page"),
        "code": _("QR code of the link"),
        "copy": _("Copy"),
        "copied": _("Copied"),
        "close": _("Close"),
        "local": _(
            "This address works only on this computer. For a class, start the app with --classroom."
        ),
        "private": _("A link carries the settings, but not your file or drawing."),
    }


def pad_messages() -> dict[str, str]:
    """The browser fills the place {count}."""
    return {
        "language": language(),
        "classes": _("Class"),
        "tools": _("Tool"),
        "edits": _("Edit"),
        "view": _("View"),
        "point": _("Point"),
        "brush": _("Brush"),
        "erase": _("Erase"),
        "undo": _("Undo"),
        "clear": _("Clear"),
        "zoom_out": _("Zoom out"),
        "zoom_in": _("Zoom in"),
        "sheet": _(
            "Drawing sheet. Arrows move the cross, Space draws or erases, 1 to 4 choose a class."
        ),
        "count": _("Points: {count}"),
        "count_at_limit": _("Points: {count}, which is the limit"),
    }


def csv_button(is_partial: bool) -> tuple[str, dict[str, str]]:
    """A table's download button: its label, and the attributes that web/files.js reads."""
    if not is_partial:
        return _("CSV"), {"class": "lab-csv", "title": _("Download this table as CSV")}
    return _("CSV (part)"), {
        "class": "lab-csv",
        "title": _("Download the part of this table that is shown, as CSV"),
        "data-ending": _("This is only the part of the table that the page showed."),
        # Translators: the end of a file's name.
        "data-suffix": _("part"),
    }
