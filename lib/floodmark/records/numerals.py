"""How a record's number is written, wherever it stands: in a name, an id or a heading."""

SUB = r"(?:[A-Za-z](?![A-Za-z0-9])|(?:\.[0-9]{1,9}){1,3}(?![0-9]))"
"""What follows the digits of a sub-number: the `a` of `0034a`, or the `.1` of `12.1`."""
