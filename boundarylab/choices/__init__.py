"""From a table and the visitor's choices to a dataset."""

from .building import build_dataset, encode_rows
from .target import Choices, default_choices

__all__ = ["Choices", "build_dataset", "default_choices", "encode_rows"]
