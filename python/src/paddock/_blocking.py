"""Runs the asyncio client's calls to their end, for code that has no event loop."""

from __future__ import annotations

import asyncio
import contextlib
import signal
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


def _is_in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextlib.contextmanager
def _cancelling_at_ctrl_c(loop: asyncio.AbstractEventLoop, task: asyncio.Future[Result]) -> Iterator[None]:
    """Delays the first KeyboardInterrupt. Raised inside the loop's own code, it could lose the task's wake-up."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    was_pressed = False

    def on_ctrl_c(*_: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
        loop.call_soon_threadsafe(task.cancel)

    signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is on_ctrl_c:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if was_pressed:
        raise KeyboardInterrupt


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
            with _cancelling_at_ctrl_c(loop, task):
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
