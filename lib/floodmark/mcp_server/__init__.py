"""The MCP door: the verbs as tools, for a coding agent. It needs the `mcp` extra."""
