"""Serve the desk's tools to a model, over MCP on standard input and output."""

from importlib.util import find_spec

from sessiondesk.commands._remote import parser_for, reporting_errors, say


def main(argv: list[str]) -> int:
    parser = parser_for("mcp", __doc__)
    parser.add_argument("--show-cdp-url", action="store_true", help="give the model a hosted session's secret address")
    options = parser.parse_args(argv)
    if not find_spec("mcp"):
        say("This command needs the MCP SDK: pip install 'mcp>=2,<3'")
        return 1
    return reporting_errors(lambda: _serve(options.url, options.show_cdp_url))


def _serve(url: str | None, show_cdp_url: bool) -> int:
    from sessiondesk import AsyncDesk
    from sessiondesk.mcp import build_server

    build_server(AsyncDesk(url), show_cdp_url=show_cdp_url).run()
    return 0
