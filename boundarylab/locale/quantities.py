"""Counted things, each a message of its own, to fill a named place in a sentence."""

from . import ngettext


def rows(count: int) -> str:
    return ngettext("{count} row", "{count} rows", count)


def training_rows(count: int) -> str:
    return ngettext("{count} training row", "{count} training rows", count)


def test_rows(count: int) -> str:
    return ngettext("{count} test row", "{count} test rows", count)


def validation_rows(count: int) -> str:
    return ngettext("{count} validation row", "{count} validation rows", count)


def steps(count: int) -> str:
    return ngettext("{count} step", "{count} steps", count)


def weights(count: int) -> str:
    return ngettext("{count} weight", "{count} weights", count)


def leaves(count: int) -> str:
    return ngettext("{count} leaf", "{count} leaves", count)


def trees(count: int) -> str:
    return ngettext("{count} tree", "{count} trees", count)
