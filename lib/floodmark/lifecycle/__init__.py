"""Deciding on proposals: listing, patching, actions, asks and success signals."""
