"""Commands that rewrite ids: migrate and renumber."""
