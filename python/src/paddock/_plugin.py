"""What the plug-ins for Harbor and Inspect share."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Any

from ._errors import PaddockError, UnsupportedError
from ._models import Capabilities, ExitStatus
from ._server import connect, log_to, send_open
from ._session import Session

CANNOT_EXECUTE = 126
_SIGKILL = 9
_BAD_COMMAND_CODES = ("too_large", "invalid_spec", "file_not_found", "not_directory", "permission_denied")


@dataclass(frozen=True, kw_only=True)
class OpenEnvironment:
    session: Session
    workdir: str | None
    healthcheck: dict[str, Any] | None
    """A Compose file's check that the provider could not make."""
    is_network_fixed: bool


async def isolating_capabilities(provider: str) -> Capabilities:
    described = await (await connect()).send("provider.describe", {"env": provider}).result()
    capabilities = Capabilities._from_wire(described["capabilities"])
    if not capabilities.isolated:
        raise UnsupportedError(f"{provider} has no file system of its own, and would use this machine's. Choose docker")
    return capabilities


async def open_environment(logger: logging.Logger | None, **params: object) -> OpenEnvironment:
    request = await send_open("session.openEnvironment", params, log_to(logger))
    opened = await request.result()
    session = Session(request, opened["session"])
    return OpenEnvironment(
        session=session,
        workdir=opened.get("workdir"),
        healthcheck=opened.get("healthcheck"),
        is_network_fixed=opened["isNetworkFixed"],
    )


def shell_status(status: ExitStatus) -> int:
    """The number that a shell would give, as both tools expect."""
    return 128 + (status.signal_number or _SIGKILL) if status.exit_code is None else status.exit_code


def is_failed_start(error: PaddockError) -> bool:
    """Whether the command's own size, folder or user kept it from starting. Docker gives an exit code for those.

    An agent can cause them, so they must not leave its attempt unscored.
    """
    return error.code in _BAD_COMMAND_CODES or (error.code == "provider_error" and error.from_inside)
