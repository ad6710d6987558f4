"""Gives a coroutine that is written once a blocking face on `Desk` and an awaitable one on `AsyncDesk`."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from functools import wraps
from types import MethodType, TracebackType
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from sessiondesk.client.drivers import Async, Sync
from sessiondesk.client.wire import Wire

P = ParamSpec("P")
T = TypeVar("T")

if TYPE_CHECKING:
    import typing_extensions

    D = typing_extensions.TypeVar("D", bound=Sync | Async, default=Sync)  # a bare `Lease` is the blocking one
else:
    D = TypeVar("D")


class Remote(Generic[D]):
    """Something at the desk, reached through the driver `D`."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire


class operation(Generic[P, T]):
    """Marks a public method. One operation reaches another through the class: `await Lease.whoami(self)`."""

    def __init__(self, coroutine: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> None:
        @wraps(coroutine)
        def driven(remote: Remote[Any], /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return remote._wire.driver.run(coroutine(remote, *args, **kwargs))

        self.coroutine = coroutine
        self.driven = driven

    @overload
    def __get__(self, remote: None, owner: type) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, remote: Remote[Sync], owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, remote: Remote[Async], owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, remote: Remote[Any] | None, owner: type) -> Any:
        return self.coroutine if remote is None else MethodType(self.driven, remote)


class Block(Remote[D]):
    """A context manager: `with` on a `Desk`, `async with` on an `AsyncDesk`."""

    async def _enter(self) -> None: ...

    async def _exit(self, error: BaseException | None) -> None: ...

    def __enter__(self) -> Self:
        self._blocking().run(self._enter())
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._blocking().run(self._exit(error))

    async def __aenter__(self) -> Self:
        if isinstance(self._wire.driver, Sync):
            raise TypeError("Use `with` on a Desk; `async with` needs an AsyncDesk.")
        await self._enter()
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        await self._exit(error)

    def _blocking(self) -> Sync:
        # Otherwise a plain `with` would make the coroutine, never await it, and run the block unapproved.
        if not isinstance(self._wire.driver, Sync):
            raise TypeError("Use `async with` on an AsyncDesk.")
        return self._wire.driver
