"""The one kind of error that a visitor is meant to read."""


class DataError(ValueError):
    """The data cannot be used as asked. The message names the cause and the way out."""
