"""The rules, and the one examination that every door runs."""
