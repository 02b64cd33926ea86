from __future__ import annotations

from base64 import b64decode
from collections.abc import AsyncIterator

from ._connection import Request
from ._models import ExitStatus
from ._opening import Closable
from ._transfer import Bytes, write


class Reader:
    """One output of a process, for one reader at a time. Cancelling a read loses nothing."""

    def __init__(self, process: Request, name: str) -> None:
        self._process = process
        self._name = name
        self._buffer = bytearray()
        self._next_chunk: Request | None = None

    async def read(self, size: int = -1) -> bytes:
        """Returns up to `size` bytes as soon as there are any, or else all until the end. At the end it is empty."""
        while (size < 0 or (size > 0 and not self._buffer)) and await self._fill():
            pass
        return self._take(len(self._buffer) if size < 0 else size)

    async def readline(self, limit: int = 2**24) -> bytes:
        """Returns the next line with its newline, or the first `limit` bytes of a longer one."""
        while b"\n" not in self._buffer and len(self._buffer) < limit and await self._fill():
            pass
        return self._take(self._buffer.find(b"\n", 0, limit) + 1 or limit)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while line := await self.readline():
            yield line

    async def _fill(self) -> bool:
        self._next_chunk = self._next_chunk or self._process.send("stream.read", stream=self._name)
        chunk = await self._next_chunk.answer()
        self._next_chunk = None
        if chunk:
            self._buffer += b64decode(chunk["base64"])
        return chunk is not None

    def _take(self, size: int) -> bytes:
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data


class Writer:
    """The input of a process."""

    def __init__(self, process: Request) -> None:
        self._process = process

    async def write(self, data: str | Bytes) -> None:
        """Returns when there is room for more. Raises `BrokenPipeError` if the process has ended."""
        if not await write(self._process, data):
            raise BrokenPipeError("The process no longer reads its input")

    async def close(self) -> None:
        await self._process.call("stream.end")


class Process(Closable):
    """A running command. Read both outputs, because the command blocks when one is full."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.stdin = Writer(request)
        self.stdout = Reader(request, "stdout")
        self.stderr = Reader(request, "stderr")

    async def wait(self) -> ExitStatus:
        """Cancelling this leaves the command running."""
        return ExitStatus._from_wire(await self._request.call("process.wait"))

    async def kill(self, *, keep_background: bool = False) -> None:
        """Kills the whole process tree, and returns when it is dead."""
        await self._request.call("process.kill", keepBackground=keep_background)

    async def resize(self, columns: int, rows: int) -> None:
        await self._request.call("process.resize", columns=columns, rows=rows)

    async def close(self) -> None:
        """Kills the command if it still runs, and discards its unread output."""
        await self._request.release()
