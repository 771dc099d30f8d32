"""init: putting floodmark into a project, its git hooks and its agents' settings."""
