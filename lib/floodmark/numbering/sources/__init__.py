"""The places where a number can have been taken, one module each."""
