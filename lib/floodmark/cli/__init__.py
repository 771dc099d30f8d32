"""The command line: the table of verbs, their shared options, and what is printed."""

from floodmark.cli.main import BUG, main

__all__ = ["BUG", "main"]
