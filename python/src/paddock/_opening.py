from __future__ import annotations

import functools
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Generic, ParamSpec, TypeVar

Self = TypeVar("Self", bound="Closable")
Opened = TypeVar("Opened", bound="Closable")
Params = ParamSpec("Params")


class Closable:
    async def close(self) -> object:
        raise NotImplementedError

    async def __aenter__(self: Self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


class Opening(Coroutine[Any, Any, Opened], Generic[Opened]):
    """Await it and close the result yourself, or use it in `async with`."""

    def __init__(self, coroutine: Coroutine[Any, Any, Opened]) -> None:
        self._coroutine = coroutine

    def __await__(self) -> Generator[Any, None, Opened]:
        return self._coroutine.__await__()

    def send(self, value: Any) -> Any:
        return self._coroutine.send(value)

    def throw(self, *exception: Any) -> Any:
        return self._coroutine.throw(*exception)

    def close(self) -> None:
        self._coroutine.close()

    async def __aenter__(self) -> Opened:
        self._opened = await self._coroutine
        return self._opened

    async def __aexit__(self, *exception: object) -> None:
        await self._opened.__aexit__(*exception)


def opening(function: Callable[Params, Coroutine[Any, Any, Opened]]) -> Callable[Params, Opening[Opened]]:
    @functools.wraps(function)
    def start(*args: Params.args, **kwargs: Params.kwargs) -> Opening[Opened]:
        return Opening(function(*args, **kwargs))

    return start
