from __future__ import annotations

import contextlib
import os
import queue
import select
import subprocess
import threading
from collections.abc import Callable

_READ_BYTES = 64 * 1024


class ServerPipes:
    """Exchanges lines with a child process. It belongs to no event loop, so every loop and thread can share it.

    It uses bare descriptors, because a forked child could not close a buffered file whose lock a thread holds.
    """

    def __init__(self, command: list[str], on_line: Callable[[bytes], None], on_exit: Callable[[int], None]) -> None:
        child_input, self._input = os.pipe()
        self._output, child_output = os.pipe()
        self._open = {self._input, self._output}
        try:
            # In a session of its own it does not get the terminal's Ctrl-C, which the program may want to survive.
            self.process = subprocess.Popen(command, stdin=child_input, stdout=child_output, start_new_session=True)
        except BaseException:
            self.close_descriptors()
            raise
        finally:
            os.close(child_input)
            os.close(child_output)
        os.set_blocking(self._input, False)
        self._on_line = on_line
        self._on_exit = on_exit
        self._lock = threading.RLock()
        self._backlog: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._backlog_count = 0
        self._is_ending = False
        self._reader = threading.Thread(target=self._read_lines, name="paddock-reader", daemon=True)

    def start(self) -> None:
        threading.Thread(target=self._write_backlog, name="paddock-writer", daemon=True).start()
        self._reader.start()

    def send(self, line: bytes) -> None:
        """Never blocks. If the child is gone, `on_exit` reports that."""
        with self._lock:
            if self._is_ending:
                return
            # A write of this size is whole or nothing, so a KeyboardInterrupt cannot leave half a line.
            if self._backlog_count == 0 and len(line) <= select.PIPE_BUF:
                with contextlib.suppress(BlockingIOError, BrokenPipeError):
                    os.write(self._input, line)
                    return
            self._backlog_count += 1
            self._backlog.put(line)

    def end_input(self) -> None:
        with self._lock:
            self._is_ending = True
            self._backlog.put(None)

    def wait(self, timeout: float) -> None:
        self._reader.join(timeout)

    def close_descriptors(self) -> None:
        for descriptor in list(self._open):
            self._close(descriptor)

    def _close(self, descriptor: int) -> None:
        self._open.remove(descriptor)
        os.close(descriptor)

    def _write_backlog(self) -> None:
        room = select.poll()
        room.register(self._input, select.POLLOUT)
        while (line := self._backlog.get()) is not None:
            rest = memoryview(line)
            with contextlib.suppress(BrokenPipeError):
                while rest:
                    room.poll()
                    with contextlib.suppress(BlockingIOError):
                        rest = rest[os.write(self._input, rest) :]
            with self._lock:
                self._backlog_count -= 1
        self._close(self._input)

    def _read_lines(self) -> None:
        parts: list[bytes] = []
        try:
            while data := os.read(self._output, _READ_BYTES):
                *ends, rest = data.split(b"\n")
                for end in ends:
                    self._on_line(b"".join([*parts, end]))
                    parts.clear()
                parts.append(rest)
        finally:
            self.end_input()
            self._close(self._output)
            self._on_exit(self.process.wait())
