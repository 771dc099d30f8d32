"""The rules, and the one examination that every entry point runs."""
