"""A record's life: listing and showing it, deciding on it, and judging a proposal's success."""
