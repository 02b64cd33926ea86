from __future__ import annotations

import builtins
import codecs
import inspect
import os
from base64 import b64decode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from ._connection import Request, Wire
from ._models import Capabilities, Endpoint, ExitStatus, FileEntry, FileStat
from ._opening import opening
from ._process import Process
from ._transfer import InputData, describe_input, feed, receive_all, result_with

StrPath: TypeAlias = str | os.PathLike[str]
Command: TypeAlias = str | Sequence[StrPath]
"""A string runs in a shell. A list is a program and its arguments."""
User: TypeAlias = str | int | None


@dataclass(frozen=True, kw_only=True)
class OutputChunk:
    stream: Literal["stdout", "stderr"]
    data: bytes
    text: str
    """The same bytes as text. A character that is split between two chunks comes whole, in the second."""


@dataclass(frozen=True, kw_only=True)
class ExecResult(ExitStatus):
    """A command's end and its output. Output past the limit keeps its start and its end."""

    stdout_bytes: bytes
    stderr_bytes: bytes
    stdout_truncated: bool
    stderr_truncated: bool

    @cached_property
    def stdout(self) -> str:
        """Decoded as UTF-8, with U+FFFD for invalid bytes."""
        return self.stdout_bytes.decode(errors="replace")

    @cached_property
    def stderr(self) -> str:
        return self.stderr_bytes.decode(errors="replace")


def host_path(path: StrPath) -> str:
    """Resolved here, since the program may have changed its folder since the open. An empty path stays empty."""
    return os.fspath(path) and os.path.join(os.getcwd(), path)


def _milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else seconds * 1000


async def _read_output(request: Request, on_output: Callable[[OutputChunk], object]) -> None:
    decoders = {name: codecs.getincrementaldecoder("utf-8")("replace") for name in ("stdout", "stderr")}
    while chunk := await request.send("stream.read", stream="output").answer():
        data = b64decode(chunk["base64"])
        stream = chunk["source"]
        returned = on_output(OutputChunk(stream=stream, data=data, text=decoders[stream].decode(data)))
        if inspect.isawaitable(returned):
            await returned


class Sandbox:
    """The commands, files and endpoints of one container. Cancelling a call kills its command."""

    def __init__(self, owner: Request, workdir: str, service: str | None = None) -> None:
        self._owner = owner
        self._service = service
        self.workdir = workdir
        """Relative paths and `cwd` start from it."""

    async def exec(
        self,
        command: Command,
        *,
        cwd: StrPath | None = None,
        env: Mapping[str, str] | None = None,
        user: User = None,
        shell: str | Sequence[str] | None = None,
        stdin: InputData | None = None,
        timeout: float | None = None,
        max_output_bytes: int | None = None,
        on_output: Callable[[OutputChunk], object] | None = None,
        output_path: StrPath | None = None,
        own_tools: bool | None = None,
    ) -> ExecResult:
        """Runs a command to its end. A non-zero exit or a time-out is a result, and raises nothing.

        `on_output` gets all output as it arrives, and may be async. The command waits for a slow one.
        """
        given = None if stdin is None else describe_input(stdin, self._owner.connection.chunk_bytes)
        request = self._send(
            "sandbox.exec",
            command=command,
            cwd=cwd,
            env=env,
            user=user,
            shell=shell,
            stdin=given,
            timeoutMs=_milliseconds(timeout),
            maxOutputBytes=max_output_bytes,
            streamOutput=on_output is not None,
            outputPath=output_path,
            ownTools=own_tools,
        )
        feeding = feed(request, stdin) if stdin is not None and given and "stream" in given else None
        result = await result_with(request, feeding, _read_output(request, on_output) if on_output else None)
        stdout, stderr = await receive_all(request, result["stdout"], result["stderr"])
        if on_output:
            request.release_soon()
        return ExecResult(
            **vars(ExitStatus._from_wire(result["status"])),
            stdout_bytes=stdout,
            stderr_bytes=stderr,
            stdout_truncated=result["truncated"]["stdout"],
            stderr_truncated=result["truncated"]["stderr"],
        )

    @opening
    async def spawn(
        self,
        command: Command,
        *,
        cwd: StrPath | None = None,
        env: Mapping[str, str] | None = None,
        user: User = None,
        shell: str | Sequence[str] | None = None,
        timeout: float | None = None,
        pty: bool | tuple[int, int] = False,
    ) -> Process:
        """Starts a command. `pty` runs it on a terminal, whose size can be given as columns and rows."""
        request = self._send(
            "sandbox.spawn",
            command=command,
            cwd=cwd,
            env=env,
            user=user,
            shell=shell,
            timeoutMs=_milliseconds(timeout),
            pty={"columns": pty[0], "rows": pty[1]} if isinstance(pty, tuple) else pty,
        )
        await request.result()
        return Process(request)

    async def write_file(self, path: StrPath, data: InputData, *, mode: int | None = None, user: User = None) -> None:
        """Creates the parent folders too."""
        given = describe_input(data, self._owner.connection.chunk_bytes)
        request = self._send("sandbox.writeFile", path=path, data=given, mode=mode, user=user)
        await result_with(request, feed(request, data) if "stream" in given else None)

    async def read_file(self, path: StrPath, *, max_bytes: int | None = None, user: User = None) -> bytes:
        request = self._send("sandbox.readFile", path=path, maxBytes=max_bytes, user=user)
        return (await receive_all(request, await request.result()))[0]

    async def read_text(self, path: StrPath, *, max_bytes: int | None = None, user: User = None) -> str:
        """Decodes UTF-8, with U+FFFD for invalid bytes, and keeps the line ends."""
        return (await self.read_file(path, max_bytes=max_bytes, user=user)).decode(errors="replace")

    async def upload(self, local_path: StrPath, remote_path: StrPath, *, user: User = None) -> None:
        """Copies a file or a folder to `remote_path` itself. A folder merges into one that exists."""
        await self._send("sandbox.upload", localPath=host_path(local_path), path=remote_path, user=user).result()

    async def download(
        self,
        remote_path: StrPath,
        local_path: StrPath,
        *,
        max_bytes: int | None = None,
        exclude: Sequence[str] | None = None,
        user: User = None,
    ) -> None:
        local = host_path(local_path)
        await self._send(
            "sandbox.download", path=remote_path, localPath=local, maxBytes=max_bytes, exclude=exclude, user=user
        ).result()

    async def stat(self, path: StrPath, *, user: User = None) -> FileStat:
        return FileStat._from_wire(await self._send("sandbox.stat", path=path, user=user).result())

    async def list(self, path: StrPath, *, user: User = None) -> builtins.list[FileEntry]:
        entries = await self._send("sandbox.list", path=path, user=user).result()
        return [FileEntry._from_wire(entry) for entry in entries]

    async def remove(self, path: StrPath, *, recursive: bool = False, force: bool = False, user: User = None) -> None:
        await self._send("sandbox.remove", path=path, recursive=recursive, force=force, user=user).result()

    async def endpoint(self, port: int) -> Endpoint:
        """How the host reaches a server on this port in the sandbox."""
        return Endpoint._from_wire(await self._send("sandbox.endpoint", port=port).result())

    def _send(self, method: str, **params: object) -> Request:
        return self._owner.send(method, service=self._service, **params)


class AgentSession(Sandbox):
    """The part of a session that an episode's agent may use."""

    def __init__(self, owner: Request, info: Wire) -> None:
        super().__init__(owner, info["workdir"])
        self.id: str = info["id"]
        self.capabilities = Capabilities._from_wire(info["capabilities"])

    async def share_folder(self, local_path: StrPath, *, name: str) -> str:
        """Makes a large folder that never changes available, and returns its path in the sandbox."""
        path: str = await self._owner.call("sandbox.shareFolder", localPath=host_path(local_path), name=name)
        return path
