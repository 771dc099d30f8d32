"""Where a project's text mentions a record, and which record it means."""
