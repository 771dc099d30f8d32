"""Reading frontmatter, and changing a value in it without disturbing another byte."""

from floodmark.markup.frontmatter.editor import Digits, Settable, render, set_fields
from floodmark.markup.frontmatter.reader import OPENING, Header, Value, read

__all__ = ["OPENING", "Digits", "Header", "Settable", "Value", "read", "render", "set_fields"]
