"""Generated from the schemas of `paddock serve` by `npm run docs`. Do not edit it. Times are in seconds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

PROTOCOL_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """What a provider can do and enforce."""

    isolated: bool
    images: bool
    dockerfiles: bool
    snapshots: bool
    services: bool
    users: bool
    network_modes: list[str]
    allowlist_entries: list[str]
    network_switching: bool
    network_events: bool
    resources: list[str]
    resizable_resources: list[str]
    endpoints: bool
    reverse_endpoints: bool
    pty: bool
    usage: bool
    keep: bool
    ends_with_owner: bool

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> Capabilities:
        return Capabilities(
            isolated=wire["isolated"],
            images=wire["images"],
            dockerfiles=wire["dockerfiles"],
            snapshots=wire["snapshots"],
            services=wire["services"],
            users=wire["users"],
            network_modes=wire["networkModes"],
            allowlist_entries=wire["allowlistEntries"],
            network_switching=wire["networkSwitching"],
            network_events=wire["networkEvents"],
            resources=wire["resources"],
            resizable_resources=wire["resizableResources"],
            endpoints=wire["endpoints"],
            reverse_endpoints=wire["reverseEndpoints"],
            pty=wire["pty"],
            usage=wire["usage"],
            keep=wire["keep"],
            ends_with_owner=wire["endsWithOwner"],
        )


@dataclass(frozen=True, kw_only=True)
class DroppedHint:
    """A task's setting that the provider could not enforce."""

    field: str
    reason: str

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> DroppedHint:
        return DroppedHint(
            field=wire["field"],
            reason=wire["reason"],
        )


@dataclass(frozen=True, kw_only=True)
class KeptSandbox:
    """Shell commands for a sandbox that the keep param leaves."""

    enter_command: str
    remove_command: str

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> KeptSandbox:
        return KeptSandbox(
            enter_command=wire["enterCommand"],
            remove_command=wire["removeCommand"],
        )


@dataclass(frozen=True, kw_only=True)
class NetworkEvents:
    """The traffic that was blocked."""

    events: list[NetworkEvent]
    dropped_count: int

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> NetworkEvents:
        return NetworkEvents(
            events=[NetworkEvent._from_wire(item) for item in wire["events"]],
            dropped_count=wire["droppedCount"],
        )


@dataclass(frozen=True, kw_only=True)
class NetworkEvent:
    """Identical blocked requests in one phase."""

    host: str
    port: int | None
    protocol: Literal["dns", "tcp", "udp", "icmp", "other"]
    service: str | None
    time: str
    phase: Literal["setup", "run", "verify"]
    count: int

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> NetworkEvent:
        return NetworkEvent(
            host=wire["host"],
            port=wire["port"],
            protocol=wire["protocol"],
            service=wire.get("service"),
            time=wire["time"],
            phase=wire["phase"],
            count=wire["count"],
        )


@dataclass(frozen=True, kw_only=True)
class Usage:
    """What the sandbox has used, as far as the provider can tell."""

    cpu_time: float | None
    peak_memory_bytes: int | None

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> Usage:
        return Usage(
            cpu_time=None if wire["cpuTimeMs"] is None else wire["cpuTimeMs"] / 1000,
            peak_memory_bytes=wire["peakMemoryBytes"],
        )


@dataclass(frozen=True, kw_only=True)
class SessionProcess:
    """A live process, with the phase that started it."""

    pid: int
    command: str
    phase: Literal["setup", "run", "verify"]

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> SessionProcess:
        return SessionProcess(
            pid=wire["pid"],
            command=wire["command"],
            phase=wire["phase"],
        )


@dataclass(frozen=True, kw_only=True)
class ExitStatus:
    """How a command ended. It has an exit code only if it exited."""

    outcome: Literal["exited", "timeout", "out-of-memory", "killed"]
    exit_code: int | None
    signal_number: int | None
    duration: float

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> ExitStatus:
        return ExitStatus(
            outcome=wire["outcome"],
            exit_code=wire["exitCode"],
            signal_number=wire.get("signalNumber"),
            duration=wire["durationMs"] / 1000,
        )


@dataclass(frozen=True, kw_only=True)
class FileStat:
    """A path's own properties, without following a link."""

    type: Literal["file", "directory", "symlink", "other"]
    size_bytes: int
    mode: int
    modified_at: float
    link_target: str | None

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> FileStat:
        return FileStat(
            type=wire["type"],
            size_bytes=wire["sizeBytes"],
            mode=wire["mode"],
            modified_at=wire["modifiedAtMs"] / 1000,
            link_target=wire.get("linkTarget"),
        )


@dataclass(frozen=True, kw_only=True)
class FileEntry:
    """One name in a folder."""

    name: str
    type: Literal["file", "directory", "symlink", "other"]

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> FileEntry:
        return FileEntry(
            name=wire["name"],
            type=wire["type"],
        )


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """A server in the sandbox. Send the headers with every request."""

    url: str
    headers: dict[str, str]

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> Endpoint:
        return Endpoint(
            url=wire["url"],
            headers=wire["headers"],
        )


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a task. The first has the number 1."""

    name: str
    number: int
    count: int

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> Step:
        return Step(
            name=wire["name"],
            number=wire["number"],
            count=wire["count"],
        )


@dataclass(frozen=True, kw_only=True)
class McpServer:
    """A server that the task offers its agent, valid inside the sandbox."""

    name: str
    transport: Literal["stdio", "sse", "streamable-http"]
    command: str | None
    args: list[str] | None
    url: str | None
    headers: dict[str, str] | None

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> McpServer:
        return McpServer(
            name=wire["name"],
            transport=wire["transport"],
            command=wire.get("command"),
            args=wire.get("args"),
            url=wire.get("url"),
            headers=wire.get("headers"),
        )


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The score of a task, or of one of its steps."""

    rewards: dict[str, float]
    score_warnings: list[ScoreWarning]

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> Verdict:
        return Verdict(
            rewards=wire["rewards"],
            score_warnings=[ScoreWarning._from_wire(item) for item in wire["scoreWarnings"]],
        )


@dataclass(frozen=True, kw_only=True)
class ScoreWarning:
    """A reason why a low score may not be the agent's fault."""

    code: str
    message: str

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> ScoreWarning:
        return ScoreWarning(
            code=wire["code"],
            message=wire["message"],
        )


@dataclass(frozen=True, kw_only=True)
class EpisodeResult:
    """How an episode ended. The record is all of its result.json."""

    status: Literal["completed", "error", "cancelled"]
    rewards: dict[str, float] | None
    error: AttemptError | None
    warnings: list[str]
    score_warnings: list[ScoreWarning]
    duration: float
    record: dict[str, Any]

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> EpisodeResult:
        return EpisodeResult(
            status=wire["status"],
            rewards=wire["rewards"],
            error=None if wire["error"] is None else AttemptError._from_wire(wire["error"]),
            warnings=wire["warnings"],
            score_warnings=[ScoreWarning._from_wire(item) for item in wire["scoreWarnings"]],
            duration=wire["durationMs"] / 1000,
            record=wire["record"],
        )


@dataclass(frozen=True, kw_only=True)
class AttemptError:
    """Why an episode has no score."""

    code: str
    phase: Literal["setup", "run", "verify"]
    message: str

    @staticmethod
    def _from_wire(wire: Mapping[str, Any]) -> AttemptError:
        return AttemptError(
            code=wire["code"],
            phase=wire["phase"],
            message=wire["message"],
        )
