"""What mends a project's files: renumber, migrate and doctor's repairs."""
