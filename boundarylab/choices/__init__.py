"""From a table and the visitor's choices to a dataset."""

from .building import Choices, build_dataset, default_choices, encode_rows

__all__ = ["Choices", "build_dataset", "default_choices", "encode_rows"]
