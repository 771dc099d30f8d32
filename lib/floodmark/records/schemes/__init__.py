"""The kinds of series, and what a new record of one looks like."""
