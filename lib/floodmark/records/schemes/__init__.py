"""The kinds of series, one module each."""
