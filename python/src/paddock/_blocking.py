"""Runs the asyncio client's calls to their end, for code that has no event loop."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


def _is_in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _finish(loop: asyncio.AbstractEventLoop, task: asyncio.Future[Result]) -> None:
    """Leaves the task's outcome in the task."""
    if not _is_in_event_loop():
        loop.run_until_complete(asyncio.wait([task]))
        return
    # One thread cannot run two loops, and a notebook already runs one.
    with ThreadPoolExecutor(1, "paddock-call") as helper:
        finishing = helper.submit(_finish, loop, task)
        try:
            finishing.result()
        except BaseException:
            loop.call_soon_threadsafe(task.cancel)
            raise


def run(call: Coroutine[Any, Any, Result]) -> Result:
    """Each call has a loop of its own, so threads and forked children share nothing but the server."""
    loop = asyncio.new_event_loop()
    try:
        task = loop.create_task(call)
        try:
            _finish(loop, task)
        except BaseException:
            # After Ctrl-C, the command is dead before the program sees the exception.
            if task.cancel():
                _finish(loop, task)
            raise
        return task.result()
    finally:
        if not loop.is_running():
            loop.close()
