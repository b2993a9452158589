"""Keeps Compare's latest verdict for the other pages' reports, with the rows that it is about."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.views.blocks import Block
from boundarylab.views.context import Context

NOTE = "verdict"


@dataclass(frozen=True)
class Verdict:
    fingerprint: bytes
    blocks: Sequence[Block]  # text only, so that no model is kept


def fingerprint(problem: Problem) -> bytes:
    """Equal for the same rows, columns, classes and split."""
    dataset = problem.dataset
    about = (dataset.features, dataset.classes, dataset.target, problem.seed, len(problem.train))
    digest = hashlib.sha256(repr(about).encode())
    for array in (dataset.X, dataset.y, problem.train, problem.test):
        digest.update(np.ascontiguousarray(array).data)
    return digest.digest()


def keep_verdict(problem: Problem, blocks: Sequence[Block], ctx: Context) -> None:
    ctx.memory.notes[NOTE] = Verdict(ctx.remember(fingerprint, problem), blocks)


def kept_verdict(ctx: Context) -> Verdict | None:
    return ctx.memory.notes.get(NOTE)
