"""The settings that all pages share. Most say which data they work on."""

import re
from typing import Any

from boundarylab.datasets.builtin import GENERATED, SAMPLES
from boundarylab.locale import N_, _

from .settings import Choice, Number, Pick, Picks, Setting, Slider, Switch

UPLOAD, DRAWN = "upload", "drawn"
AUTOMATIC = "auto"
LAST_HEADER_ROW = 100


class _RowChoice(Choice):
    @property
    def accepts(self) -> str:
        return _("auto, none, or a row from 1 to {last}", last=LAST_HEADER_ROW)


class _CourseTable(Choice):
    @property
    def accepts(self) -> str:
        return _("the file name of one of the course's tables")


class _Fingerprint(Setting[str]):
    @property
    def accepts(self) -> str:
        return _("8 characters, each 0 to 9 or a to f")

    def parse(self, text: str) -> str:
        if not re.fullmatch("[0-9a-f]{8}", text):
            raise ValueError(text)
        return text


class _PanelPlace(Setting[str]):
    @property
    def accepts(self) -> str:
        return _("a picture's name and a panel's number, as in step.2")

    def parse(self, text: str) -> str:
        if not re.fullmatch(r"[\w-]{1,40}\.\d{1,3}", text):
            raise ValueError(text)
        return text


def _override(
    name: str, label: str, help: str, options: dict[str, str], kind: type[Choice] = Choice
) -> Choice:
    options = {AUTOMATIC: N_("Automatic")} | options
    return kind(name, label, help, AUTOMATIC, options, shared=True, data_bound=True)


DATA = Choice(
    "data",
    N_("Dataset"),
    N_(
        "Generated points, a real sample, your own file or your drawing. It stays as you change "
        "page."
    ),
    "overlap",
    {code: each.label for code, each in (GENERATED | SAMPLES).items()}
    | {UPLOAD: N_("Your file"), DRAWN: N_("Your drawing")},
    shared=True,
)
ROWS = Slider(
    "rows",
    N_("Rows"),
    N_("How many points to generate."),
    200,
    (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000),
    shared=True,
    data_bound=True,
)
NOISE = Number(
    "noise",
    N_("Noise"),
    N_("How far points stray from their shape."),
    0.3,
    0.0,
    1.0,
    0.05,
    shared=True,
)
PREVALENCE = Slider(
    "prevalence",
    N_("Share who are ill"),
    N_("How rare the positive class is. There are never fewer than two ill people."),
    0.05,
    (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    wording=lambda share: _("1 in {people}", people=f"{1 / share:,.0f}"),
    shared=True,
)
SEED = Number(
    "seed",
    N_("Seed"),
    N_("Fixes all randomness: the generated points, the split and the training."),
    0,
    0,
    999_999,
    1,
    typed=True,
    shared=True,
)
TEST_SHARE = Number(
    "test",
    N_("Test rows"),
    N_("The share of each class that is kept out of training, to judge the model."),
    25,
    0,
    50,
    5,
    format="%d%%",
    shared=True,
    data_bound=True,
)
POSITIVE = Pick(
    "positive", N_("Positive class"), N_("The class whose probability is modelled."), 1, shared=True
)
CATEGORIES = Picks(
    "categories",
    N_("Categories"),
    N_("The columns whose values are names rather than amounts."),
    [],
    shared=True,
    in_links="once set",
)
CUT = Switch(
    "cut",
    N_("Cut into two classes"),
    N_("Predict whether the number is above a cut, instead of taking each value as a class."),
    False,
    shared=True,
    data_bound=True,
    resets=(POSITIVE,),
)
CUT_AT = Number(
    "cut_at",
    N_("Cut at"),
    N_("Values above this are one class, and the rest are the other. It starts at the median."),
    0.0,
    -1e308,
    1e308,
    1.0,
    typed=True,
    format="%.12g",
    in_links="once set",  # the default is one of the table's cells
    shared=True,
    data_bound=True,
)
TEST_FILE = Switch(
    "test_file",
    N_("Test on a separate file"),
    N_("Train on every row of your file, and judge the model on the rows of a second one."),
    False,
    in_links="once set",
    shared=True,
    data_bound=True,
)
TEST_TABLE = _CourseTable(
    "test_table",
    N_("Test table"),
    N_("Another of the course's tables, on whose rows the model is judged."),
    "",
    {"": N_("None")},
    in_links="once set",
    shared=True,
    data_bound=True,
)
MAP_X = Pick("x", N_("Map: across"), N_("The feature along the bottom of the map."), 0, shared=True)
MAP_Y = Pick("y", N_("Map: up"), N_("The feature up the side of the map."), 1, shared=True)
TARGET = Pick(
    "target",
    N_("Column to predict"),
    N_("Its values are the classes."),
    0,
    shared=True,
    resets=(POSITIVE, CUT, CUT_AT, MAP_X, MAP_Y),
)
FEATURES = Picks(
    "features",
    N_("Features"),
    N_("The columns that the model learns from. The column to predict is never one of them."),
    [],
    shared=True,
    resets=(MAP_X, MAP_Y),
)
MAP_STYLE = Choice(
    "map",
    N_("Colour the map by"),
    N_(
        "A map has room for two features. Nearby rows shows what the model predicts for the real "
        "rows "
        "around each place. A slice holds the other features at typical values, which few rows may "
        "have."
    ),
    "nearby",
    {"nearby": N_("Nearby rows"), "slice": N_("A slice")},
    shared=True,
    in_links="once set",
)
PAIR_ONLY = Switch(
    "pair",
    N_("Train on just these two"),
    N_("Then the map shows the whole model exactly."),
    False,
    shared=True,
    data_bound=True,
)

# How an upload is read. For a test file, links put test_ before these names.
FINGERPRINT = _Fingerprint(
    "fingerprint",
    N_("The file that the link waits for"),
    N_("The start of the file's SHA-256 hash."),
    "",
    shared=True,
    in_links="once set",
)
SHEET = Pick(
    "sheet", N_("Sheet"), N_("The sheet of the workbook that holds the table."), -1, shared=True
)
HEADER = _override(
    "header",
    N_("Header row"),
    N_(
        "The row that names the columns, counted from the top of the file. Rows above it are "
        "skipped."
    ),
    {"none": N_("No header")} | {str(row): str(row) for row in range(1, LAST_HEADER_ROW + 1)},
    _RowChoice,
)
SEPARATOR = _override(
    "separator",
    N_("Separator"),
    N_("What stands between the cells of a row."),
    {
        "comma": N_("Comma"),
        "semicolon": N_("Semicolon"),
        "tab": N_("Tab"),
        "bar": N_("Vertical bar"),
        "spaces": N_("Spaces"),
        "colon": N_("Colon"),
        "none": N_("None (one column)"),
    },
)
DECIMAL = _override(
    "decimal",
    N_("Decimal mark"),
    N_("The other mark then separates thousands."),
    {"point": N_("Point: 1.5"), "comma": N_("Comma: 1,5")},
)
ENCODING = _override(
    "encoding",
    N_("Encoding"),
    N_("Change it if letters look wrong in the preview."),
    {
        "utf-8": N_("UTF-8"),
        "utf-16": N_("UTF-16"),
        "utf-16-be": N_("UTF-16, big-endian"),
        "cp1252": N_("Western (1252)"),
        "mac-roman": N_("Western (Mac)"),
        "cp850": N_("Western (DOS)"),
        "cp1250": N_("Central European (1250)"),
        "iso8859-2": N_("Central European (ISO)"),
        "cp1257": N_("Baltic (1257)"),
        "cp1251": N_("Cyrillic (1251)"),
        "koi8-r": N_("Cyrillic (KOI8-R)"),
        "cp1253": N_("Greek (1253)"),
        "cp1254": N_("Turkish (1254)"),
        "cp1255": N_("Hebrew (1255)"),
        "cp1256": N_("Arabic (1256)"),
        "cp874": N_("Thai (874)"),
        "cp1258": N_("Vietnamese (1258)"),
        "gb18030": N_("Chinese (GBK)"),
        "cp950": N_("Chinese (Big5)"),
        "cp932": N_("Japanese (Shift JIS)"),
        "euc-jp": N_("Japanese (EUC)"),
        "cp949": N_("Korean (949)"),
    },
)
DATE_ORDER = _override(
    "dates",
    N_("Dates"),
    N_("How to read 01/02/2024 where no other date in the column shows the order."),
    {"dmy": N_("Day first"), "mdy": N_("Month first")},
)
SPELLINGS = Switch(
    "spellings",
    N_("Keep spellings apart"),
    N_("Makes Yes and yes two categories, as the genotypes AA, Aa and aa need."),
    False,
    shared=True,
    data_bound=True,
)

READING: dict[str, Setting[Any]] = {  # by the field of ReadOptions that each sets
    "sheet": SHEET,
    "header_row": HEADER,
    "separator": SEPARATOR,
    "decimal": DECIMAL,
    "encoding": ENCODING,
    "day_first": DATE_ORDER,
    "keep_spellings": SPELLINGS,
}
BY_COLUMN = (TARGET, POSITIVE, CUT, CUT_AT, FEATURES, CATEGORIES, MAP_X, MAP_Y, PAIR_ONLY)

PANEL = _PanelPlace(
    "panel", N_("Enlarged panel"), N_("The panel that fills its picture."), "", in_links="once set"
)
PRESENT = Switch(
    "present", N_("Projector"), N_("Large type, thick marks and no sidebar."), False, shared=True
)
