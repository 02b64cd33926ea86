"""The same API without asyncio, for plain scripts and threads. Each call blocks until it is done."""

from __future__ import annotations

import functools
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from . import _episode, _process, _sandbox, _session
from ._blocking import run

__all__ = [
    "AgentSession",
    "Episode",
    "Process",
    "Reader",
    "ReverseEndpoint",
    "Sandbox",
    "Service",
    "Session",
    "Snapshot",
    "Writer",
    "open_session",
    "open_task",
]

Params = ParamSpec("Params")
Result = TypeVar("Result")
Wrapped = TypeVar("Wrapped")
Self = TypeVar("Self", bound="_Closing")


class _Blocking:
    def __init__(self, aio: Any) -> None:
        self.aio = aio
        """The same object with async methods."""


class _Closing(_Blocking):
    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        run(self.aio.__aexit__(*exception))


class _Field(Generic[Wrapped, Result]):
    """A read-only attribute, with the type of the async object's."""

    def __init__(self, kind: type[Wrapped], read: Callable[[Wrapped], Result]) -> None:
        self._read = read

    def __get__(self, instance: _Blocking | None, owner: object = None) -> Result:
        return self._read(instance.aio) if instance else self  # type: ignore[return-value]


def _opener(
    method: Callable[Concatenate[Any, Params], Coroutine[Any, Any, Result]], wrap: Callable[[Result], Wrapped]
) -> Callable[Concatenate[Any, Params], Wrapped]:
    @functools.wraps(method)
    def call(self: _Blocking, /, *args: Params.args, **kwargs: Params.kwargs) -> Wrapped:
        return wrap(run(method(self.aio, *args, **kwargs)))

    return call


def _method(
    method: Callable[Concatenate[Any, Params], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate[Any, Params], Result]:
    return _opener(method, lambda result: result)


def _function(
    function: Callable[Params, Coroutine[Any, Any, Result]], wrap: Callable[[Result], Wrapped]
) -> Callable[Params, Wrapped]:
    @functools.wraps(function)
    def call(*args: Params.args, **kwargs: Params.kwargs) -> Wrapped:
        return wrap(run(function(*args, **kwargs)))

    # So that pickle, which finds a function by its module, does not take it for the async one.
    call.__module__ = __name__
    return call


class Reader(_Blocking):
    aio: _process.Reader
    read = _method(_process.Reader.read)
    readline = _method(_process.Reader.readline)

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.readline, b"")


class Writer(_Blocking):
    aio: _process.Writer
    write = _method(_process.Writer.write)
    close = _method(_process.Writer.close)


class Process(_Closing):
    aio: _process.Process
    stdin = _Field(_process.Process, lambda process: Writer(process.stdin))
    stdout = _Field(_process.Process, lambda process: Reader(process.stdout))
    stderr = _Field(_process.Process, lambda process: Reader(process.stderr))
    wait = _method(_process.Process.wait)
    kill = _method(_process.Process.kill)
    resize = _method(_process.Process.resize)
    close = _method(_process.Process.close)


class Sandbox(_Blocking):
    aio: _sandbox.Sandbox
    workdir = _Field(_sandbox.Sandbox, lambda sandbox: sandbox.workdir)
    exec = _method(_sandbox.Sandbox.exec)
    spawn = _opener(_sandbox.Sandbox.spawn, Process)
    write_file = _method(_sandbox.Sandbox.write_file)
    read_file = _method(_sandbox.Sandbox.read_file)
    read_text = _method(_sandbox.Sandbox.read_text)
    upload = _method(_sandbox.Sandbox.upload)
    download = _method(_sandbox.Sandbox.download)
    stat = _method(_sandbox.Sandbox.stat)
    list = _method(_sandbox.Sandbox.list)
    remove = _method(_sandbox.Sandbox.remove)
    endpoint = _method(_sandbox.Sandbox.endpoint)


class Service(Sandbox):
    aio: _session.Service
    name = _Field(_session.Service, lambda service: service.name)
    log = _method(_session.Service.log)
    stop = _method(_session.Service.stop)


class ReverseEndpoint(_Closing):
    aio: _session.ReverseEndpoint
    url = _Field(_session.ReverseEndpoint, lambda endpoint: endpoint.url)
    close = _method(_session.ReverseEndpoint.close)


class Snapshot(_Closing):
    aio: _session.Snapshot
    id = _Field(_session.Snapshot, lambda snapshot: snapshot.id)
    remove = _method(_session.Snapshot.remove)
    close = _method(_session.Snapshot.close)


class AgentSession(Sandbox):
    aio: _sandbox.AgentSession
    id = _Field(_sandbox.AgentSession, lambda session: session.id)
    capabilities = _Field(_sandbox.AgentSession, lambda session: session.capabilities)
    share_folder = _method(_sandbox.AgentSession.share_folder)


class Session(AgentSession, _Closing):
    aio: _session.Session
    root_dir = _Field(_session.Session, lambda session: session.root_dir)
    phase = _Field(_session.Session, lambda session: session.phase)
    dropped_hints = _Field(_session.Session, lambda session: session.dropped_hints)
    kept = _Field(_session.Session, lambda session: session.kept)
    services = _Field(_session.Session, lambda session: session.services)
    enter_phase = _method(_session.Session.enter_phase)
    set_network_policy = _method(_session.Session.set_network_policy)
    network_events = _method(_session.Session.network_events)
    usage = _method(_session.Session.usage)
    processes = _method(_session.Session.processes)
    kill_processes = _method(_session.Session.kill_processes)
    reverse_endpoint = _opener(_session.Session.reverse_endpoint, ReverseEndpoint)
    snapshot = _opener(_session.Session.snapshot, Snapshot)
    close = _method(_session.Session.close)

    def service(self, name: str) -> Service:
        return Service(self.aio.service(name))


class Episode(_Closing):
    aio: _episode.Episode
    instruction = _Field(_episode.Episode, lambda episode: episode.instruction)
    step = _Field(_episode.Episode, lambda episode: episode.step)
    session = _Field(_episode.Episode, lambda episode: AgentSession(episode.session))
    log_dir = _Field(_episode.Episode, lambda episode: episode.log_dir)
    mcp_servers = _Field(_episode.Episode, lambda episode: episode.mcp_servers)
    skills_dir = _Field(_episode.Episode, lambda episode: episode.skills_dir)
    timed_out = _Field(_episode.Episode, lambda episode: episode.timed_out)
    verify = _method(_episode.Episode.verify)
    next_step = _method(_episode.Episode.next_step)
    close = _method(_episode.Episode.close)


open_session = _function(_session.open_session, Session)
open_task = _function(_episode.open_task, Episode)
