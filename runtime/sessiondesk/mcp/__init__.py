"""The desk as MCP tools. None of them approves, edits policy or reads cookies."""

from sessiondesk.mcp.server import build_server

__all__ = ["build_server"]
