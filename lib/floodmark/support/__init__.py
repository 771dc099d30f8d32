"""Plumbing that knows nothing of records."""
