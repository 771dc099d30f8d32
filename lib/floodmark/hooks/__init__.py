"""Wiring floodmark into a project, its git hooks and its coding agents, and answering the agents' events."""
