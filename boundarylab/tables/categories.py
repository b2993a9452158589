"""Columns of text: which cells are missing, and which spellings are one category."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa

from .grid import Positions

PLACE_NAME = re.compile(r"(?i)region|continent|country|market|territory")
CAPITALS = re.compile("(?!(YES|NO|TRUE|FALSE|MALE|LOW|HIGH)$)[A-Z]{2,5}")


def spelling_key(word: str) -> str:
    """Equal for spellings that differ only in case, spacing, a full stop or Unicode form."""
    key = " ".join(unicodedata.normalize("NFKC", word).lower().split())
    return key if key.endswith("..") or key == "." else key.removesuffix(".")


def na_is_a_category(name: str, others: list[str], marks_gaps_elsewhere: bool) -> bool:
    """Beside EU and APAC it is North America; beside yes and no it is a gap."""
    if 2 * sum(bool(CAPITALS.fullmatch(word)) for word in others) > len(others):
        return True
    return not marks_gaps_elsewhere and (len(others) > 2 or bool(PLACE_NAME.search(name)))


def stray_spellings(words: list[str | None], codes: Positions) -> dict[str, str]:
    """Each spelling that has a commoner twin, and that twin."""
    groups: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for code, word in enumerate(words):
        if word is not None:
            groups[spelling_key(word)].append((code, word))
    twins = [group for group in groups.values() if len(group) > 1]
    # In a column of AA, Aa and aa, letter case is all there is to read.
    genotypes = len(groups) == 1 and re.fullmatch(r"(\w)\1", next(iter(groups)))
    if not twins or genotypes:
        return {}
    counts = np.bincount(codes)
    strays: dict[str, str] = {}
    for group in twins:
        _, usual = max(group, key=lambda member: counts[member[0]])
        strays.update((word, usual) for _, word in group if word != usual)
    return strays


def as_categorical(words: list[str | None], codes: Positions) -> pd.Categorical:
    """The column whose row i is words[codes[i]]. Words may repeat."""
    kinds = pa.array(words, pa.string()).dictionary_encode()
    dtype = pd.CategoricalDtype(pd.Index(kinds.dictionary.to_pylist(), dtype=object))
    if len(kinds.dictionary) < len(words):
        codes = kinds.indices.fill_null(-1).to_numpy().take(codes)
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)
