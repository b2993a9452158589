"""Columns of text: which cells are missing, and which spellings are one category."""

import re
import unicodedata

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


def stray_spellings(commonest_first: list[str]) -> dict[str, str]:
    """Each spelling that has a commoner twin, and that twin."""
    usual: dict[str, str] = {}
    twins = {word: usual.setdefault(spelling_key(word), word) for word in commonest_first}
    if len(usual) == 1 and re.fullmatch(r"(\w)\1", next(iter(usual))):
        return {}  # in a column of AA, Aa and aa, letter case is all there is to read
    return {word: twin for word, twin in twins.items() if word != twin}
