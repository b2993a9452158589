"""Text whose columns are kept apart by spaces, rewritten with tabs."""

import re
from itertools import pairwise

import numpy as np

SPACE, TAB, NEWLINE = b" \t\n"
LARGEST_ALIGNED = 2**24  # characters


def separate_by_tabs(text: bytes, quote: str, width: int) -> tuple[bytes, int]:
    """The new text and its usual width, given the usual number of words in a line."""
    codes = np.frombuffer(text, np.uint8)
    blank = (codes == SPACE) | (codes == TAB)
    if quote.encode() in text:
        quoted = re.escape(quote).join([r"(?<!\S)", r"[^\n]*?", r"(?!\S)"]).encode()
        for cell in re.finditer(quoted, text):
            blank[slice(*cell.span())] = False
    # Keep the last blank of each run, then drop it where it begins or ends a line.
    keep = ~blank | ~np.append(blank[1:] | (codes[1:] == NEWLINE), True)
    codes, blank = codes[keep], blank[keep]
    codes[blank] = TAB
    keep = ~(blank & np.append(True, codes[:-1] == NEWLINE))
    codes, blank = codes[keep], blank[keep]

    ends = np.flatnonzero(codes == NEWLINE)
    gaps = np.add.reduceat(blank, np.append(0, ends[:-1] + 1), dtype=np.int32)
    uneven = np.any((gaps > 0) & (gaps != width - 1))
    return (uneven and _cut_at_gutters(text)) or (codes.tobytes(), width)


def _cut_at_gutters(text: bytes) -> tuple[bytes, int] | None:
    """Cells may be empty or hold spaces, if blank gutters run down the whole table."""
    if len(text) > LARGEST_ALIGNED:
        return None
    lines = text.decode().expandtabs().split("\n")
    longest = max(map(len, lines))
    aligned = [line for line in lines if "  " in line.strip()]
    if 2 * len(aligned) < sum(map(bool, lines)) or longest * len(lines) > LARGEST_ALIGNED:
        return None
    letters = np.array(aligned, dtype=f"U{longest}").view(np.uint32).reshape(-1, longest)
    used = letters.max(axis=0) > SPACE
    starts = np.flatnonzero(used & ~np.append(False, used[:-1])).tolist()
    # A gutter of one space with nothing after it in the header lies inside a cell.
    header = aligned[0].ljust(longest)
    cuts = [0] + [
        start
        for start, end in pairwise([*starts[1:], longest])
        if not used[start - 2] or header[start:end].strip()
    ]
    spans = list(pairwise([*cuts, longest]))
    rows = [[line[start:end].strip() for start, end in spans] for line in lines]
    if len(cuts) < 2 or any("  " in cell for row in rows for cell in row):
        return None
    whole = (any(line[cut - 1 : cut].strip() for cut in cuts[1:]) for line in lines)  # titles
    joined = (
        line if title else "\t".join(row)
        for line, row, title in zip(lines, rows, whole, strict=True)
    )
    return "\n".join([*joined, ""]).encode(), len(cuts)
