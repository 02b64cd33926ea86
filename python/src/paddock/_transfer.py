"""Moves data in chunks, each of which waits for the other side."""

from __future__ import annotations

import asyncio
from base64 import b64decode, b64encode
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Iterable
from typing import Any, TypeAlias

from ._connection import Request, Wire
from ._errors import PaddockError

Bytes: TypeAlias = bytes | bytearray | memoryview
InputData: TypeAlias = str | Bytes | Iterable[str | bytes] | AsyncIterable[str | bytes]
"""Text, which is written as UTF-8, bytes, or parts of either, such as an open file."""


def as_bytes(data: str | Bytes) -> memoryview:
    return memoryview(data.encode() if isinstance(data, str) else data).cast("B")


def describe_input(data: InputData, chunk_bytes: int) -> Wire:
    if isinstance(data, str | Bytes) and len(data) <= chunk_bytes and len(view := as_bytes(data)) <= chunk_bytes:
        return {"base64": b64encode(view).decode()}
    return {"stream": "input"}


async def write(request: Request, data: str | Bytes) -> bool:
    """Returns False if nothing reads the input any longer."""
    view, size = as_bytes(data), request.connection.chunk_bytes
    for offset in range(0, len(view), size):
        if not await request.send("stream.write", base64=b64encode(view[offset : offset + size]).decode()).answer():
            return False
    return True


async def _parts_of(data: InputData, chunk_bytes: int) -> AsyncIterator[str | Bytes]:
    if isinstance(data, str | Bytes):
        yield data
    elif isinstance(data, AsyncIterable):
        async for part in data:
            yield part
    elif read := getattr(data, "read", None):
        # Iterating over a file would take a round trip for each line.
        while block := read(chunk_bytes):
            yield block
    else:
        for part in data:
            yield part


async def feed(request: Request, data: InputData) -> None:
    async for part in _parts_of(data, request.connection.chunk_bytes):
        if not await write(request, part):
            return
    request.connection.notify("stream.end", {"id": request.id})


async def receive(request: Request, output: Wire) -> bytes:
    if "base64" in output:
        return b64decode(output["base64"])
    parts = []
    while chunk := await request.send("stream.read", stream=output["stream"]).answer():
        parts.append(b64decode(chunk["base64"]))
    return b"".join(parts)


async def receive_all(request: Request, *outputs: Wire) -> list[bytes]:
    try:
        return [await receive(request, output) for output in outputs]
    finally:
        if any("stream" in output for output in outputs):
            request.release_soon()


async def result_with(
    request: Request, feeding: Awaitable[None] | None = None, reading: Awaitable[None] | None = None
) -> Any:
    """Waits for a call while its streams flow.

    If the input fails, the call is undone without an end of file, so that a part cannot pass for the whole.
    """
    if feeding is None and reading is None:
        return await request.result()
    answer = asyncio.ensure_future(request.answer())
    needed = [answer] if reading is None else [answer, asyncio.ensure_future(reading)]
    tasks = needed if feeding is None else [*needed, asyncio.ensure_future(feeding)]
    try:
        while not all(task.done() for task in needed):
            await asyncio.wait([task for task in tasks if not task.done()], return_when=asyncio.FIRST_COMPLETED)
            for task in tasks[1:]:
                if task.done():
                    task.result()
        return answer.result()
    except BaseException as error:
        for task in tasks:
            task.cancel()
        # A call that was refused has no streams, and its own error says why.
        refusal = request.response.result() if request.response.done() else {}
        await request.undo()
        if isinstance(error, PaddockError) and "error" in refusal:
            return await request.answer()
        raise
    finally:
        for task in tasks:
            if not task.cancel() and not task.cancelled():
                task.exception()
