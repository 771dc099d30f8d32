"""Changing several files as one: all of it or none, even if the process is killed."""

from floodmark.changes.applying import carry_out
from floodmark.changes.changeset import ChangeSet

__all__ = ["ChangeSet", "carry_out"]
