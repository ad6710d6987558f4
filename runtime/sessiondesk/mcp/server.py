"""Registers the tools, and turns each refusal into an error that says what to do next."""

import inspect
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import wraps
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from sessiondesk import AsyncDesk
from sessiondesk.errors import DeskError
from sessiondesk.mcp import advice
from sessiondesk.mcp.actions import ActionTools
from sessiondesk.mcp.held import Held, Reply
from sessiondesk.mcp.notes import NoteTools
from sessiondesk.mcp.sessions import SessionTools
from sessiondesk.mcp.tasks import TaskTools

READ_ONLY = {"whoami", "list_sessions", "search_notes"}
DESTRUCTIVE = {"finish_task", "end_session", "delete_note"}


def build_server(desk: AsyncDesk, *, show_cdp_url: bool = False) -> MCPServer[None]:
    @asynccontextmanager
    async def lifespan(server: MCPServer[None]) -> AsyncIterator[None]:
        async with desk:
            yield

    server = MCPServer("sessiondesk", instructions=advice.INSTRUCTIONS, lifespan=lifespan, log_level="WARNING")
    held = Held(desk, show_cdp_url)
    for group in (TaskTools, SessionTools, ActionTools, NoteTools):
        for name in (name for name in vars(group) if not name.startswith("_")):
            tool = getattr(group(held), name)
            hints = ToolAnnotations(read_only_hint=name in READ_ONLY, destructive_hint=name in DESTRUCTIVE)
            server.add_tool(_advising(tool), description=inspect.getdoc(tool), annotations=hints)
    return server


def _advising(tool: Callable[..., Awaitable[Reply]]) -> Callable[..., Awaitable[CallToolResult]]:
    @wraps(tool)
    async def call(**arguments: Any) -> CallToolResult:
        try:
            return _result(await tool(**arguments), refused=False)
        except DeskError as error:
            return _result(advice.refusal(error), refused=True)

    return call


def _result(reply: Reply, *, refused: bool) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(reply, ensure_ascii=False))
    return CallToolResult(content=[text], structured_content=reply, is_error=refused)
