"""What runs beside an agent: the Session Desk client, its command line, the browser host and the doctor."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sessiondesk import errors
    from sessiondesk.client import Action, AsyncDesk, AsyncLease, AsyncTask, Desk, Lease, Task

__all__ = ["Action", "AsyncDesk", "AsyncLease", "AsyncTask", "Desk", "Lease", "Task", "errors"]

if not TYPE_CHECKING:

    def __getattr__(name):
        # On first use, so that the doctor and `--help` do not pay for an HTTP library.
        if name == "errors":
            return import_module("sessiondesk.errors")
        if name in __all__:
            return getattr(import_module("sessiondesk.client"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
