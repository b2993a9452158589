"""What each column of a table holds, and how it relates to the classes."""

from .profile import ROLES, Column, Role, guess_target, profile_columns

__all__ = ["ROLES", "Column", "Role", "guess_target", "profile_columns"]
