"""How an upload is read. For a test file, links put test_ before these names."""

import re
from typing import Any

from boundarylab.locale import N_, _

from .settings import Choice, Pick, Setting, Switch

AUTOMATIC = "auto"
LAST_HEADER_ROW = 100


class _RowChoice(Choice):
    @property
    def accepts(self) -> str:
        return _("auto, none, or a row from 1 to {last}", last=LAST_HEADER_ROW)


class _Fingerprint(Setting[str]):
    @property
    def accepts(self) -> str:
        return _("8 characters, each 0 to 9 or a to f")

    def parse(self, text: str) -> str:
        if not re.fullmatch("[0-9a-f]{8}", text):
            raise ValueError(text)
        return text


def _override(
    name: str, label: str, help: str, options: dict[str, str], kind: type[Choice] = Choice
) -> Choice:
    options = {AUTOMATIC: N_("Automatic")} | options
    return kind(name, label, help, AUTOMATIC, options, shared=True, data_bound=True)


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
