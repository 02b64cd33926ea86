from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ._connection import Request, Wire
from ._errors import InvalidSpecError
from ._models import DroppedHint, KeptSandbox, NetworkEvents, SessionProcess, Usage
from ._opening import Closable, opening
from ._sandbox import AgentSession, Sandbox
from ._server import log_to, send_open
from ._transfer import receive_all

Phase: TypeAlias = Literal["setup", "run", "verify"]
NetworkPolicy: TypeAlias = str | Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class ServiceLog:
    data: bytes
    truncated: bool
    """True if earlier output was left out."""

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace")


class Service(Sandbox):
    """One container of a session's group."""

    def __init__(self, owner: Request, name: str, workdir: str) -> None:
        super().__init__(owner, workdir, name)
        self.name = name

    async def log(self, *, max_bytes: int | None = None) -> ServiceLog:
        """The end of what its program has printed."""
        request = self._send("service.log", maxBytes=max_bytes)
        result = await request.result()
        return ServiceLog(data=(await receive_all(request, result["data"]))[0], truncated=result["truncated"])

    async def stop(self) -> None:
        """Kills its processes for good. The other services go on."""
        await self._send("service.stop").result()


class ReverseEndpoint(Closable):
    """A way from the sandbox to one port of the host's loopback."""

    def __init__(self, request: Request, url: str) -> None:
        self._request = request
        self.url = url

    async def close(self) -> None:
        await self._request.release()


class Snapshot(Closable):
    """A sandbox's files. Unless it is kept, it is removed when it is closed or this process ends."""

    def __init__(self, request: Request, snapshot_id: str) -> None:
        self._request = request
        self.id = snapshot_id
        """The value for the param `setup.snapshot`."""

    async def remove(self) -> None:
        """Removes it, even if it is kept."""
        await self._request.call("snapshot.remove")

    async def close(self) -> None:
        await self._request.release()


class Session(AgentSession, Closable):
    """One sandbox."""

    def __init__(self, owner: Request, info: Wire) -> None:
        super().__init__(owner, info)
        self.root_dir: str = info["rootDir"]
        self.phase: Phase = "setup"
        self.dropped_hints = [DroppedHint._from_wire(hint) for hint in info["droppedHints"]]
        self.kept = KeptSandbox._from_wire(info["kept"]) if "kept" in info else None
        self._services = {each["name"]: Service(owner, each["name"], each["workdir"]) for each in info["services"]}
        self.services: tuple[str, ...] = tuple(self._services)
        """The names of the group's services, with `main` first. Empty without the param `setup.services`."""
        self._last_events: Request | None = None

    def service(self, name: str) -> Service:
        if name not in self._services:
            raise InvalidSpecError(
                f"There is no service {name!r}. The session has: {', '.join(self.services) or 'none'}"
            )
        return self._services[name]

    async def enter_phase(
        self, phase: Phase, *, network: NetworkPolicy | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        """Applies the phase's network policy, limits and variables."""
        await self._owner.call("session.enterPhase", phase=phase, network=network, env=env)
        self.phase = phase

    async def set_network_policy(self, policy: NetworkPolicy) -> None:
        """It holds until the next `enter_phase`."""
        await self._owner.call("session.setNetworkPolicy", policy=policy)

    async def network_events(self) -> NetworkEvents:
        """The traffic that was blocked. It can still be read after `close`."""
        return NetworkEvents._from_wire(await (self._last_events or self._owner.send("session.networkEvents")).answer())

    async def usage(self) -> Usage:
        return Usage._from_wire(await self._owner.call("session.usage"))

    async def processes(self) -> list[SessionProcess]:
        return [SessionProcess._from_wire(process) for process in await self._owner.call("session.processes")]

    async def kill_processes(self, *, phase: Phase | None = None) -> None:
        await self._owner.call("session.killProcesses", phase=phase)

    @opening
    async def reverse_endpoint(self, port: int) -> ReverseEndpoint:
        """Lets the sandbox reach this port of the host's 127.0.0.1, under every network policy."""
        request = self._owner.send("session.reverseEndpoint", port=port)
        return ReverseEndpoint(request, (await request.result())["url"])

    @opening
    async def snapshot(self, *, keep: bool = False, lifetime: float | None = None) -> Snapshot:
        request = self._owner.send("session.snapshot", keep=keep, lifetimeSeconds=lifetime)
        return Snapshot(request, (await request.result())["id"])

    async def close(self) -> None:
        """Returns when the sandbox is gone. It is safe to call again, which retries after `close_failed`."""
        if self._last_events or not self._owner.connection.is_usable:
            return
        await self._owner.send("session.close").answer()
        if not self._last_events:
            self._last_events = self._owner.send("session.networkEvents")
            self._owner.release_soon()


@opening
async def open_session(
    env: str,
    params: Mapping[str, Any] | None = None,
    *,
    shared_store: str | None = None,
    needs_root: bool | None = None,
    logger: logging.Logger | None = None,
) -> Session:
    """Opens a sandbox on the provider with this id. Pulls, builds and warnings go to `logger`."""
    arguments = {"env": env, "params": params, "sharedStore": shared_store, "needsRoot": needs_root}
    request = await send_open("session.open", arguments, log_to(logger))
    return Session(request, await request.result())
