"""The entry points: the command, the MCP server, and the one way in which both run a verb."""

from floodmark.cli.main import main
