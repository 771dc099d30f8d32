"""The table of verbs, the one way to run them, and the command line that prints what they answer."""

from floodmark.cli.dispatch import BUG
from floodmark.cli.main import main

__all__ = ["BUG", "main"]
