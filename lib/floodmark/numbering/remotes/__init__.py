"""Other clones, reached through git remotes."""
