from __future__ import annotations

from collections.abc import Mapping
from typing import Any


class PaddockError(Exception):
    """The base of every error from Paddock. Test `code` and the other fields, since messages may be reworded."""

    code: str = "internal"
    retryable: bool = False
    """The same work may succeed later, in a new session if this one has ended."""
    from_inside: bool = False
    """The sandbox's own processes or files caused the error."""
    at_capacity: bool = False
    """The provider has no room until other sandboxes close."""
    timed_out: bool = False
    """For `step_failed`: the step ran out of time."""
    path: list[str | int] | None = None
    """The keys that lead to the param at fault."""
    layer: str | None = None
    provider: str | None = None
    service: str | None = None
    hint: str | None = None
    reason: str | None = None


class InvalidSpecError(PaddockError, ValueError):
    """The params or the arguments are invalid."""

    code = "invalid_spec"


class UnsupportedError(PaddockError):
    """The request is valid, but the provider cannot enforce it."""

    code = "unsupported"


class ProviderError(PaddockError):
    """The provider is missing, unreachable or failing, or it rejects the credentials."""


class OpenError(PaddockError):
    """No sandbox was opened, and nothing is left of it."""


class SessionEndedError(PaddockError):
    """The session was closed, was lost or has expired."""

    code = "session_closed"


class ServiceStoppedError(PaddockError):
    """The service has exited or was stopped. The session goes on."""


class FileError(PaddockError, OSError):
    """A file call failed."""


class MissingFileError(FileError, FileNotFoundError):
    pass


class PermissionDeniedError(FileError, PermissionError):
    pass


class IsDirectoryError(FileError, IsADirectoryError):
    pass


class NotDirectoryError(FileError, NotADirectoryError):
    pass


class TooLargeError(PaddockError):
    """A file, an argument or a message is past a size limit."""

    code = "too_large"


class TaskError(PaddockError):
    """The task could not be prepared or scored. The episode has no reward, which is not the same as 0."""


class AgentTimeoutError(PaddockError, TimeoutError):
    """The task's time for the agent is over. `verify` still scores the work."""


class ServerError(PaddockError):
    """`paddock serve` is missing, does not match this package, or has exited."""


_CODES: dict[type[PaddockError], str] = {
    InvalidSpecError: "invalid_spec",
    UnsupportedError: "unsupported",
    ProviderError: "provider_not_found provider_unavailable provider_error auth rate_limited close_failed",
    OpenError: "image_not_found build_failed open_failed healthcheck_failed",
    SessionEndedError: "session_closed session_lost session_expired phase_failed cancelled",
    ServiceStoppedError: "service_stopped",
    FileError: "io_error unsafe_archive",
    MissingFileError: "file_not_found",
    PermissionDeniedError: "permission_denied",
    IsDirectoryError: "is_directory",
    NotDirectoryError: "not_directory",
    TooLargeError: "too_large",
    TaskError: "invalid_task step_failed step_setup_failed verifier_timeout reward_missing reward_empty reward_invalid",
    AgentTimeoutError: "agent_timeout",
    ServerError: "server_not_found server_lost protocol_mismatch protocol_error",
}
_CLASSES = {code: kind for kind, codes in _CODES.items() for code in codes.split()}
_RENAMED = {"fromInside": "from_inside", "atCapacity": "at_capacity", "timedOut": "timed_out"}


def error_from_wire(wire: Mapping[str, Any]) -> PaddockError:
    data = wire.get("data") or {"code": "protocol_error"}
    error = _CLASSES.get(data["code"], PaddockError)(wire["message"])
    vars(error).update({_RENAMED.get(key, key): value for key, value in data.items()})
    return error
