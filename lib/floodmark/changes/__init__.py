"""Changing a user's files: several as one, all or none, even if the process is killed."""
