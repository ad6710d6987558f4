"""Log lines: a JSON object each, with the trace id of the request that caused it, and with no secret."""

import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

from sessiondesk.evidence.values import TRACEPARENT

current_request: ContextVar[Any] = ContextVar("current_request", default=None)

# Our own messages hold no secret. This is for those of libraries, which quote paths, addresses and headers.
SECRETS = re.compile(
    r"whsec_[\w+/=]+"
    r"|(?<=://)[^/\s]+(?=@)"  # A URL's user and password.
    r"|(?<![\w-])(?![a-z_-]+(?![\w-]))[\w-]{40,}",  # Keys, tokens and one-time links, but not a long lower-case name.
    re.ASCII,
)


def without_secrets(text: str) -> str:
    return SECRETS.sub("[secret]", text).encode(errors="replace").decode()


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": without_secrets(record.getMessage()),
            "trace_id": _trace_id(current_request.get()),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["exception"] = without_secrets(self.formatException(record.exc_info))
        return orjson.dumps(line, option=orjson.OPT_UTC_Z).decode()


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


def _trace_id(request: Any) -> str | None:
    """That of the lease's task, else the one that the caller sent."""
    if request is None:
        return None
    sent = TRACEPARENT.fullmatch(request.META.get("HTTP_TRACEPARENT", ""))
    return getattr(getattr(request, "auth", None), "trace_id", sent[1] if sent else None)
