"""Reads what the browser runs: the files in `web/`, and plotly.js from its Python package."""

import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

WEB = Path(__file__).parents[1] / "web"


def web_file(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def plotly_script() -> str:
    """As it loads, it starts some fifty kinds of trace, which takes most of its time. Scatter is
    built in, and of the list that follows we need only the first, which is bar."""
    whole = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return re.sub(r"(\.register\(\[[\w$]+\(\))(,[\w$]+\(\)){30,}\]", r"\1]", whole)


@cache
def modules() -> dict[str, str]:
    """Every ES module's source, by its path in `web/`. The last two exist only here."""
    names = sorted(path.relative_to(WEB).as_posix() for path in WEB.rglob("*.js"))
    return {name: web_file(name) for name in names} | {
        "plotly.js": f"{plotly_script()}\n;export default window.Plotly;",
        "style.js": f"export default {json.dumps(web_file('player.css'))};",
    }
