"""Every message in the source. Run it to bring the catalogues up to date, or to begin one:

python -m tests.catalogues [code]
"""

import sys
import tomllib
from functools import cache

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

from boundarylab.paths import PACKAGE

FOLDER = PACKAGE / "locale"
LESSON_TEXTS = ("topic", "title", "predict", "attempt", "explanation")


@cache
def template():
    found = Catalog()
    for file, _line, message, comments, _context in extract_from_dir(
        PACKAGE, comment_tags=["Translators:"], strip_comment_tags=True
    ):
        found.add(message, locations=[(file, None)], auto_comments=comments)
    for path in sorted((PACKAGE / "lessons").glob("*.toml")):
        keys = tomllib.loads(path.read_text(encoding="utf-8"))
        for key in filter(keys.get, LESSON_TEXTS):
            found.add(keys[key], locations=[(f"lessons/{path.name}", None)])
    return found


def read(code):
    with (FOLDER / f"{code}.po").open("rb") as source:
        return pofile.read_po(source)


def update(code, translated):
    """Keeps the translations of unchanged messages. The others are left empty."""
    fresh = Catalog(code, project="Boundary Lab", fuzzy=False, header_comment="")
    for each in (each for each in template() if each.id):
        old = translated.get(each.id)
        empty = ("",) * fresh.num_plurals if each.pluralizable else ""
        string = old.string if old and old.id == each.id else empty
        fresh.add(each.id, string, each.locations, auto_comments=each.auto_comments).flags.clear()
    with (FOLDER / f"{code}.po").open("wb") as target:
        pofile.write_po(target, fresh, width=None, omit_header=True, include_lineno=False)
    header = (
        f'msgid ""\nmsgstr ""\n"Language: {code}\\n"\n"Plural-Forms: {fresh.plural_forms}\\n"\n'
    )
    header += '"Content-Type: text/plain; charset=utf-8\\n"\n\n'
    path = FOLDER / f"{code}.po"
    path.write_text(header + path.read_text(encoding="utf-8").rstrip() + "\n", encoding="utf-8")
    return [each for each in fresh if each.id and not all(strings_of(each))]


def strings_of(message):
    return [message.string] if isinstance(message.string, str) else list(message.string)


if __name__ == "__main__":
    codes = {path.stem for path in FOLDER.glob("*.po")}
    for code in sorted({*codes, *sys.argv[1:]}):
        missing = update(code, read(code) if code in codes else Catalog())
        print(f"{code}.po: {len(missing)} to translate")
