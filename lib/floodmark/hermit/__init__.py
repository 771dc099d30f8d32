"""Everything that floodmark knows of hermit, an agent harness: its paths and its formats."""
