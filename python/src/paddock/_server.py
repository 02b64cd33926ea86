"""The one server that all of a process's sessions share."""

from __future__ import annotations

import atexit
import logging
import os
import threading
from collections.abc import Callable

from ._connection import Connection, Request, Wire

_EXIT_TIMEOUT_SECONDS = 150

_lock = threading.Lock()
_current: Connection | None = None
# Collecting one of these would warn that its process, which is the parent's, still runs.
_inherited: list[Connection] = []


async def connect() -> Connection:
    """Starts the server if there is none, or if the last one has exited."""
    global _current
    with _lock:
        if _current is None or not _current.is_usable:
            _current = Connection()
        connection = _current
    await connection.prepare()
    return connection


def log_to(logger: logging.Logger | None) -> Callable[[Wire], None]:
    chosen = logger or logging.getLogger("paddock")

    def log(event: Wire) -> None:
        # The text can come from a build or a sandbox, and must not steer a terminal.
        message = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in event["message"])
        chosen.log(logging.WARNING if event["kind"] == "warning" else logging.INFO, "%s: %s", event["kind"], message)

    return log


async def send_open(method: str, params: Wire, listener: Callable[[Wire], None]) -> Request:
    return (await connect()).send(method, params, listener)


def shutdown() -> None:
    """Closes every sandbox of this process, and waits for its server to exit. The next open starts another."""
    global _current
    with _lock:
        connection, _current = _current, None
    if connection:
        connection.pipes.end_input()
        connection.pipes.wait(_EXIT_TIMEOUT_SECONDS)


def _forget_in_child() -> None:
    global _current
    if _current:
        _current.disown()
        _inherited.append(_current)
    _current = None
    _lock.release()


atexit.register(shutdown)
os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_forget_in_child)
