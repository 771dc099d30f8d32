"""Results as lines of text, JSON, Markdown and HTML. Nothing here prints, takes a lock or runs a check."""
