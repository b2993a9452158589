"""The settings that say which data every page works on."""

from boundarylab.datasets.builtin import GENERATED, SAMPLES

from .memory import forget_results
from .settings import Choice, Ladder, Number, Pick, Picks, Switch, forget_data_bound

UPLOAD, DRAWN = "upload", "drawn"
AUTOMATIC = "auto"
LAST_HEADER_ROW = 100


def start_afresh() -> None:
    forget_data_bound()
    forget_results()


def _forget_map() -> None:
    for setting in (MAP_X, MAP_Y):
        setting.clear()


def _forget_classes() -> None:
    for setting in (POSITIVE, CUT, CUT_AT):
        setting.clear()
    _forget_map()


class _RowChoice(Choice):
    @property
    def accepts(self) -> str:
        return f"{AUTOMATIC}, none, or a row from 1 to {LAST_HEADER_ROW}"


def _override(
    name: str, label: str, help: str, options: dict[str, str], kind: type[Choice] = Choice
) -> Choice:
    options = {AUTOMATIC: "Automatic"} | options
    return kind(name, label, help, AUTOMATIC, options, shared=True, data_bound=True)


DATA = Choice(
    "data",
    "Dataset",
    "Generated points, a real sample, your own file or your drawing. It stays as you change page.",
    "overlap",
    {code: each.label for code, each in (GENERATED | SAMPLES).items()}
    | {UPLOAD: "Your file", DRAWN: "Your drawing"},
    shared=True,
    after_change=start_afresh,
)
ROWS = Ladder(
    "rows",
    "Rows",
    "How many points to generate.",
    200,
    (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000),
    shared=True,
    data_bound=True,
)
NOISE = Number(
    "noise", "Noise", "How far points stray from their shape.", 0.3, 0.0, 1.0, 0.05, shared=True
)
PREVALENCE = Ladder(
    "prevalence",
    "Share who are ill",
    "How rare the positive class is. There are never fewer than two ill people.",
    0.05,
    (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    wording=lambda share: f"1 in {1 / share:,.0f}",
    shared=True,
)
SEED = Number(
    "seed",
    "Seed",
    "Fixes all randomness: the generated points, the split and the training.",
    0,
    0,
    999_999,
    1,
    typed=True,
    shared=True,
)
TEST_SHARE = Number(
    "test",
    "Test rows",
    "The share of each class that is kept out of training, to judge the model.",
    25,
    0,
    50,
    5,
    format="%d%%",
    shared=True,
    data_bound=True,
)
TARGET = Pick(
    "target",
    "Column to predict",
    "Its values are the classes.",
    0,
    shared=True,
    after_change=_forget_classes,
)
POSITIVE = Pick(
    "positive", "Positive class", "The class whose probability is modelled.", 1, shared=True
)
FEATURES = Picks(
    "features",
    "Features",
    "The columns that the model learns from. The column to predict is never one of them.",
    [],
    shared=True,
    after_change=_forget_map,
)
CATEGORIES = Picks(
    "categories",
    "Categories",
    "The columns whose values are names rather than amounts.",
    [],
    shared=True,
)
CUT = Switch(
    "cut",
    "Cut into two classes",
    "Predict whether the number is above a cut, instead of taking each value as a class.",
    False,
    shared=True,
    data_bound=True,
    after_change=POSITIVE.clear,
)
CUT_AT = Number(
    "cut_at",
    "Cut at",
    "Values above this are one class, and the rest are the other. It starts at the median.",
    0.0,
    -1e308,
    1e308,
    1.0,
    typed=True,
    format="%.12g",
    shared=True,
    data_bound=True,
)
TEST_FILE = Switch(
    "test_file",
    "Test on a separate file",
    "Train on every row of your file, and judge the model on the rows of a second one.",
    False,
    shared=True,
    data_bound=True,
)
MAP_X = Pick("x", "Map: across", "The feature along the bottom of the map.", 0, shared=True)
MAP_Y = Pick("y", "Map: up", "The feature up the side of the map.", 1, shared=True)
PAIR_ONLY = Switch(
    "pair",
    "Train on just these two",
    "Then the map shows the whole model instead of a slice of it.",
    False,
    shared=True,
    data_bound=True,
)

# How an upload is read. For a test file, links put test_ before these names.
SHEET = Pick("sheet", "Sheet", "The sheet of the workbook that holds the table.", -1, shared=True)
HEADER = _override(
    "header",
    "Header row",
    "The row that names the columns, counted from the top of the file. Rows above it are skipped.",
    {"none": "No header"} | {str(row): f"Row {row}" for row in range(1, LAST_HEADER_ROW + 1)},
    _RowChoice,
)
SEPARATOR = _override(
    "separator",
    "Separator",
    "What stands between the cells of a row.",
    {
        "comma": "Comma",
        "semicolon": "Semicolon",
        "tab": "Tab",
        "bar": "Vertical bar",
        "spaces": "Spaces",
        "colon": "Colon",
        "none": "None (one column)",
    },
)
DECIMAL = _override(
    "decimal",
    "Decimal mark",
    "The other mark then separates thousands.",
    {"point": "Point: 1.5", "comma": "Comma: 1,5"},
)
ENCODING = _override(
    "encoding",
    "Encoding",
    "Change it if letters look wrong in the preview.",
    {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "utf-16-be": "UTF-16, big-endian",
        "cp1252": "Western (1252)",
        "mac-roman": "Western (Mac)",
        "cp850": "Western (DOS)",
        "cp1250": "Central European (1250)",
        "iso8859-2": "Central European (ISO)",
        "cp1257": "Baltic (1257)",
        "cp1251": "Cyrillic (1251)",
        "koi8-r": "Cyrillic (KOI8-R)",
        "cp1253": "Greek (1253)",
        "cp1254": "Turkish (1254)",
        "cp1255": "Hebrew (1255)",
        "cp1256": "Arabic (1256)",
        "cp874": "Thai (874)",
        "cp1258": "Vietnamese (1258)",
        "gb18030": "Chinese (GBK)",
        "cp950": "Chinese (Big5)",
        "cp932": "Japanese (Shift JIS)",
        "euc-jp": "Japanese (EUC)",
        "cp949": "Korean (949)",
    },
)
DATE_ORDER = _override(
    "dates",
    "Dates",
    "How to read 01/02/2024 where no other date in the column shows the order.",
    {"dmy": "Day first", "mdy": "Month first"},
)
SPELLINGS = Switch(
    "spellings",
    "Keep spellings apart",
    "Makes Yes and yes two categories, as the genotypes AA, Aa and aa need.",
    False,
    shared=True,
    data_bound=True,
)

READING = (SHEET, HEADER, SEPARATOR, DECIMAL, ENCODING, DATE_ORDER, SPELLINGS)
BY_COLUMN = (TARGET, POSITIVE, CUT, CUT_AT, FEATURES, CATEGORIES, MAP_X, MAP_Y, PAIR_ONLY)
