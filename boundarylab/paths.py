"""Where the app's files are: beside the package in a checkout, inside it once installed."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
HOME = PACKAGE / "home" if (PACKAGE / "home").is_dir() else PACKAGE.parent
SHELL = PACKAGE / "ui" / "shell.py"
