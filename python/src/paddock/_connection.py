from __future__ import annotations

import asyncio
import itertools
import json
import os
import shlex
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from ._command import HOW_TO_INSTALL, server_command
from ._errors import InvalidSpecError, PaddockError, SessionEndedError, TooLargeError, error_from_wire
from ._models import PROTOCOL_VERSION
from ._pipes import ServerPipes

Wire = Mapping[str, Any]

_START_TIMEOUT_SECONDS = 120
_MAX_MESSAGE_MEBIBYTES = 32


def _to_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a value of the type {type(value).__name__} is not JSON")


def _encode(method: str, params: Wire, request_id: int | None) -> bytes:
    given = {name: value for name, value in params.items() if value is not None}
    message: dict[str, object] = {"jsonrpc": "2.0", "method": method, "params": given}
    if request_id is not None:
        message["id"] = request_id
    try:
        line = json.dumps(message, allow_nan=False, default=_to_json).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise InvalidSpecError(f"{method}: {error}") from None
    if len(line) > _MAX_MESSAGE_MEBIBYTES * 2**20:
        raise TooLargeError(f"{method}: the arguments are past the limit of {_MAX_MESSAGE_MEBIBYTES} MiB")
    return line


class Request:
    """A call that was sent. Its id also names whatever the call makes."""

    def __init__(self, connection: Connection, request_id: int) -> None:
        self.connection = connection
        self.id = request_id
        self.response: Future[Wire] = Future()
        # A running future cannot be cancelled, so the answer is kept for the next waiter.
        self.response.set_running_or_notify_cancel()

    async def answer(self) -> Any:
        """Waits for the result. Cancelling this only stops the wait."""
        response = await asyncio.wrap_future(self.response)
        if "error" in response:
            raise error_from_wire(response["error"])
        return response["result"]

    async def result(self) -> Any:
        """Waits for the result. Cancelling this undoes the call."""
        try:
            return await self.answer()
        except PaddockError:
            raise
        except GeneratorExit:
            self.release_soon()
            raise
        except BaseException:
            await self.undo()
            raise

    async def undo(self) -> None:
        """Returns once the call's command is dead, or its sandbox gone. The caller has another error to raise."""
        if self.connection.is_usable:
            await asyncio.wrap_future(self.connection.send("release", {"id": self.id}).response)
        self.connection.listeners.pop(self.id, None)

    async def release(self) -> None:
        if self.connection.is_usable:
            await self.connection.send("release", {"id": self.id}).answer()

    def release_soon(self) -> None:
        self.connection.notify("release", {"id": self.id})
        self.connection.listeners.pop(self.id, None)

    def send(self, method: str, **params: object) -> Request:
        """Starts a call about what this one made."""
        return self.connection.send(method, {"id": self.id, **params})

    async def call(self, method: str, **params: object) -> Any:
        return await self.send(method, **params).result()


class Connection:
    """One `paddock serve`, and the requests that wait for it."""

    def __init__(self) -> None:
        self.listeners: dict[int, Callable[[Wire], None]] = {}
        self.chunk_bytes = 0
        self._ids = itertools.count(1)
        self._pending: dict[int, Request] = {}
        self._failure: Wire | None = None
        self._is_inherited = False
        self._has_answered = False
        self._host_lock = threading.Lock()
        self._cwd = os.getcwd()
        self._variables = dict(os.environ)
        command = server_command()
        self._name = f'"{shlex.join(command)}"'
        try:
            self.pipes = ServerPipes(command, self._receive, self._on_exit)
        except OSError as error:
            message = f"Could not start {self._name}: {error.strerror}. {HOW_TO_INSTALL}"
            raise error_from_wire({"message": message, "data": {"code": "server_not_found"}}) from None
        self._handshake = self.send("initialize", {"protocolVersion": PROTOCOL_VERSION})
        self.pipes.start()

    @property
    def is_usable(self) -> bool:
        return self._failure is None and not self._is_inherited

    async def prepare(self) -> None:
        """Waits for the server to start, and gives it this process's current folder and variables."""
        if not self.chunk_bytes:
            try:
                hello = await asyncio.wait_for(self._handshake.answer(), _START_TIMEOUT_SECONDS)
            except asyncio.TimeoutError:
                self._fail(f"{self._name} did not answer within {_START_TIMEOUT_SECONDS} s")
                return
            except PaddockError as error:
                self._fail(str(error))
                raise
            self.chunk_bytes = hello["chunkBytes"]
        with self._host_lock:
            cwd, variables = os.getcwd(), dict(os.environ)
            changed = {name: variables.get(name) for name, _ in variables.items() ^ self._variables.items()}
            if changed or cwd != self._cwd:
                self.notify("host.update", {"cwd": None if cwd == self._cwd else cwd, "env": changed})
                self._cwd, self._variables = cwd, variables

    def send(self, method: str, params: Wire, listener: Callable[[Wire], None] | None = None) -> Request:
        if self._is_inherited:
            raise SessionEndedError("This sandbox belongs to the process that opened it. Open another in this one")
        request = Request(self, next(self._ids))
        line = _encode(method, params, request.id)
        if listener:
            self.listeners[request.id] = listener
        self._pending[request.id] = request
        # Checked after the request is listed, so that a failure in between cannot miss it.
        if self._failure:
            self._settle(request.id, self._failure)
        else:
            self.pipes.send(line)
        return request

    def notify(self, method: str, params: Wire) -> None:
        if self.is_usable:
            self.pipes.send(_encode(method, params, None))

    def disown(self) -> None:
        """Called in a forked child, whose copy of the pipe would keep the parent's sandboxes open."""
        self._is_inherited = True
        self.pipes.close_descriptors()

    def _settle(self, request_id: int, response: Wire) -> None:
        if request := self._pending.pop(request_id, None):
            if "error" in response:
                self.listeners.pop(request_id, None)
            request.response.set_result(response)

    def _receive(self, line: bytes) -> None:
        try:
            message = json.loads(line)
            request_id = message["params"]["id"] if "method" in message else message["id"]
        except (ValueError, TypeError, KeyError):
            self._fail(f"{self._name} printed {line[:200]!r}, which is not a message of the protocol")
            return
        self._has_answered = True
        if "method" not in message:
            self._settle(request_id, message)
        elif listener := self.listeners.get(request_id):
            listener(message["params"])

    def _on_exit(self, exit_code: int) -> None:
        self._fail(f"{self._name} ended with the status {exit_code}")

    def _fail(self, message: str) -> None:
        if self._has_answered:
            error = {"message": message, "data": {"code": "server_lost", "retryable": True}}
        else:
            error = {"message": f"{message}. {HOW_TO_INSTALL}", "data": {"code": "server_not_found"}}
        self._failure = self._failure or {"error": error}
        self.pipes.end_input()
        for request_id in list(self._pending):
            self._settle(request_id, self._failure)
